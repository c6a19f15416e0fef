MATCH (app:App) WHERE app.cuegraph_id IS NOT NULL
RETURN app.name AS app, coalesce(app.title, '') AS title, app.revision AS revision,
       app.pack_revision AS pack_revision, coalesce(app.removed_demos, []) AS removed_demos
ORDER BY app
