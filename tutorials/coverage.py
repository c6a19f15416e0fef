"""What an app's videos teach of its concepts and its manual, and what none does."""

from typing import Any

from kg.catalog import load_catalog
from kg.concepts import TYPES
from kg.graph import Graph
from kg.manuals.coverage import manual_coverage
from tutorials.store import list_videos


def coverage(graph: Graph, app: str) -> dict[str, Any]:
    """A concept is taught if a video names it or shows it."""
    catalog = load_catalog(graph, app)
    taught = {row["name"] for row in graph.read("concepts_taught", app=catalog.app)}
    of_type = {kind: catalog.of_type(kind) for kind in TYPES}
    # What holds the most comes first: it is the best subject for the next video.
    untaught = sorted(
        (concept for concept in catalog if concept.name not in taught),
        key=lambda concept: (TYPES.index(concept.type), -len(catalog.children(concept.name))),
    )
    return {
        "app": catalog.app,
        "videos": len(list_videos(graph, catalog.app)),
        "concepts": len(catalog),
        "taught": len(catalog) - len(untaught),
        "types": {
            kind: {"concepts": len(concepts), "taught": sum(concept.name in taught for concept in concepts)}
            for kind, concepts in of_type.items()
            if concepts
        },
        "untaught": [concept.to_json() for concept in untaught],
        "manual": manual_coverage(graph, catalog, taught),
    }
