"""Bringing a stored graph to the format that this release reads."""

from typing import TYPE_CHECKING

from kg.errors import UnavailableError

if TYPE_CHECKING:
    from kg.graph import Graph

GRAPH_FORMAT = 1


def upgrade(graph: "Graph", stored_format: int) -> None:
    if stored_format != GRAPH_FORMAT:
        raise UnavailableError(
            f"The graph at {graph.login.uri} has format {stored_format}, and this Cuegraph reads {GRAPH_FORMAT}. "
            "Upgrade Cuegraph. Nothing was changed."
        )
