MATCH (app:App {cuegraph_id: $app})
MERGE (manual:Manual {cuegraph_id: $app + '/' + $name})
SET manual += $properties, manual.app = $app, manual.name = $name, app.quoted_for = null
MERGE (manual)-[:IN_APP {cuegraph: true}]->(app)
