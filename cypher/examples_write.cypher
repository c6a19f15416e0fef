UNWIND $examples AS row
MATCH (concept:Concept {cuegraph_id: $app + '/' + row[0]})
MATCH (image:Image {cuegraph_id: $app + '/' + row[1]})
CREATE (concept)-[:EXAMPLE {cuegraph: true, position: row[2]}]->(image)
