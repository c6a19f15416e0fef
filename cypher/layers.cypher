MATCH (app:App {cuegraph_id: $app})
RETURN coalesce(app.edits, '[]') AS edits, COLLECT {
  MATCH (layer:CuegraphLayer) WHERE layer.cuegraph_id STARTS WITH $app + '/'
  RETURN layer.data ORDER BY layer.position
} AS layers
