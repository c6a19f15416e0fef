MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(video:Video) WHERE video.findings IS NOT NULL
RETURN video.id AS id, video.findings AS findings ORDER BY id
