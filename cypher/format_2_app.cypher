MATCH (app:App {cuegraph_id: $app})
SET app.revision = randomUUID(), app.pack_revision = randomUUID(),
    app.removed_demos = [id IN $demos WHERE NOT EXISTS { (:Video {cuegraph_id: id}) }]
WITH app
CALL (app) {
  MATCH (app)<-[:IN_APP {cuegraph: true}]-(concept:Concept)
  SET concept.sources = ['pack'], concept.seen_as = []
  WITH concept
  MATCH (concept)-[link:IS_A|BELONGS_TO|SHORTCUT|OPENED_BY {cuegraph: true}]->()
  SET link.source = 'pack'
}
CALL (app) {
  MATCH (app)<-[:IN_APP {cuegraph: true}]-(:Video)-[:HAS_QUESTION {cuegraph: true}]->(question:Question {split: 'corrections'})
  WITH app, max(question.index) AS last
  SET app.corrections_made = last + 1
}
