// A row if the app has a manual, and its concepts or passages have changed since they were matched by their words.
MATCH (app:App {cuegraph_id: $app})
WHERE coalesce(app.quoted_for, '') <> app.revision
  AND EXISTS { (app)<-[:IN_APP {cuegraph: true}]-(manual) WHERE manual.state IN ['ready', 'adding'] }
RETURN app.name AS app
