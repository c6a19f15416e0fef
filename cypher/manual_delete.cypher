MATCH (manual:Manual {cuegraph_id: $manual})-[link:IN_APP {cuegraph: true}]->()
DELETE link, manual
