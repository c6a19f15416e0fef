MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(manual:Manual)
RETURN manual.app AS app, manual.name AS name, manual.path AS path, manual.url AS url, manual.state AS state,
       COUNT { (manual)-[:HAS_FILE]->(file) WHERE NOT file.picture } AS files,
       COUNT { (manual)-[:HAS_PASSAGE]->() } AS passages
ORDER BY name
