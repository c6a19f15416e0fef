MATCH (app:App) WHERE app.cuegraph_id IS NOT NULL
RETURN app.name AS app, coalesce(app.title, '') AS title, app.revision AS revision
ORDER BY app
