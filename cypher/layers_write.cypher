// A layer whose data is null is unchanged.
MATCH (app:App {cuegraph_id: $app})
SET app.edits = $edits
WITH app
CALL () {
  UNWIND $gone AS id
  MATCH (layer:CuegraphLayer {cuegraph_id: $app + '/' + id})
  DELETE layer
}
UNWIND $layers AS row
MERGE (layer:CuegraphLayer {cuegraph_id: $app + '/' + row.id})
SET layer.name = row.id, layer.app = $app, layer.position = row.position, layer.data = coalesce(row.data, layer.data)
