// Enough to tell which sentence a time falls in, without reading a long video's text and cues.
MATCH (video:Video {cuegraph_id: $id})
RETURN video.app AS app, video.duration AS duration, COLLECT {
  MATCH (video)-[:HAS_SENTENCE {cuegraph: true}]->(sentence:Sentence) RETURN sentence.begin ORDER BY sentence.index
} AS begins
