MATCH (manual:Manual) USING INDEX SEEK manual:Manual(cuegraph_id) WHERE manual.cuegraph_id STARTS WITH $app + '/'
RETURN manual.app AS app, manual.name AS name, manual.path AS path, manual.url AS url, manual.state AS state,
       COUNT { (manual)-[:HAS_FILE]->(file) WHERE NOT file.picture } AS files,
       COUNT { (manual)-[:HAS_PASSAGE]->() } AS passages
ORDER BY name
