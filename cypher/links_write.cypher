UNWIND $links AS row
MATCH (source:Concept {cuegraph_id: $app + '/' + row[0]})
MATCH (target:Concept {cuegraph_id: $app + '/' + row[2]})
CREATE (source)-[:$(row[1]) {cuegraph: true, position: row[3], source: row[4]}]->(target)
