CALL db.index.fulltext.queryNodes('cuegraph_screen', $words) YIELD node
WHERE $app IS NULL OR node.app = $app
RETURN node.video AS video, node.begin AS begin, node.end AS end, node.kind AS kind, node.name AS title,
       node.heading AS heading, node.terms AS terms
LIMIT $limit
