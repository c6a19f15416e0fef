// No DETACH: a relationship that someone else wrote stops the deletion instead of vanishing.
MATCH (video:Video {cuegraph_id: $id})
UNWIND [(video)-[:HAS_SENTENCE|HAS_QUESTION|HAS_SCREEN_TEXT {cuegraph: true}]->(part) | part] + video AS node
OPTIONAL MATCH (node)-[link {cuegraph: true}]-()
DELETE link, node
