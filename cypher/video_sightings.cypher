UNWIND $ids AS id
MATCH (video:Video {cuegraph_id: id}) WHERE video.sightings IS NOT NULL
RETURN id, video.sightings AS sightings
