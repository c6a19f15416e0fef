MATCH (app:App {cuegraph_id: $app})
SET app.revision = CASE WHEN $changed THEN randomUUID() ELSE app.revision END
SET app.quoted_for = app.revision
