// A digest of the links that the embeddings were computed from, to tell when they are out of date.
MATCH (app:App {cuegraph_id: $app})
SET app.embedded_links = $links
