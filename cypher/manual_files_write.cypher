MATCH (manual:Manual {cuegraph_id: $manual})
UNWIND $files AS row
MERGE (file:CuegraphManualFile {cuegraph_id: $manual + '/' + row.name})
SET file += row
MERGE (manual)-[:HAS_FILE {cuegraph: true}]->(file)
