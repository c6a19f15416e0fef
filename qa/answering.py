"""Asking questions. The command line, the HTTP API and Python users all come through here."""

import math
import unicodedata
from collections import OrderedDict
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from kg.catalog import load_catalog
from kg.errors import CuegraphError
from kg.graph import Graph
from kg.words import words
from qa.cards import PLATFORMS, brief, card, own_platform
from qa.evidence.pool import Pool
from qa.explaining import explain, nearest_sentences, sentence_json
from qa.models import kept_pool, load_ranker, model_path, prepare_pool
from qa.query import Query, Ranker, Ranking
from qa.suggesting import worth_asking
from tutorials.store import load_video, unknown_video
from tutorials.times import parse_time
from tutorials.video import Box, Video

MAX_QUESTION_LENGTH = 1000
CACHED_VIDEOS = 256
Time = float | str | None


@dataclass(frozen=True)
class _App:
    pool: Pool
    ranker: Ranker
    model_stamp: tuple[Path, int]


class Answerer:
    """Keeps packs, videos and models in memory, and notices when one changes. Safe to share between threads."""

    def __init__(self, graph: Graph, model: str | Path | None = None) -> None:
        self._graph = graph
        self._model = model
        self._apps: dict[str, _App] = {}
        self._videos: OrderedDict[str, Video] = OrderedDict()
        self._loading = Lock()

    def moment(self, video: str, t: Time = None, sentence: int | None = None) -> dict[str, Any]:
        """What is said and on screen at a time or sentence, and a few questions worth asking."""
        found, app, _ = self._current(video)
        query, catalog = _query("", found, t, sentence), app.pool.catalog
        return {
            "video": found.summary(),
            "t": query.t,
            "sentence": None if query.sentence is None else sentence_json(query, query.sentence),
            "cues": [cue.to_json(catalog) for cue in found.cues_at(query.t)],
            "questions": worth_asking(query, app.pool),
        }

    def ask(
        self,
        video: str,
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
            previous: the name of the last answer, which lets "is there a shortcut for that?" be understood.
            box: what the viewer points at, in the video's pixels; a point has a width and height of 0.
            top: how many candidates to return.
            platform: whose keys to show: mac, windows or linux. By default, this machine's.
        """
        platform = platform or own_platform()
        _check(question, top, platform)
        found, app, corrections = self._current(video)
        query = replace(_query(question.strip(), found, t, sentence), previous=previous, box=box)
        catalog, concepts = app.pool.catalog, app.pool.concepts
        ranking = _corrected(app.ranker(query), query, corrections, catalog.positions)
        best = np.argsort(-ranking.scores, kind="stable")[:top]
        answer = None if ranking.refuses else concepts[best[0]]
        return {
            "answer": answer and card(answer, catalog, platform),
            "confidence": round(math.exp(ranking.scores[best[0]]) if answer else ranking.no_answer, 4),
            "candidates": [brief(concepts[at], platform) | {"score": math.exp(ranking.scores[at])} for at in best],
            "evidence": answer and explain(query, answer.name, app.pool),
            "nearest_sentences": [] if answer else nearest_sentences(query),
            "video": found.id,
            "t": query.t,
            "question": query.text,
        }

    def _current(self, video_id: str) -> tuple[Video, _App, list[list[Any]]]:
        """One round trip, which also tells whether what is in memory still holds."""
        rows = self._graph.read("moment", id=video_id)
        if not rows:
            raise unknown_video(self._graph, video_id)
        row, home = rows[0], self._graph.settings.home
        with self._loading:
            video = self._videos.pop(video_id, None)
            if video is None or video.revision != row["revision"]:
                video = load_video(self._graph, video_id, vectors=True)
            self._videos[video_id] = video
            if len(self._videos) > CACHED_VIDEOS:
                self._videos.popitem(last=False)
            app, path = self._apps.get(video.app), model_path(home, video.app, self._model)
            stamp = (path, path.stat().st_mtime_ns)
            if app and app.pool.catalog.revision == row["app_revision"]:
                pool = app.pool
            else:
                kept = kept_pool(video.app, row["app_revision"], home)
                pool = kept or prepare_pool(load_catalog(self._graph, video.app), home)
            if app is None or app.pool is not pool or app.model_stamp != stamp:
                app = self._apps[video.app] = _App(pool, load_ranker(path, pool), stamp)
        return video, app, row["corrections"]


def _check(question: str, top: int, platform: str) -> None:
    if not question.strip():
        raise CuegraphError("The question is empty. Ask something, such as 'What is this dialog?'")
    if len(question) > MAX_QUESTION_LENGTH:
        raise CuegraphError(f"The question has {len(question):,} characters. The limit is {MAX_QUESTION_LENGTH:,}.")
    if top < 1:
        raise CuegraphError(f"top is {top}. Ask for at least 1 candidate.")
    if platform not in PLATFORMS:
        raise CuegraphError(f"{platform!r} is not a platform. Choose one of: {', '.join(PLATFORMS)}.")


def _query(text: str, video: Video, t: Time, sentence: int | None) -> Query:
    if (t is None) == (sentence is None):
        raise CuegraphError("Give the moment in one way: as a time (t) or as a sentence number.")
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    if sentence is not None:
        return Query(text, video, video.time_of(sentence), sentence)
    seconds = parse_time(t)
    return Query(text, video, seconds, video.sentence_at(seconds))


def _corrected(ranking: Ranking, query: Query, corrections: list[list[Any]], positions: dict[str, int]) -> Ranking:
    """A correction holds for the same words at the same moment: in the same sentence or, with no speech, within 2 s."""
    for t, text, answer in corrections:
        near = abs(t - query.t) <= 2 if query.sentence is None else query.video.sentence_at(t) == query.sentence
        if near and query.box is None and words(text) == words(query.text):
            scores = ranking.scores - 20
            if answer in positions:
                scores[positions[answer]] = 0
            return Ranking(scores, float(answer not in positions))
    return ranking
