MATCH (video:Video)-[:HAS_QUESTION {cuegraph: true}]->(asked:CuegraphUnanswered)
WHERE asked.dismissed IS NULL
RETURN video.id AS video, video.app AS app, video.title AS title, asked.key AS key, asked.t AS t,
       asked.name AS question, asked.times AS times, asked.previous AS previous
ORDER BY times DESC, asked.last DESC
LIMIT $limit
