// An open menu teaches none of its items but the one that is chosen, which has a cue of its own.
MATCH (:App {cuegraph_id: $app})<-[:IN_APP {cuegraph: true}]-(concept:Concept)
WHERE EXISTS { (concept)<-[:MENTIONS|SHOWS {cuegraph: true}]-() }
RETURN concept.name AS name
