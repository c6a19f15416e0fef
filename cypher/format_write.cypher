MERGE (marker:CuegraphFormat {cuegraph_id: 'format'})
ON CREATE SET marker.name = 'Cuegraph', marker.format = $format
RETURN marker.format AS format
