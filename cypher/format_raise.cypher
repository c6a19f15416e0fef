MATCH (marker:CuegraphFormat {cuegraph_id: 'format'})
SET marker.format = $format
