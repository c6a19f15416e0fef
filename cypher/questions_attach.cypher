// After a transcript changes, each question goes to the sentence that is now spoken at its time.
UNWIND $ids AS id
MATCH (video:Video {cuegraph_id: id})-[:HAS_QUESTION {cuegraph: true}]->(question:Question)
OPTIONAL MATCH (question)-[old:ASKED_AT {cuegraph: true}]->(before:Sentence)
WITH video, question, old WHERE before IS NULL OR NOT before.begin <= question.t <= before.end
DELETE old
WITH video, question
CALL (video, question) {
  MATCH (video)-[:HAS_SENTENCE {cuegraph: true}]->(sentence:Sentence)
  WHERE sentence.begin <= question.t OR sentence.index = 0
  RETURN sentence ORDER BY sentence.index DESC LIMIT 1
}
CREATE (question)-[:ASKED_AT {cuegraph: true}]->(sentence)
