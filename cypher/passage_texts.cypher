MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(manual:Manual)-[:HAS_PASSAGE {cuegraph: true}]->(passage)
WHERE manual.state <> 'removing'
RETURN passage.id AS id, passage.headings AS headings, passage.text AS text, passage.kind AS kind
ORDER BY manual.name, passage.file, passage.position
