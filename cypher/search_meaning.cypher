// The index cannot filter, so where other apps take most of the nearest, it is asked again for more.
CALL db.index.vector.queryNodes('cuegraph_meaning', $nearest, $vector) YIELD node, score
WHERE $app IS NULL OR node.app = $app
// Neo4j maps the cosine onto 0..1.
RETURN node.video AS video, node.begin AS begin, node.end AS end, 2 * score - 1 AS cosine
LIMIT $limit
