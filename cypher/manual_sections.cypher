// Each section with the concepts that its passages explain. A tab or a term within a section is not one itself.
MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(manual:Manual)-[:HAS_PASSAGE {cuegraph: true}]->(passage)
WITH manual, passage ORDER BY passage.position
WITH manual, passage.file AS file, passage.headings[..passage.depth] AS headings, collect(passage) AS passages
RETURN manual.name AS manual, manual.url AS url, file, headings, passages[0].anchor AS anchor, COLLECT {
  UNWIND passages AS passage
  MATCH (passage)-[:EXPLAINS {cuegraph: true}]->(concept) RETURN DISTINCT concept.name
} AS concepts
ORDER BY manual, file, passages[0].position
