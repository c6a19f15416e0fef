MATCH (video:Video)-[:HAS_QUESTION {cuegraph: true}]->(asked:CuegraphUnanswered)
RETURN video.id AS video, video.app AS app, video.title AS title, asked.key AS key, asked.t AS t,
       asked.name AS question, asked.times AS times
ORDER BY times DESC, asked.last DESC
LIMIT $limit
