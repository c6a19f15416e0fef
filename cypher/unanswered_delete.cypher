MATCH (:Video {cuegraph_id: $video})-[link:HAS_QUESTION {cuegraph: true}]->(asked:CuegraphUnanswered {key: $key})
DELETE link, asked
