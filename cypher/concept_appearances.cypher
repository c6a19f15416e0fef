MATCH (concept:Concept {cuegraph_id: $app + '/' + $name})
CALL (concept) {
  MATCH (concept)<-[:MENTIONS {cuegraph: true}]-(sentence:Sentence)<-[:HAS_SENTENCE {cuegraph: true}]-(video:Video)
  RETURN video, sentence.begin AS begin, sentence.end AS end, 'said' AS how, sentence.text AS text
  UNION ALL
  MATCH (concept)<-[shows:SHOWS {cuegraph: true}]-(video:Video)
  RETURN video, shows.begin AS begin, shows.end AS end, 'shown' AS how, '' AS text
}
RETURN video.id AS video, video.title AS title, begin, end, how, text
ORDER BY size(video), video, begin, how
