"""Graph embeddings, stored on the concepts' nodes."""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.errors import CuegraphError, require_extra
from kg.graph import Graph, Transaction
from kg.runtime.threads import sleep_when_idle

METHODS = ("deepwalk", "node2vec")
VECTORS_PER_QUERY = 2000


def embed(graph: Graph, app: str, dimensions: int = 300, seed: int = 0) -> int:
    """Compute and store both embeddings of an app's graph. Returns the number of concepts."""
    require_extra("train", "torch", "torch_geometric")
    sleep_when_idle()
    from kg.embeddings.walks import embed_catalog

    catalog = load_catalog(graph, app)
    if not len(catalog):
        raise CuegraphError(f"{app} has no concepts to embed. Load a pack that has some.")
    vectors = {method: embed_catalog(catalog, method, dimensions, seed) for method in METHODS}
    names = list(catalog.positions)

    def store(transaction: Transaction) -> None:
        transaction.write("app_lock", app=catalog.app)
        for method, matrix in vectors.items():
            for start in range(0, len(names), VECTORS_PER_QUERY):
                part = slice(start, start + VECTORS_PER_QUERY)
                rows = list(zip(names[part], matrix[part].tolist(), strict=True))
                transaction.write("embeddings_write", app=catalog.app, method=method, vectors=rows)
        transaction.write("app_embedded", app=catalog.app, links=_links_digest(catalog))

    graph.transaction(store)
    return len(catalog)


def load_embeddings(graph: Graph, catalog: Catalog, method: str) -> NDArray[np.float32]:
    """One row for each concept, in the catalog's order. They are computed first if missing or out of date."""

    def read() -> dict[str, list[float]]:
        rows = graph.read("embeddings", app=catalog.app, method=method, links=_links_digest(catalog))
        return {row["name"]: row["vector"] for row in rows}

    stored = read()
    if len(stored) < len(catalog):
        embed(graph, catalog.app)
        stored = read()
    if len(stored) < len(catalog):
        raise CuegraphError(f"The pack of {catalog.app} changed while it was being embedded. Run the command again.")
    return np.array([stored[concept.name] for concept in catalog], np.float32)


def _links_digest(catalog: Catalog) -> str:
    return hashlib.sha256(json.dumps([[each.name, sorted(each.links())] for each in catalog]).encode()).hexdigest()
