UNWIND $vectors AS row
MATCH (concept:Concept {cuegraph_id: $app + '/' + row[0]})
CALL db.create.setNodeVectorProperty(concept, $method, row[1])
