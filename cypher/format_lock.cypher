// Writing to the marker makes other upgrades wait for this transaction.
MATCH (marker:CuegraphFormat {cuegraph_id: 'format'})
SET marker.name = 'Cuegraph'
RETURN marker.format AS format
