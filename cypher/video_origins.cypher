// STARTS WITH lets one video be found through the index.
MATCH (video:Video) WHERE video.cuegraph_id STARTS WITH coalesce($id, '') AND ($id IS NULL OR video.cuegraph_id = $id)
RETURN video.id AS id, video.app AS app, CASE WHEN video.width > 0 THEN video.source ELSE '' END AS path,
       coalesce(video.checksum, '') AS checksum, coalesce(video.size, 0) AS size,
       coalesce(video.modified, 0) AS modified, video.transcript AS transcript,
       coalesce(video.transcript_sum, '') AS transcript_sum, coalesce(video.screen, '') AS screen,
       coalesce(video.demo, false) AS demo, coalesce(video.fingerprint, '') AS fingerprint, video.duration AS duration,
       EXISTS { (video)-[:HAS_QUESTION {cuegraph: true}]->(:Question) } AS labelled
