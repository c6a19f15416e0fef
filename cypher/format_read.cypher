MATCH (marker:CuegraphFormat {cuegraph_id: 'format'})
RETURN marker.format AS format
