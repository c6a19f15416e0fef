// What is out of date: the findings of videos that have a file, the concepts learned from those, and videos' links.
MATCH (app:App {cuegraph_id: $app})
RETURN app.unlearned IS NOT NULL AS concepts, COLLECT {
  MATCH (app)<-[:IN_APP {cuegraph: true}]-(video:Video)
  WHERE video.sightings IS NOT NULL AND coalesce(video.found_for, '') <> app.pack_revision + $version
  RETURN video.id
} AS findings, COLLECT {
  MATCH (app)<-[:IN_APP {cuegraph: true}]-(video:Video) WHERE video.linked_revision <> app.pack_revision + $version
  RETURN video.id
} AS links
