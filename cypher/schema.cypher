// Only nodes with a cuegraph_id are Cuegraph's, so these constraints never bind anyone else's data.
CREATE CONSTRAINT cuegraph_format IF NOT EXISTS FOR (n:CuegraphFormat) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_app IF NOT EXISTS FOR (n:App) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_concept IF NOT EXISTS FOR (n:Concept) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_image IF NOT EXISTS FOR (n:Image) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_video IF NOT EXISTS FOR (n:Video) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_sentence IF NOT EXISTS FOR (n:Sentence) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_step IF NOT EXISTS FOR (n:Step) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_question IF NOT EXISTS FOR (n:Question) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_layer IF NOT EXISTS FOR (n:CuegraphLayer) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_manual IF NOT EXISTS FOR (n:Manual) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_manual_file IF NOT EXISTS FOR (n:CuegraphManualFile) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_passage IF NOT EXISTS FOR (n:Passage) REQUIRE n.cuegraph_id IS UNIQUE;
// The search indexes go by labels that only Cuegraph gives. Their terms are split and stemmed beforehand (kg/text/terms.py).
CREATE FULLTEXT INDEX cuegraph_speech IF NOT EXISTS FOR (n:CuegraphSpeech) ON EACH [n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE FULLTEXT INDEX cuegraph_screen IF NOT EXISTS FOR (n:CuegraphScreenText) ON EACH [n.heading, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE VECTOR INDEX cuegraph_meaning IF NOT EXISTS FOR (n:CuegraphSpeech) ON n.embedding
OPTIONS {indexConfig: {
  `vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false,
  `vector.hnsw.m`: 12, `vector.hnsw.ef_construction`: 32
}};
CREATE FULLTEXT INDEX cuegraph_passage_words IF NOT EXISTS FOR (n:CuegraphPassage) ON EACH [n.heading, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE VECTOR INDEX cuegraph_passage_meaning IF NOT EXISTS FOR (n:CuegraphPassage) ON n.embedding
OPTIONS {indexConfig: {
  `vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false,
  `vector.hnsw.m`: 12, `vector.hnsw.ef_construction`: 32
}};
