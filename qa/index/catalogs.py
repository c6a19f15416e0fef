"""Apps' concepts, kept in memory until their pack changes."""

from functools import lru_cache

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.graph import Graph

CACHED_CATALOGS = 16


@lru_cache(maxsize=CACHED_CATALOGS)
def catalog_at(graph: Graph, app: str, _revision: str) -> Catalog:
    """The app's catalog. `_revision` is only part of the cache's key, so that a changed app is loaded again."""
    return load_catalog(graph, app)
