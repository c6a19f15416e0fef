UNWIND $images AS row
MERGE (image:Image {cuegraph_id: $app + '/' + row.name})
SET image += row
