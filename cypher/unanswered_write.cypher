// Not a :Question, so it is neither trained on nor counted as a label. It is deleted with its video.
MATCH (video:Video {cuegraph_id: $video})
MERGE (video)-[:HAS_QUESTION {cuegraph: true}]->(asked:CuegraphUnanswered {cuegraph_id: $video + '/' + $key})
SET asked += {key: $key, name: $text, t: $t, previous: $previous, times: coalesce(asked.times, 0) + 1,
              last: datetime.realtime(), dismissed: null}
WITH video
MATCH (video)-[link:HAS_QUESTION {cuegraph: true}]->(old:CuegraphUnanswered)
WITH link, old ORDER BY old.last DESC SKIP $kept
DELETE link, old
