// A passage that has no vector here has kept its words, and so its stored vector.
MATCH (manual:Manual {cuegraph_id: $manual})
UNWIND $passages AS row
MERGE (passage:Passage {cuegraph_id: manual.app + '/' + row.properties.id})
SET passage:CuegraphPassage, passage += row.properties, passage.app = manual.app
MERGE (manual)-[:HAS_PASSAGE {cuegraph: true}]->(passage)
WITH passage, row WHERE row.vector IS NOT NULL
CALL db.create.setNodeVectorProperty(passage, 'embedding', row.vector)
