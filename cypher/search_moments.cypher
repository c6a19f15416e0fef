// The video of each [id, time], and what is being said then.
UNWIND range(0, size($moments) - 1) AS position
MATCH (video:Video {cuegraph_id: $moments[position][0]})
RETURN position, video.app AS app, video.title AS title, head(COLLECT {
  MATCH (video)-[:HAS_SENTENCE {cuegraph: true}]->(sentence:Sentence)
  WHERE sentence.begin <= $moments[position][1] < sentence.end + $lingering
  RETURN sentence {.index, .text} ORDER BY sentence.index DESC LIMIT 1
}) AS sentence
