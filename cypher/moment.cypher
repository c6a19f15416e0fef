// All that a question needs from the graph, once its video and pack are in memory.
MATCH (video:Video {cuegraph_id: $id})-[:IN_APP {cuegraph: true}]->(app:App)
RETURN video.revision AS revision, app.revision AS app_revision,
       EXISTS {
  MATCH (manual:Manual) USING INDEX SEEK manual:Manual(cuegraph_id) WHERE manual.cuegraph_id STARTS WITH app.cuegraph_id + '/'
} AS has_manual, COLLECT {
  MATCH (question:Question) WHERE question.cuegraph_id STARTS WITH $id + '/corrections/'
  WITH question ORDER BY question.index DESC
  RETURN question {
    .t, .text, .follows, .box, previous: head([(question)-[:FOLLOWS_UP {cuegraph: true}]->(concept) | concept.name]),
    answer: head([(question)-[:ANSWERED_BY {cuegraph: true}]->(concept) | concept.name])
  }
} AS corrections
