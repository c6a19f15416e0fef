UNWIND $videos AS row
MATCH (video:Video {cuegraph_id: row.id})-[:IN_APP {cuegraph: true}]->(app:App)
SET video.revision = randomUUID(), video.linked_revision = app.pack_revision + $version,
    video.unknown_cues = row.unknown_cues, video.surfaces = row.surfaces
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
  SET shows += cue {.type, .begin, .end, .box, .confidence, .title, .options, .chosen, .level}
}
// Steps are changed in place, so that a question asked meanwhile never reads a deleted one.
CALL (video) {
  MATCH (video)-[:HAS_STEP {cuegraph: true}]->()-[old:USES|NEXT {cuegraph: true}]->() DELETE old
}
CALL (video, row) {
  MATCH (video)-[link:HAS_STEP {cuegraph: true}]->(old:Step) WHERE old.index >= size(row.steps) DELETE link, old
}
CALL (video, row) {
  UNWIND range(0, size(row.steps) - 1) AS index
  WITH video, row, index, row.steps[index] AS done
  MERGE (step:Step {cuegraph_id: row.id + '/' + index})
  SET step += done {.t, .end, .action, .target, .value, .text, .box, .control, .window}, step.name = done.text, step.index = index
  MERGE (video)-[:HAS_STEP {cuegraph: true}]->(step)
  WITH row, index, done, step
  CALL (row, done, step) {
    MATCH (concept:Concept {cuegraph_id: row.app + '/' + done.concept})
    CREATE (step)-[:USES {cuegraph: true}]->(concept)
  }
  WITH step ORDER BY index
  WITH collect(step) AS steps
  UNWIND range(1, size(steps) - 1) AS index
  WITH steps[index - 1] AS one, steps[index] AS next
  CREATE (one)-[:NEXT {cuegraph: true}]->(next)
}
