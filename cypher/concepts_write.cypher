MATCH (app:App {cuegraph_id: $app})
UNWIND $concepts AS row
MERGE (concept:Concept {cuegraph_id: $app + '/' + row.name})
ON CREATE SET concept:$(row.node_label)
SET concept += row.properties, concept.app = $app, concept.name = row.name
FOREACH (_ IN CASE WHEN row.hidden THEN [1] ELSE [] END | SET concept:Hidden)
MERGE (concept)-[:IN_APP {cuegraph: true}]->(app)
