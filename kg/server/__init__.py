"""Cuegraph's own Neo4j server: fetching, configuring and running it."""
