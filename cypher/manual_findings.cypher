MATCH (:Manual {cuegraph_id: $manual})-[:HAS_FILE {cuegraph: true}]->(file)
RETURN file.name AS name, file.picture AS picture, file.findings AS findings
ORDER BY name
