UNWIND $moves AS move
MATCH (old:Concept {cuegraph_id: $app + '/' + move[0]})<-[link:ANSWERED_BY|FOLLOWS_UP {cuegraph: true}]-(question:Question)
MATCH (new:Concept {cuegraph_id: $app + '/' + move[1]})
CREATE (question)-[:$(type(link)) {cuegraph: true}]->(new)
DELETE link
