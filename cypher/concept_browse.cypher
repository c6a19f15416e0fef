MATCH (concept:Concept {cuegraph_id: $id})
OPTIONAL MATCH path = (concept)-[:IS_A|BELONGS_TO|SHORTCUT|OPENED_BY|SHOWS]-()
RETURN concept, path LIMIT 100
