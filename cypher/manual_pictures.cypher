UNWIND $ids AS id
MATCH (file:CuegraphManualFile {cuegraph_id: id})
RETURN id, file.data AS data
