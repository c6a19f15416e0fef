// The node stays, so that this can be undone.
MATCH (:Video {cuegraph_id: $video})-[:HAS_QUESTION {cuegraph: true}]->(asked:CuegraphUnanswered {key: $key})
WHERE coalesce(asked.dismissed, false) <> $dismissed
SET asked.dismissed = CASE WHEN $dismissed THEN true END
RETURN count(*) > 0 AS found
