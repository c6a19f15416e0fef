# Neo4j in Docker, in place of Cuegraph's own server:
#   export NEO4J_URI=bolt://127.0.0.1:7687 NEO4J_PASSWORD=...   (8 characters or more)
#   docker compose up --detach --wait
services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - 127.0.0.1:7687:7687
      - 127.0.0.1:7474:7474
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD first}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 256m
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 3s
      retries: 40

volumes:
  graph:
