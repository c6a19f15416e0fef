// Only nodes with a cuegraph_id are Cuegraph's, so these constraints never bind anyone else's data.
CREATE CONSTRAINT cuegraph_format IF NOT EXISTS FOR (n:CuegraphFormat) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_app IF NOT EXISTS FOR (n:App) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_concept IF NOT EXISTS FOR (n:Concept) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_image IF NOT EXISTS FOR (n:Image) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_video IF NOT EXISTS FOR (n:Video) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_sentence IF NOT EXISTS FOR (n:Sentence) REQUIRE n.cuegraph_id IS UNIQUE;
CREATE CONSTRAINT cuegraph_question IF NOT EXISTS FOR (n:Question) REQUIRE n.cuegraph_id IS UNIQUE;
