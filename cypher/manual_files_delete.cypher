UNWIND $names AS name
MATCH (file:CuegraphManualFile {cuegraph_id: $manual + '/' + name})<-[link:HAS_FILE {cuegraph: true}]-()
DELETE link, file
