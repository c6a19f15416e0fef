// Writing to the app's node makes other writers of the same app wait for this transaction.
MERGE (app:App {cuegraph_id: $app})
// `revision` changes with any concept; `pack_revision` only with what the owner loads or edits.
ON CREATE SET app.revision = randomUUID(), app.pack_revision = randomUUID()
SET app.name = $app
RETURN app.revision AS revision, app.pack_revision AS pack_revision, coalesce(app.title, '') AS title
