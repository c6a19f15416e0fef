// The node is changed in place, so that a question asked meanwhile never reads a deleted one.
MATCH (video:Video {cuegraph_id: $video})
MERGE (question:Question {cuegraph_id: $video + '/corrections/' + $number})
SET question += {name: $text, text: $text, t: $t, split: 'corrections', index: $number, follows: $follows,
                 corrected: timestamp()}
MERGE (video)-[:HAS_QUESTION {cuegraph: true}]->(question)
WITH video, question
CALL (question) {
  MATCH (question)-[old:ASKED_AT|ANSWERED_BY {cuegraph: true}]->() DELETE old
}
CALL (question) {
  MATCH (sentence:Sentence {cuegraph_id: $video + '/' + $sentence})
  CREATE (question)-[:ASKED_AT {cuegraph: true}]->(sentence)
}
MATCH (concept:Concept {cuegraph_id: video.app + '/' + $answer})
CREATE (question)-[:ANSWERED_BY {cuegraph: true}]->(concept)
