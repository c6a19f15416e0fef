// What was seen, whole and compressed, to be named again when the pack changes, and its words, to be searched.
MATCH (video:Video {cuegraph_id: $id})
SET video.sightings = $sightings
WITH video
CALL (video) {
  MATCH (video)-[link:HAS_SCREEN_TEXT {cuegraph: true}]->(old) DELETE link, old
}
UNWIND range(0, size($texts) - 1) AS index
CREATE (video)-[:HAS_SCREEN_TEXT {cuegraph: true}]->(text:CuegraphScreenText {cuegraph_id: $id + '/' + index})
SET text += $texts[index], text.video = video.id, text.app = video.app
