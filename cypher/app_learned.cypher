MATCH (app:App {cuegraph_id: $app})
SET app.unlearned = null, app.revision = CASE WHEN $changed THEN randomUUID() ELSE app.revision END
