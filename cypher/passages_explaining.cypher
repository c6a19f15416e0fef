MATCH (:Concept {cuegraph_id: $app + '/' + $name})<-[link:EXPLAINS {cuegraph: true}]-(passage:Passage)
MATCH (passage)<-[:HAS_PASSAGE {cuegraph: true}]-(manual:Manual)
RETURN passage {.id, .text, .kind, .headings, .file, .anchor, manual: manual.name, url: manual.url} AS passage,
       [(passage)-[:EXPLAINS {cuegraph: true}]->(concept:!Hidden) | concept.name] AS concepts
ORDER BY link.position
LIMIT $limit
