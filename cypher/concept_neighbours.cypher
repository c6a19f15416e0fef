MATCH (concept:Concept {cuegraph_id: $app + '/' + $name})-[:IN_APP {cuegraph: true}]->(app:App)
WHERE concept[$method] IS NOT NULL
MATCH (app)<-[:IN_APP {cuegraph: true}]-(other:Concept)
WHERE other <> concept AND other[$method] IS NOT NULL
// Neo4j maps the cosine onto 0..1.
RETURN other.name AS name, 2 * vector.similarity.cosine(concept[$method], other[$method]) - 1 AS similarity
ORDER BY similarity DESC, name
LIMIT $limit
