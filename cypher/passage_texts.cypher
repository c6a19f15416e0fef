MATCH (manual:Manual) USING INDEX SEEK manual:Manual(cuegraph_id) WHERE manual.cuegraph_id STARTS WITH $app + '/'
UNWIND [(manual)-[:HAS_PASSAGE {cuegraph: true}]->(passage) | passage] AS passage
WITH manual, passage WHERE manual.state <> 'removing'
RETURN passage.id AS id, passage.headings AS headings, passage.text AS text, passage.kind AS kind
ORDER BY manual.name, passage.file, passage.position
