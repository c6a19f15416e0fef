UNWIND $names AS name
MATCH (:Concept {cuegraph_id: $app + '/' + name})<-[:ANSWERED_BY {cuegraph: true}]-(question:Question)
RETURN name, count(question) AS questions
ORDER BY name
