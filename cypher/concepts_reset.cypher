// Changed concepts keep their node, which videos and questions point at, and lose their old type and links.
UNWIND $concepts AS row
MATCH (concept:Concept {cuegraph_id: $app + '/' + row.name})
REMOVE concept:$(row.old_node_label), concept:Hidden
SET concept:$(row.node_label)
WITH concept
MATCH (concept)-[link:IS_A|BELONGS_TO|SHORTCUT|OPENED_BY|EXAMPLE {cuegraph: true}]->()
DELETE link
