// Writing to the app's node makes other writers of the same app wait for this transaction.
MERGE (app:App {cuegraph_id: $app})
ON CREATE SET app.revision = randomUUID()
SET app.name = $app
RETURN app.revision AS revision, coalesce(app.title, '') AS title
