UNWIND $ids AS id
MATCH (video:Video {cuegraph_id: id})-[:HAS_QUESTION {cuegraph: true}]->(question:Question)
WITH video, question ORDER BY video.id, question.split, question.index
RETURN video.id AS video, question.t AS t, question.text AS text, question.split AS split, question.follows AS follows,
       question.box AS box, coalesce(question.file, '') AS file,
       head([(question)-[:FOLLOWS_UP {cuegraph: true}]->(concept) | concept.name]) AS previous,
       head([(question)-[:ASKED_AT {cuegraph: true}]->(sentence) | sentence.index]) AS sentence,
       head([(question)-[:ANSWERED_BY {cuegraph: true}]->(concept) | concept.name]) AS answer
