"""Matching what a video says and shows to its app's concepts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from kg.catalog import load_catalog, load_image_files
from kg.concepts import Catalog
from kg.graph import Graph, Record, Transaction
from kg.pack import Pack
from kg.sources.layers import Kind, read_knowledge
from kg.sources.merging import merge
from tutorials.keys import presses
from tutorials.learning.draft import KnownNames
from tutorials.learning.findings import Findings, find
from tutorials.linking.mentions import MentionLinker
from tutorials.surfaces import pack_surfaces
from tutorials.video import Video
from vision.cues import Sighting
from vision.weights import app_weights, vision_stamp

if TYPE_CHECKING:
    from vision.recognition import Recogniser


class Namer:
    """Names sightings with one catalog. Its slow parts are built when first needed."""

    def __init__(self, graph: Graph, catalog: Catalog) -> None:
        self._graph = graph
        self.catalog = catalog

    @cached_property
    def linker(self) -> MentionLinker:
        return MentionLinker(self.catalog)

    @cached_property
    def recogniser(self) -> "Recogniser":
        from vision.recognition import Recogniser

        has_images = any(concept.images for concept in self.catalog)
        files = load_image_files(self._graph, self.catalog.app) if has_images else {}
        weights = app_weights(self._graph.settings.home, self.catalog.app)
        return Recogniser(self.catalog, Pack(self.catalog, image_files=files).images, weights)


class Matcher(Namer):
    """For all of an app's concepts: it gives a video's cues, steps and mentions."""

    def named(self, video: Video, sightings: Sequence[Sighting]) -> Video:
        cues, surfaces, steps = self.recogniser.read(sightings) if sightings else ([], [], [])
        steps = sorted([*steps, *presses(video.sentences, steps, cues, self.catalog)], key=lambda step: step.begin)
        return replace(video, cues=tuple(cues), steps=tuple(steps), packed_surfaces=pack_surfaces(surfaces))


class Finder(Namer):
    """For the concepts that do not come from videos, so that what a video adds depends on no other video."""

    @cached_property
    def known(self) -> KnownNames:
        return KnownNames(self.catalog)

    def findings(self, video: Video, sightings: Sequence[Sighting]) -> Findings:
        return find(
            self.known, video, sightings, self.recogniser.read_steady(sightings) if sightings else None, self.linker
        )


class Namers:
    """An app's matcher and finder at one revision. They read the graph only when first used."""

    def __init__(self, graph: Graph, app: str, revisions: Record, earlier: "Namers | None") -> None:
        self._graph, self._app = graph, app
        self.key = (graph, app, vision_stamp(app_weights(graph.settings.home, app)), revisions["pack_revision"])
        self.revision = revisions["revision"]
        self._matcher: Matcher | None = None
        self._finder: Finder | None = earlier._finder if earlier and earlier.key == self.key else None

    def matcher(self, reader: Graph | Transaction) -> Matcher:
        if self._matcher is None:
            self._matcher = Matcher(self._graph, load_catalog(reader, self._app, hidden=True))
        return self._matcher

    def finder(self, reader: Graph | Transaction) -> Finder:
        if self._finder is None:
            self._finder = Finder(self._graph, merge(read_knowledge(reader, self._app).without([Kind.VIDEO])))
        return self._finder


_latest: list[Namers] = []


def locked_namers(transaction: Transaction, graph: Graph, app: str) -> Namers:
    """Take the app's lock, and give the namers for its concepts."""
    return _namers(graph, app, transaction.write("app_lock", app=app)[0])


def prepare_namers(graph: Graph, app: str) -> None:
    """Do their slow parts beforehand, and without the lock."""
    for row in (row for row in graph.read("apps") if row["app"] == app):
        namers = _namers(graph, app, row)
        matcher, finder = namers.matcher(graph), namers.finder(graph)
        _ = matcher.linker, matcher.recogniser, finder.known, finder.recogniser


def _namers(graph: Graph, app: str, revisions: Record) -> Namers:
    """The last ones made are kept, as the next video needs them."""
    earlier = next(iter(_latest), None)
    namers = Namers(graph, app, revisions, earlier)
    if earlier and (earlier.key, earlier.revision) == (namers.key, namers.revision):
        return earlier
    _latest[:] = [namers]
    return namers
