UNWIND $videos AS row
MATCH (video:Video {cuegraph_id: row.id})-[:IN_APP {cuegraph: true}]->(app:App)
SET video.revision = randomUUID(), video.linked_revision = app.pack_revision + $version,
    video.unknown_cues = row.unknown_cues
WITH video, row
CALL (video) {
  MATCH (video)-[old:SHOWS {cuegraph: true}]->() DELETE old
}
CALL (video) {
  MATCH (video)-[:HAS_SENTENCE {cuegraph: true}]->()-[old:MENTIONS {cuegraph: true}]->() DELETE old
}
CALL (row) {
  UNWIND row.mentions AS mention
  MATCH (sentence:Sentence {cuegraph_id: row.id + '/' + mention[0]})
  MATCH (concept:Concept {cuegraph_id: row.app + '/' + mention[1]})
  CREATE (sentence)-[:MENTIONS {cuegraph: true}]->(concept)
}
CALL (video, row) {
  UNWIND row.cues AS cue
  MATCH (concept:Concept {cuegraph_id: row.app + '/' + cue.name})
  CREATE (video)-[shows:SHOWS {cuegraph: true}]->(concept)
  SET shows += cue {.type, .begin, .end, .box, .confidence, .title, .options, .chosen}
}
