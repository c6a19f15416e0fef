MATCH (app:App {cuegraph_id: $app})
SET app.revision = randomUUID(), app += $properties,
    app.pack_revision = CASE WHEN $by_owner THEN randomUUID() ELSE app.pack_revision END
