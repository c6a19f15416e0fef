// What is stored of a manual, to tell what has changed.
MATCH (manual:Manual {cuegraph_id: $manual})
RETURN COLLECT {
  MATCH (manual)-[:HAS_FILE {cuegraph: true}]->(file) RETURN [file.name, file.digest, file.picture]
} AS files, COLLECT {
  MATCH (manual)-[:HAS_PASSAGE {cuegraph: true}]->(passage) RETURN [passage.file, passage.id]
} AS passages
