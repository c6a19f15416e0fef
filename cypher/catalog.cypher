// The answer pool of an app: one row, so that the revision and the concepts belong together.
MATCH (app:App {cuegraph_id: $app})
RETURN app.revision AS revision, COLLECT {
  MATCH (app)<-[:IN_APP {cuegraph: true}]-(concept:Concept)
  RETURN [concept.name, concept.type, concept.label, concept.aliases, concept.description, concept.mac, concept.windows,
          coalesce(concept.place, ''),
          coalesce(concept.sources, ['pack']), coalesce(concept.seen_as, []), concept:Hidden,
          [(concept)-[link:IS_A|BELONGS_TO|SHORTCUT|OPENED_BY|EXAMPLE {cuegraph: true}]->(target) |
             [link.position, toLower(type(link)), target.name, link.source]]]
} AS concepts
