MATCH (image:Image {cuegraph_id: $app + '/' + $name})
RETURN image.data AS data
