MATCH (app:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(video:Video)
WHERE video.linked_revision <> app.revision
RETURN video.id AS id
