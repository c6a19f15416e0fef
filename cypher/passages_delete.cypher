UNWIND $ids AS id
MATCH (passage:Passage {cuegraph_id: $app + '/' + id})-[link {cuegraph: true}]-()
DELETE link, passage
