UNWIND range(0, size($ids) - 1) AS position
MATCH (concept:Concept {cuegraph_id: $ids[position]})
CALL (concept) {
  MATCH (concept)<-[:MENTIONS {cuegraph: true}]-(sentence:CuegraphSpeech)
  RETURN sentence.video AS video, sentence.begin AS begin, sentence.end AS end, 'said' AS how LIMIT $each
  UNION ALL
  MATCH (concept)<-[shows:SHOWS {cuegraph: true}]-(video:Video)
  RETURN video.id AS video, shows.begin AS begin, shows.end AS end,
         CASE WHEN shows.chosen THEN 'chosen' ELSE shows.type END AS how LIMIT $each
}
RETURN position, video, begin, end, how
LIMIT $limit
