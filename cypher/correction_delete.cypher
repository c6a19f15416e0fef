MATCH (:Video {cuegraph_id: $video})-[:HAS_QUESTION {cuegraph: true}]->(question:Question {split: 'corrections', index: $number})
MATCH (question)-[link {cuegraph: true}]-()
DELETE link, question
RETURN count(*) > 0 AS found
