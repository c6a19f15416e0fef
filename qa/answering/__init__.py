"""Asking questions. The command line, the HTTP API and Python users all come through here."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from kg.catalog import load_catalog
from kg.graph import Graph
from kg.text.terms import words
from qa.answering.answer import Answer
from qa.answering.explaining import explain, nearest_sentences, sentence_json
from qa.answering.request import Position, Request, Time
from qa.answering.suggesting import worth_asking
from qa.index.cache import cached_index, prepare_index
from qa.index.concepts import ConceptIndex
from qa.models.selection import load_ranker, model_path
from qa.query import Query, Ranker, Ranking
from tutorials.store import load_video, unknown_video
from tutorials.video import Video

CACHED_SENTENCES = 20_000  # 2 kB each


@dataclass(frozen=True)
class _App:
    concept_index: ConceptIndex
    ranker: Ranker
    model_stamp: tuple[Path, int]


@dataclass(frozen=True)
class LoadedVideo:
    """A video with its app's concepts, model and corrections, as they stood at one time."""

    video: Video
    concept_index: ConceptIndex
    ranker: Ranker
    corrections: list[list[Any]]


class Answerer:
    """Keeps packs, videos and models in memory, and notices when one changes. Safe to share between threads."""

    def __init__(self, graph: Graph, model: str | Path | None = None) -> None:
        self._graph = graph
        self._model = model
        self._apps: dict[str, _App] = {}
        self._videos: LRUCache[str, Video] = LRUCache(CACHED_SENTENCES, _weight)
        self._caching = Lock()
        self._preparing: dict[str, Lock] = {}

    def moment(self, video: str, t: Time = None, sentence: int | None = None) -> dict[str, Any]:
        """What is said and on screen at a time or sentence, and a few questions worth asking."""
        loaded = self.load(video)
        query, catalog = (
            Query("", loaded.video, *Position.checked(t, sentence).in_video(loaded.video)),
            loaded.concept_index.catalog,
        )
        return {
            "video": loaded.video.summary(),
            "t": query.t,
            "sentence": None if query.sentence is None else sentence_json(loaded.video, query.sentence),
            "cues": [cue.to_json(catalog) for cue in loaded.video.cues_at(query.t)],
            "questions": worth_asking(query, loaded.concept_index),
        }

    def ask(
        self,
        video: str | LoadedVideo,
        question: str,
        t: Time = None,
        sentence: int | None = None,
        *,
        previous: str | None = None,
        box: tuple[int, int, int, int] | None = None,
        top: int = 5,
        platform: str | None = None,
    ) -> dict[str, Any]:
        """Answer a question asked at a time or sentence.

        Args:
            video: an id, or the result of `load`, which saves asking the graph whether anything has changed.
            previous: the name of the last answer, which lets "is there a shortcut for that?" be understood.
            box: what the viewer points at, in the video's pixels; a point has a width and height of 0.
            top: how many candidates to return.
            platform: whose keys to show: mac, windows or linux. By default, this machine's.
        """
        request = Request.checked(question, t, sentence, previous, box, top, platform)
        return self.answer(video if isinstance(video, LoadedVideo) else self.load(video), request).to_json()

    def answer(self, loaded: LoadedVideo, request: Request) -> Answer:
        query, catalog, concepts = (
            request.query(loaded.video),
            loaded.concept_index.catalog,
            loaded.concept_index.concepts,
        )
        ranking = _corrected(loaded.ranker(query), query, loaded.corrections, catalog.positions)
        candidates = [(concepts[at], math.exp(ranking.scores[at])) for at in ranking.best(request.top)]
        unknown = Answer(query, catalog, request.platform, None, ranking.no_answer, candidates)
        if ranking.refuses:
            return replace(unknown, nearest_sentences=nearest_sentences(query))
        best, confidence = candidates[0]
        return replace(
            unknown, concept=best, confidence=confidence, explanation=explain(query, best.name, loaded.concept_index)
        )

    def load(self, video_id: str) -> LoadedVideo:
        """One round trip, which also tells whether what is in memory still holds."""
        rows = self._graph.read("moment", id=video_id)
        if not rows:
            raise unknown_video(self._graph, video_id)
        video = self._video(video_id, rows[0]["revision"])
        app = self._app(video.app, rows[0]["app_revision"])
        return LoadedVideo(video, app.concept_index, app.ranker, rows[0]["corrections"])

    def _video(self, video_id: str, revision: str) -> Video:
        with self._caching:
            if (video := self._videos.get(video_id)) and video.revision == revision:
                return video
        video = load_video(self._graph, video_id, vectors=True)
        with self._caching:
            self._videos[video_id] = video
        return video

    def _app(self, name: str, revision: str) -> _App:
        home = self._graph.settings.home
        # A lock for each app, so that preparing one pack holds up no question about another.
        with self._preparing.setdefault(name, Lock()):
            app, path = self._apps.get(name), model_path(home, name, self._model)
            stamp = (path, path.stat().st_mtime_ns)
            if app and app.concept_index.catalog.revision == revision:
                concept_index = app.concept_index
            else:
                concept_index = cached_index(name, revision, home) or prepare_index(
                    load_catalog(self._graph, name), home
                )
            if app is None or app.concept_index is not concept_index or app.model_stamp != stamp:
                app = self._apps[name] = _App(concept_index, load_ranker(path, concept_index), stamp)
        return app


def _weight(video: Video) -> int:
    return min(CACHED_SENTENCES, 10 + len(video.sentences) + len(video.cues))


def _corrected(ranking: Ranking, query: Query, corrections: list[list[Any]], positions: dict[str, int]) -> Ranking:
    """A correction holds for the same words at the same moment."""
    for t, text, answer in corrections:
        if query.video.same_moment(t, query.t) and query.box is None and words(text) == words(query.text):
            scores = ranking.scores - 20
            if answer in positions:
                scores[positions[answer]] = 0
            return Ranking(scores, float(answer not in positions))
    return ranking
