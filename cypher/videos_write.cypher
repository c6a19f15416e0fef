UNWIND $videos AS row
MATCH (app:App {cuegraph_id: row.app})
MERGE (video:Video {cuegraph_id: row.id})
SET video += row.properties, video.id = row.id, video.app = row.app, video.name = row.properties.title,
    video.transcript = $transcript
MERGE (video)-[:IN_APP {cuegraph: true}]->(app)
WITH video, row
CALL (video, row) {
  MATCH (video)-[:HAS_SENTENCE {cuegraph: true}]->(surplus:Sentence) WHERE surplus.index >= size(row.sentences)
  MATCH (surplus)-[link {cuegraph: true}]-()
  DELETE link, surplus
}
UNWIND range(0, size(row.sentences) - 1) AS index
WITH video, index, row.sentences[index] AS line
MERGE (sentence:Sentence {cuegraph_id: video.id + '/' + index})
SET sentence:CuegraphSpeech, sentence.index = index, sentence.begin = line.begin, sentence.end = line.end,
    sentence.text = line.text, sentence.name = left(line.text, 60), sentence.terms = line.terms,
    sentence.video = video.id, sentence.app = video.app
MERGE (video)-[:HAS_SENTENCE {cuegraph: true}]->(sentence)
WITH sentence, line
CALL db.create.setNodeVectorProperty(sentence, 'embedding', line.vector)
