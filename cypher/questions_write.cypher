UNWIND $sets AS set
MATCH (video:Video {cuegraph_id: set.video})
UNWIND range(0, size(set.questions) - 1) AS index
WITH video, set.split AS split, index, set.questions[index] AS row
OPTIONAL MATCH (sentence:Sentence {cuegraph_id: video.id + '/' + row.sentence})
OPTIONAL MATCH (concept:Concept {cuegraph_id: $app + '/' + row.answer})
CREATE (video)-[:HAS_QUESTION {cuegraph: true}]->(question:Question {
  cuegraph_id: video.id + '/' + split + '/' + index, name: row.text, text: row.text, t: row.t, split: split,
  index: index, follows: row.follows, file: row.file
})
FOREACH (_ IN CASE WHEN sentence IS NULL THEN [] ELSE [1] END | CREATE (question)-[:ASKED_AT {cuegraph: true}]->(sentence))
FOREACH (_ IN CASE WHEN concept IS NULL THEN [] ELSE [1] END | CREATE (question)-[:ANSWERED_BY {cuegraph: true}]->(concept))
