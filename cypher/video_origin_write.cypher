MATCH (video:Video {cuegraph_id: $id})
SET video += $properties, video.source = $path, video.revision = randomUUID()
