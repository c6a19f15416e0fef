MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(concept:Concept)<-[link:EXPLAINS {cuegraph: true}]-(passage)
WITH concept, passage ORDER BY link.position
RETURN concept.name AS name, collect(passage.id) AS passages
