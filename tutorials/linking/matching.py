"""Matching what a video says and shows to its app's pack."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kg.catalog import load_catalog, load_image_files
from kg.concepts import Catalog
from kg.graph import Graph, Transaction
from kg.pack import Pack
from tutorials.linking.mentions import MentionLinker
from vision.cues import Cue, Sighting

if TYPE_CHECKING:
    from vision.recognition import Recogniser


class Matcher:
    def __init__(self, graph: Graph, catalog: Catalog) -> None:
        self._graph = graph
        self.catalog = catalog

    @cached_property
    def linker(self) -> MentionLinker:
        return MentionLinker(self.catalog)

    def name(self, sightings: Sequence[Sighting]) -> tuple[Cue, ...]:
        return tuple(self._recogniser.name(sightings)) if sightings else ()

    @cached_property
    def _recogniser(self) -> "Recogniser":
        from vision.recognition import Recogniser

        has_images = any(concept.images for concept in self.catalog)
        files = load_image_files(self._graph, self.catalog.app) if has_images else {}
        return Recogniser(self.catalog, Pack(self.catalog, image_files=files).images)


_latest: list[Matcher] = []


def locked_matcher(transaction: Transaction, graph: Graph, app: str) -> Matcher:
    """Take the app's lock, and give a matcher for its pack."""
    return _matcher(transaction, graph, app, transaction.write("app_lock", app=app)[0]["revision"])


def prepare_matcher(graph: Graph, app: str) -> None:
    """Do the slow part of `locked_matcher` beforehand, and without the lock."""
    for row in graph.read("apps"):
        if row["app"] == app:
            matcher = _matcher(graph, graph, app, row["revision"])
            _ = matcher.linker, matcher._recogniser


def _matcher(reader: Graph | Transaction, graph: Graph, app: str, revision: str) -> Matcher:
    """The last one made is kept, as the next video needs it."""
    kept = (each for each in list(_latest) if each.catalog.revision == revision and each._graph is graph)
    matcher = next(kept, None) or Matcher(graph, load_catalog(reader, app))
    _latest[:] = [matcher]
    return matcher
