MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(concept:Concept)
OPTIONAL MATCH (concept)<-[:SHOWS {cuegraph: true}]-(video:Video)
WITH concept, count(DISTINCT video) AS videos
WHERE videos > 0 OR 'video' IN concept.sources
RETURN concept.name AS name, videos
