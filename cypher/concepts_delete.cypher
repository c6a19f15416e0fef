// No DETACH: a relationship that someone else wrote stops the deletion instead of vanishing.
UNWIND $names AS name
MATCH (concept:Concept {cuegraph_id: $app + '/' + name})
WITH concept, [(concept)<-[:ANSWERED_BY {cuegraph: true}]-(question:Question) | question] AS questions
UNWIND questions + concept AS node
OPTIONAL MATCH (node)-[link {cuegraph: true}]-()
DELETE link, node
