MATCH (question:Question {cuegraph_id: $video + '/corrections/' + $number})-[link {cuegraph: true}]-()
DELETE link, question
RETURN count(*) > 0 AS found
