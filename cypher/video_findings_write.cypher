MATCH (video:Video {cuegraph_id: $id})-[:IN_APP {cuegraph: true}]->(app:App)
SET app.unlearned = CASE WHEN video.findings = $findings AND video.found_for = app.pack_revision + $version
                         THEN app.unlearned ELSE true END
SET video.findings = $findings, video.found_for = app.pack_revision + $version
