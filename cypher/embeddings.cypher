MATCH (:App {cuegraph_id: $app, embedded_links: $links})<-[:IN_APP {cuegraph: true}]-(concept:Concept)
WHERE concept[$method] IS NOT NULL
RETURN concept.name AS name, concept[$method] AS vector
