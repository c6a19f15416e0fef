MATCH (image:Image) WHERE image.cuegraph_id STARTS WITH $app + '/'
RETURN image.name AS name, image.data AS data
