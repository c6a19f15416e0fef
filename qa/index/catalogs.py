"""Apps' concepts, kept in memory until their pack changes."""

from functools import lru_cache

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.graph import Graph


@lru_cache(maxsize=16)
def catalog_at(graph: Graph, app: str, _revision: str) -> Catalog:
    """The app's present revision comes from the caller, which has usually just read it."""
    return load_catalog(graph, app)
