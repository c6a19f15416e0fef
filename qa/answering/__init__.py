"""Asking questions. The command line, the HTTP API and Python users all come through here."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from kg.catalog import load_catalog
from kg.concepts import Catalog, Concept
from kg.graph import Graph, Record
from kg.text.terms import words
from qa.answering.answer import Answer
from qa.answering.explaining import explain, nearest_sentences, sentence_json
from qa.answering.request import Position, Request, Time
from qa.answering.subjects import same_subject
from qa.answering.suggesting import worth_asking
from qa.evidence.places import pointed_at
from qa.index.cache import cached_index, prepare_index
from qa.index.concepts import ConceptIndex
from qa.models.selection import load_ranker, model_path
from qa.query import Query, Ranker, Ranking
from qa.replies.choosing import Chooser, pointed_reply
from qa.replies.purposes import purposes_of
from qa.replies.reply import Reply, Situation
from tutorials.store import load_video, unknown_video
from tutorials.video import Video
from vision.boxes import Box

CACHED_SENTENCES = 20_000  # 2 kB each
POINTED_CONFIDENCE = 0.9
OVERRULED = 20  # taken off the log-probabilities of the answers that a correction overrules


@dataclass(frozen=True)
class _App:
    index: ConceptIndex
    ranker: Ranker
    model_stamp: tuple[Path, int]


@dataclass(frozen=True)
class LoadedVideo:
    """A video with its app's concepts, model and corrections, as they stood at one time."""

    video: Video
    app: _App | None  # None while the app has no concepts
    corrections: list[Record]
    has_manual: bool = False

    @property
    def catalog(self) -> Catalog:
        return self.app.index.catalog.visible if self.app else Catalog(self.video.app, [])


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
        query = Query("", loaded.video, *Position.checked(t, sentence).in_video(loaded.video))
        cues = [cue for cue in loaded.video.cues_at(query.t) if cue.name is None or cue.name in loaded.catalog]
        return {
            "video": loaded.video.summary(),
            "t": query.t,
            "sentence": None if query.sentence is None else sentence_json(loaded.video, query.sentence),
            "cues": [cue.to_json(loaded.catalog) for cue in cues],
            "questions": worth_asking(query, loaded.app.index) if loaded.app else [],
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
        query, catalog, app = request.query(loaded.video), loaded.catalog, loaded.app
        answer, best = Answer(query, catalog, request.platform, None, 1.0, []), None
        if app and len(catalog):
            ranking = app.ranker(query)
            if correction := _correction_for(query, loaded.corrections, app):
                ranking = _settled(ranking, correction["answer"], app.index.catalog)
            places = ranking.best(min(request.top, len(catalog)))
            candidates = [(catalog[app.index.concepts[at].name], math.exp(ranking.scores[at])) for at in places]
            answer = replace(answer, confidence=ranking.no_answer, candidates=candidates, corrected=bool(correction))
            best = None if ranking.refuses else candidates[0]
        reply = self._reply(Situation(query, catalog, request.platform), best, answer.corrected, loaded)
        if reply is None:
            return replace(answer, nearest_sentences=nearest_sentences(query))
        concept = catalog[reply.concept] if reply.concept and reply.concept in catalog else None
        explanation = explain(query, concept.name, app.index) if concept and app else None
        return replace(answer, concept=concept, confidence=reply.support, explanation=explanation, reply=reply)

    def _reply(
        self, situation: Situation, best: tuple[Concept, float] | None, corrected: bool, loaded: LoadedVideo
    ) -> Reply | None:
        query = situation.query
        if query.box and not corrected and query.video.packed_surfaces:
            name = next(iter(pointed_at(query.box, query.video, query.t, situation.catalog)), None)
            if name is None:
                return pointed_reply(situation)
            if max((purposes := purposes_of(query.text)), key=purposes.__getitem__) in ("identify", "does"):
                best = situation.catalog[name], max(POINTED_CONFIDENCE, best[1] if best and best[0].name == name else 0)
        chooser = Chooser(
            situation, best, loaded.app.index if loaded.app else None, self._graph if loaded.has_manual else None
        )
        return chooser.concept() if corrected or query.box else chooser.reply()

    def load(self, video_id: str) -> LoadedVideo:
        """One round trip, which also tells whether what is in memory still holds."""
        rows = self._graph.read("moment", id=video_id)
        if not rows:
            raise unknown_video(self._graph, video_id)
        video = self._video(video_id, rows[0]["revision"])
        app = self._app(video.app, rows[0]["app_revision"])
        return LoadedVideo(video, app, rows[0]["corrections"], rows[0]["has_manual"])

    def _video(self, video_id: str, revision: str) -> Video:
        with self._caching:
            if (video := self._videos.get(video_id)) and video.revision == revision:
                return video
        video = load_video(self._graph, video_id, vectors=True)
        with self._caching:
            self._videos[video_id] = video
        return video

    def _app(self, name: str, revision: str) -> _App | None:
        home = self._graph.settings.home
        # A lock for each app, so that preparing one pack holds up no question about another.
        with self._preparing.setdefault(name, Lock()):
            app, path = self._apps.get(name), model_path(home, name, self._model)
            stamp = (path, path.stat().st_mtime_ns)
            index = app.index if app and app.index.catalog.revision == revision else cached_index(name, revision, home)
            if index is None:
                catalog = load_catalog(self._graph, name, hidden=True)
                if not len(catalog):
                    return None
                index = prepare_index(catalog, home)
            if app is None or app.index is not index or app.model_stamp != stamp:
                app = self._apps[name] = _App(index, load_ranker(path, index), stamp)
        return app


def _weight(video: Video) -> int:
    return min(CACHED_SENTENCES, 10 + len(video.sentences) + len(video.cues))


def _correction_for(query: Query, corrections: list[Record], app: _App) -> Record | None:
    """The newest one that has the same words, at the same moment, about the same subject."""
    catalog = app.index.catalog
    for each in corrections:
        if words(each["text"]) != words(query.text) or not query.video.same_moment(each["t"], query.t):
            continue
        if each["answer"] and each["answer"] not in catalog.visible:
            continue
        stored = replace(query, t=each["t"], previous=each["previous"], box=each["box"] and Box(*each["box"]))
        if each["follows"] and not stored.previous:
            earlier = replace(stored, text=each["follows"], box=None)
            settled = _correction_for(earlier, [other for other in corrections if other is not each], app)
            previous = settled["answer"] if settled else app.index.concepts[app.ranker(earlier).best(1)[0]].name
            stored = replace(stored, previous=previous)
        if same_subject(stored, each["answer"], query, catalog):
            return each
    return None


def _settled(ranking: Ranking, answer: str | None, catalog: Catalog) -> Ranking:
    scores = ranking.scores - OVERRULED
    if answer:
        scores[catalog.positions[answer]] = 0
    return Ranking(scores, float(answer is None))
