MATCH (app:App {cuegraph_id: $app})
SET app.revision = randomUUID(), app += $properties
