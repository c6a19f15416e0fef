"""Settings, the Neo4j connection and local server, packs, loading and embeddings."""
