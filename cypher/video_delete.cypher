// No DETACH: a relationship that someone else wrote stops the deletion instead of vanishing.
MATCH (video:Video {cuegraph_id: $id})-[:IN_APP {cuegraph: true}]->(app:App)
SET app.unlearned = CASE WHEN video.findings IS NULL THEN app.unlearned ELSE true END,
    app.removed_demos = [id IN coalesce(app.removed_demos, []) WHERE id <> $id] + CASE WHEN $demo THEN [$id] ELSE [] END
WITH video
UNWIND [(video)-[:HAS_SENTENCE|HAS_QUESTION|HAS_SCREEN_TEXT|HAS_STEP {cuegraph: true}]->(part) | part] + video AS node
OPTIONAL MATCH (node)-[link {cuegraph: true}]-()
DELETE link, node
