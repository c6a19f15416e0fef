// Numbers are never used again, so an old one cannot name a newer correction. The node of the one that is replaced
// is changed in place, so that a question asked meanwhile never reads a deleted one.
MATCH (video:Video {cuegraph_id: $video})-[:IN_APP {cuegraph: true}]->(app:App)
WITH video, app, coalesce(app.corrections_made, 0) AS number, head([
  (video)-[:HAS_QUESTION {cuegraph: true}]->(old:Question {split: 'corrections', index: $replaces}) | old.cuegraph_id
]) AS replaced
SET app.corrections_made = number + 1
MERGE (question:Question {cuegraph_id: coalesce(replaced, $video + '/corrections/' + number)})
SET question += {name: $text, text: $text, t: $t, split: 'corrections', index: number, follows: $follows, box: $box,
                 corrected: timestamp()}
MERGE (video)-[:HAS_QUESTION {cuegraph: true}]->(question)
WITH video, question
CALL (question) {
  MATCH (question)-[old:ASKED_AT|ANSWERED_BY|FOLLOWS_UP {cuegraph: true}]->() DELETE old
}
CALL (question) {
  MATCH (sentence:Sentence {cuegraph_id: $video + '/' + $sentence})
  CREATE (question)-[:ASKED_AT {cuegraph: true}]->(sentence)
}
CALL (video, question) {
  UNWIND [['ANSWERED_BY', $answer], ['FOLLOWS_UP', $previous]] AS link
  MATCH (concept:Concept {cuegraph_id: video.app + '/' + link[1]})
  CREATE (question)-[:$(link[0]) {cuegraph: true}]->(concept)
}
RETURN question.index AS number
