// Mark videos to be linked again: by id, by what they say, or because they show or name a concept that goes.
CALL () {
  UNWIND $ids AS id RETURN id
  UNION
  UNWIND $searches AS words
  CALL db.index.fulltext.queryNodes('cuegraph_speech', words) YIELD node
  WITH node WHERE node.app = $app
  RETURN node.video AS id
  UNION
  UNWIND $gone AS name
  MATCH (:Concept {cuegraph_id: $app + '/' + name})<-[:SHOWS|MENTIONS {cuegraph: true}]-(user)
  RETURN coalesce(user.video, user.id) AS id
}
MATCH (video:Video {cuegraph_id: id})
SET video.linked_revision = ''
