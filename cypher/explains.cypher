MATCH (app:App {cuegraph_id: $app})
UNWIND [(app)<-[:IN_APP {cuegraph: true}]-(concept) | concept] AS concept
UNWIND [(concept)<-[link:EXPLAINS {cuegraph: true}]-(passage) | [link.position, passage.id]] AS link
WITH concept, link ORDER BY link[0]
RETURN concept.name AS name, collect(link[1]) AS passages
