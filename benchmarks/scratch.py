"""A Neo4j of a benchmark's own."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.graph import Graph, connect
from kg.server import LocalServer
from kg.settings import Settings


@contextmanager
def empty_graph() -> Iterator[Graph]:
    with tempfile.TemporaryDirectory() as home:
        try:
            with connect(Settings(Path(home))) as graph:
                yield graph
        finally:
            LocalServer(Path(home)).stop()
