UNWIND $ids AS id
MATCH (video:Video {cuegraph_id: id})
WITH video, COLLECT {
  MATCH (video)-[:HAS_SENTENCE {cuegraph: true}]->(sentence:Sentence) RETURN sentence ORDER BY sentence.index
} AS sentences
RETURN video.id AS id, video.app AS app, video.revision AS revision, video.unknown_cues AS unknown_cues,
       video {.title, .duration, .description, .source, .width, .height} AS properties,
       [sentence IN sentences | [sentence.begin, sentence.end, sentence.text]] AS sentences,
       CASE WHEN $vectors THEN [sentence IN sentences | sentence.embedding] END AS vectors,
       [(video)-[shows:SHOWS {cuegraph: true}]->(concept:Concept) |
          shows {.type, .begin, .end, .box, .confidence, .title, .options, .chosen, level: coalesce(shows.level, 0),
                 name: concept.name}] AS cues,
       video.surfaces AS surfaces,
       COLLECT {
         MATCH (video)-[:HAS_STEP {cuegraph: true}]->(step:Step)
         RETURN step {.t, .end, .action, .target, .value, .box, .control, .window, .index,
                      concept: head([(step)-[:USES {cuegraph: true}]->(concept) | concept.name])} AS found
         ORDER BY found.index
       } AS steps
