// The index cannot filter, so where other apps take most of the nearest, it is asked again for more.
CALL db.index.vector.queryNodes('cuegraph_passage_meaning', $nearest, $vector) YIELD node AS passage, score
WHERE passage.app = $app
WITH passage, score LIMIT $limit
MATCH (passage)<-[:HAS_PASSAGE {cuegraph: true}]-(manual:Manual)
// Neo4j maps the cosine onto 0..1.
RETURN 2 * score - 1 AS score, passage {.id, .text, .kind, .headings, .file, .anchor, manual: manual.name, url: manual.url} AS passage,
       [(passage)-[:EXPLAINS {cuegraph: true}]->(concept:!Hidden) | concept.name] AS concepts
ORDER BY score DESC
