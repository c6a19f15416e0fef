"""The peer for `ask`: neo4j-graphrag's hybrid retriever with MiniLM, over the same concepts in the same Neo4j.

As a script it answers one question: python -m benchmarks.graphrag_peer VIDEO SECONDS QUESTION
"""

import json
import os
import re
import sys

import neo4j
from neo4j_graphrag.embeddings import SentenceTransformerEmbeddings
from neo4j_graphrag.indexes import create_fulltext_index, create_vector_index
from neo4j_graphrag.retrievers import HybridRetriever
from neo4j_graphrag.types import RetrieverResultItem

from kg.concepts import Catalog

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# The peer's own queries, on its own nodes: they are no part of the product.
WRITE = "UNWIND $rows AS row CREATE (n:PeerConcept) SET n = row"
SENTENCE = """
MATCH (:Video {cuegraph_id: $video})-[:HAS_SENTENCE]->(s) WHERE s.begin <= $t OR s.index = 0
RETURN s.text AS text ORDER BY s.index DESC LIMIT 1
"""


class Peer:
    """`alpha` weighs the vector score against the full-text one; None is the library's default ranker."""

    def __init__(self, uri: str, password: str, catalog: Catalog | None = None, alpha: float | None = None) -> None:
        self.alpha = alpha
        self._driver = neo4j.GraphDatabase.driver(
            uri, auth=("neo4j", password), telemetry_disabled=True, notifications_min_severity="OFF"
        )
        self._embedder = SentenceTransformerEmbeddings(MODEL)
        if catalog:
            self._index(catalog)
        self._retriever = HybridRetriever(
            self._driver,
            "peer_vectors",
            "peer_words",
            self._embedder,
            ["name"],
            lambda record: RetrieverResultItem(content=record["node"]["name"]),
            "neo4j",
        )

    def ask(self, video: str, t: float, question: str) -> list[str]:
        sentence = self._driver.execute_query(SENTENCE, video=video, t=t, database_="neo4j").records[0]["text"]
        words = " ".join(re.findall(r"\w+", f"{question} {sentence}".lower()))  # the rest would be Lucene syntax
        ranker = {} if self.alpha is None else {"ranker": "linear", "alpha": self.alpha}
        return [item.content for item in self._retriever.search(query_text=words, top_k=10, **ranker).items]

    def _index(self, catalog: Catalog) -> None:
        texts = [f"{each.label}. {', '.join(each.aliases)}. {each.description}" for each in catalog]
        vectors = self._embedder.model.encode(texts).tolist()
        rows = [
            {"name": c.name, "text": text, "embedding": v} for c, text, v in zip(catalog, texts, vectors, strict=True)
        ]
        self._driver.execute_query(WRITE, rows=rows)
        create_vector_index(self._driver, "peer_vectors", "PeerConcept", "embedding", len(vectors[0]), "cosine")
        create_fulltext_index(self._driver, "peer_words", "PeerConcept", ["text"])
        self._driver.execute_query("CALL db.awaitIndexes()")


if __name__ == "__main__":
    video, seconds, question = sys.argv[1:]
    print(json.dumps(Peer(os.environ["NEO4J_URI"], os.environ["NEO4J_PASSWORD"]).ask(video, float(seconds), question)))
