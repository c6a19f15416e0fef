CALL db.index.fulltext.queryNodes('cuegraph_speech', $words) YIELD node, score
WHERE $app IS NULL OR node.app = $app
RETURN node.video AS video, node.begin AS begin, node.end AS end, node.terms AS terms, score
LIMIT $limit
