"""Asking questions. The command line, the HTTP API and Python users all come through here."""

import math
import unicodedata
from collections import OrderedDict
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any

from kg.catalog import load_catalog
from kg.errors import BadInputError, CuegraphError
from kg.graph import Graph
from kg.text.terms import words
from qa.answering.cards import PLATFORMS, brief, card, own_platform
from qa.answering.explaining import explain, nearest_sentences, sentence_json
from qa.answering.suggesting import worth_asking
from qa.index.cache import kept_pool, prepare_pool
from qa.index.concepts import Pool
from qa.models.selection import load_ranker, model_path
from qa.query import Query, Ranker, Ranking
from tutorials.store import load_video, unknown_video
from tutorials.times import parse_time
from tutorials.video import Video
from vision.boxes import Box

MAX_QUESTION_LENGTH = 1000
CACHED_SENTENCES = 20_000  # 2 kB each
Time = float | str | None


@dataclass(frozen=True)
class _App:
    pool: Pool
    ranker: Ranker
    model_stamp: tuple[Path, int]


@dataclass(frozen=True)
class LoadedVideo:
    """A video with its app's concepts, model and corrections, as they stood at one time."""

    video: Video
    pool: Pool
    ranker: Ranker
    corrections: list[list[Any]]


class Answerer:
    """Keeps packs, videos and models in memory, and notices when one changes. Safe to share between threads."""

    def __init__(self, graph: Graph, model: str | Path | None = None) -> None:
        self._graph = graph
        self._model = model
        self._apps: dict[str, _App] = {}
        self._videos: OrderedDict[str, Video] = OrderedDict()
        self._caching = Lock()
        self._preparing: dict[str, Lock] = {}

    def moment(self, video: str, t: Time = None, sentence: int | None = None) -> dict[str, Any]:
        """What is said and on screen at a time or sentence, and a few questions worth asking."""
        loaded = self.load(video)
        query, catalog = _query("", loaded.video, t, sentence), loaded.pool.catalog
        return {
            "video": loaded.video.summary(),
            "t": query.t,
            "sentence": None if query.sentence is None else sentence_json(query, query.sentence),
            "cues": [cue.to_json(catalog) for cue in loaded.video.cues_at(query.t)],
            "questions": worth_asking(query, loaded.pool),
        }

    def ask(
        self,
        video: str | LoadedVideo,
        question: str,
        t: Time = None,
        sentence: int | None = None,
        *,
        previous: str | None = None,
        box: Box | None = None,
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
        platform = platform or own_platform()
        _check(question, top, platform)
        loaded = video if isinstance(video, LoadedVideo) else self.load(video)
        query = replace(_query(question.strip(), loaded.video, t, sentence), previous=previous, box=box)
        catalog, concepts = loaded.pool.catalog, loaded.pool.concepts
        ranking = _corrected(loaded.ranker(query), query, loaded.corrections, catalog.positions)
        best = ranking.best(top)
        answer = None if ranking.refuses else concepts[best[0]]
        return {
            "answer": answer and card(answer, catalog, platform),
            "confidence": round(math.exp(ranking.scores[best[0]]) if answer else ranking.no_answer, 4),
            "candidates": [brief(concepts[at], platform) | {"score": math.exp(ranking.scores[at])} for at in best],
            "evidence": answer and explain(query, answer.name, loaded.pool),
            "nearest_sentences": [] if answer else nearest_sentences(query),
            "video": loaded.video.id,
            "t": query.t,
            "question": query.text,
        }

    def load(self, video_id: str) -> LoadedVideo:
        """One round trip, which also tells whether what is in memory still holds."""
        rows = self._graph.read("moment", id=video_id)
        if not rows:
            raise unknown_video(self._graph, video_id)
        video = self._video(video_id, rows[0]["revision"])
        app = self._app(video.app, rows[0]["app_revision"])
        return LoadedVideo(video, app.pool, app.ranker, rows[0]["corrections"])

    def _video(self, video_id: str, revision: str) -> Video:
        with self._caching:
            if (video := self._videos.get(video_id)) and video.revision == revision:
                self._videos.move_to_end(video_id)
                return video
        video = load_video(self._graph, video_id, vectors=True)
        with self._caching:
            self._videos.pop(video_id, None)
            held = sum(map(_weight, self._videos.values()))
            while self._videos and held + _weight(video) > CACHED_SENTENCES:
                held -= _weight(self._videos.popitem(last=False)[1])
            self._videos[video_id] = video
        return video

    def _app(self, name: str, revision: str) -> _App:
        home = self._graph.settings.home
        # A lock for each app, so that preparing one pack holds up no question about another.
        with self._preparing.setdefault(name, Lock()):
            app, path = self._apps.get(name), model_path(home, name, self._model)
            stamp = (path, path.stat().st_mtime_ns)
            if app and app.pool.catalog.revision == revision:
                pool = app.pool
            else:
                pool = kept_pool(name, revision, home) or prepare_pool(load_catalog(self._graph, name), home)
            if app is None or app.pool is not pool or app.model_stamp != stamp:
                app = self._apps[name] = _App(pool, load_ranker(path, pool), stamp)
        return app


def _weight(video: Video) -> int:
    return 10 + len(video.sentences) + len(video.cues)


def _check(question: str, top: int, platform: str) -> None:
    if not question.strip():
        raise BadInputError("The question is empty. Ask something, such as 'What is this dialog?'")
    if len(question) > MAX_QUESTION_LENGTH:
        raise BadInputError(f"The question has {len(question):,} characters. The limit is {MAX_QUESTION_LENGTH:,}.")
    if top < 1:
        raise BadInputError(f"top is {top}. Ask for at least 1 candidate.")
    if platform not in PLATFORMS:
        raise BadInputError(f"{platform!r} is not a platform. Choose one of: {', '.join(PLATFORMS)}.")


def _query(text: str, video: Video, t: Time, sentence: int | None) -> Query:
    if (t is None) == (sentence is None):
        raise BadInputError("Give the moment in one way: as a time (t) or as a sentence number.")
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    if sentence is not None:
        return Query(text, video, video.time_of(sentence), sentence)
    seconds = parse_time(t)
    return Query(text, video, seconds, video.sentence_at(seconds))


def _corrected(ranking: Ranking, query: Query, corrections: list[list[Any]], positions: dict[str, int]) -> Ranking:
    """A correction holds for the same words at the same moment."""
    for t, text, answer in corrections:
        if query.video.same_moment(t, query.t) and query.box is None and words(text) == words(query.text):
            scores = ranking.scores - 20
            if answer in positions:
                scores[positions[answer]] = 0
            return Ranking(scores, float(answer not in positions))
    return ranking
