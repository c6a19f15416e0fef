UNWIND $sets AS set
MATCH (:Video {cuegraph_id: set[0]})-[:HAS_QUESTION {cuegraph: true}]->(question:Question {split: set[1]})
MATCH (question)-[link {cuegraph: true}]-()
DELETE link, question
