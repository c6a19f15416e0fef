MATCH (video:Video)-[:HAS_QUESTION {cuegraph: true}]->(question:Question {split: 'corrections'})
WHERE video.cuegraph_id STARTS WITH coalesce($id, '') AND ($id IS NULL OR video.cuegraph_id = $id)
WITH video, question ORDER BY coalesce(question.corrected, 0) DESC, video.id, question.index
RETURN video.id AS video, video.app AS app, video.title AS title, question.index AS number, question.t AS t,
       question.text AS question, question.follows AS follows, question.box AS box,
       head([(question)-[:FOLLOWS_UP {cuegraph: true}]->(concept) | concept.name]) AS previous,
       head([(question)-[:ANSWERED_BY {cuegraph: true}]->(concept) | concept {.name, .label, .type, .aliases}]) AS answer
