CALL db.index.fulltext.queryNodes('cuegraph_passage_words', $words) YIELD node AS passage, score
WHERE passage.app = $app
WITH passage, score LIMIT $limit
MATCH (passage)<-[:HAS_PASSAGE {cuegraph: true}]-(manual:Manual)
RETURN score, passage {.id, .text, .kind, .headings, .file, .anchor, manual: manual.name, url: manual.url} AS passage,
       [(passage)-[:EXPLAINS {cuegraph: true}]->(concept:!Hidden) | concept.name] AS concepts
ORDER BY score DESC
