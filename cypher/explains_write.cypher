// Each row is a concept's name, and the ids of all the passages that explain it.
UNWIND $concepts AS row
MATCH (concept:Concept {cuegraph_id: $app + '/' + row[0]})
CALL (concept) {
  MATCH (concept)<-[old:EXPLAINS {cuegraph: true}]-()
  DELETE old
}
UNWIND range(0, size(row[1]) - 1) AS position
MATCH (passage:Passage {cuegraph_id: $app + '/' + row[1][position]})
CREATE (passage)-[:EXPLAINS {cuegraph: true, position: position}]->(concept)
