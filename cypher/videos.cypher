MATCH (video:Video) WHERE video.cuegraph_id IS NOT NULL AND ($app IS NULL OR video.app = $app)
RETURN video.id AS id, video.app AS app, video.title AS title, video.duration AS duration
