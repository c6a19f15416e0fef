// Each section with the concepts that its passages explain. A tab or a term within a section is not one itself.
MATCH (manual:Manual) USING INDEX SEEK manual:Manual(cuegraph_id) WHERE manual.cuegraph_id STARTS WITH $app + '/'
UNWIND [(manual)-[:HAS_PASSAGE {cuegraph: true}]->(passage) | passage] AS passage
WITH manual, passage ORDER BY passage.position
WITH manual, passage.file AS file, passage.headings[..passage.depth] AS headings, collect(passage) AS passages
RETURN manual.name AS manual, manual.url AS url, file, headings, passages[0].anchor AS anchor, COLLECT {
  UNWIND passages AS passage
  MATCH (passage)-[:EXPLAINS {cuegraph: true}]->(concept) RETURN DISTINCT concept.name
} AS concepts
ORDER BY manual, file, passages[0].position
