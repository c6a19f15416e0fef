"""A Neo4j of a benchmark's own."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.graph import Graph, connect
from kg.server.process import LocalServer
from kg.settings import Settings


@contextmanager
def own_graph() -> Iterator[Graph]:
    """Empty, in a scratch home."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        try:
            with connect(Settings(home)) as graph:
                yield graph
        finally:
            LocalServer(home).stop()
