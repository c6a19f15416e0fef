UNWIND $names AS name
MATCH (image:Image {cuegraph_id: $app + '/' + name})
DELETE image
