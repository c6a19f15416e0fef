"""What the narration says about each concept, around one sentence."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kg.text_encoder import DIMENSIONS, text_encoder
from kg.words import Terms, terms
from qa.evidence.lexicon import Channel
from qa.evidence.pool import Pool
from qa.query import Floats, dot
from tutorials.video import Video

PAST, FUTURE = 24, 8
NEAR = 4
TRACKED = ("dialog", "tool", "panel")
CLOSING_TERMS = frozenset(terms("ok cancel close commit"))
STRENGTH = np.zeros(len(Channel), np.float32)
STRENGTH[[Channel.COVER, Channel.PHRASE, Channel.FULL]] = 0.3, 0.45, 0.25


def strength(match: Floats) -> Floats:
    """How surely a text names each concept, from 0 to 1."""
    return dot(STRENGTH, match)


@dataclass(frozen=True)
class Heard:
    """One sentence. Arrays have the concepts on their last axis."""

    text: Terms
    vector: Floats
    match: Floats
    named: Floats  # how surely each concept is named
    in_use: Floats  # the same, counting its opener, its shortcut and its options


@dataclass(frozen=True)
class Narration:
    near: list[Heard]  # from NEAR sentences before to NEAR after
    rows: dict[str, Floats]


class Listener:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._sentence = lru_cache(maxsize=max(100, 2_000_000 // len(pool.concepts)))(self._hear)
        self._title = lru_cache(maxsize=64)(lambda text: self._hear(text, text_encoder().encode_one(text).tobytes()))
        self._silence = self._hear("", bytes(4 * DIMENSIONS))

    def around(self, video: Video, sentence: int | None) -> Narration:
        def heard(offset: int) -> Heard:
            index = (sentence or 0) + offset
            if video.vectors is None or not 0 <= index < len(video.sentences):
                return self._silence
            return self._sentence(video.sentences[index].text, video.vectors[index].tobytes())

        window = [heard(offset) for offset in range(-PAST, FUTURE + 1)]
        named, in_use = np.stack([each.named for each in window]), np.stack([each.in_use for each in window])
        meaning = np.stack([each.match[Channel.MEANING] for each in window])
        distance = np.abs(np.arange(-PAST, FUTURE + 1, dtype=np.float32))[:, None]
        title = self._title(f"{video.title}. {video.description}")
        rows = {
            "now": named[PAST],
            "before": (named * 0.75**distance)[:PAST].max(axis=0),
            "after": (named * 0.7**distance)[PAST + 1 :].max(axis=0),
            "earlier": (in_use * 0.95**distance)[: PAST + 1].max(axis=0),
            "later": (in_use * 0.85**distance)[PAST:].max(axis=0),
            "often": np.tanh((in_use**2 * 0.9**distance).sum(axis=0)),
            "topic": (meaning * 0.75**distance).sum(axis=0) / 5,
            "tracked": self._track(window[: PAST + 1]),
            "title": title.in_use,
            "title_meaning": title.match[Channel.MEANING],
        }
        return Narration(window[PAST - NEAR : PAST + NEAR + 1], rows)

    def _hear(self, text: str, vector_bytes: bytes) -> Heard:
        pool, words, vector = self._pool, terms(text), np.frombuffer(vector_bytes, np.float32)
        match = pool.match(words, vector)
        named = strength(match)
        # "Filter menu, Blur, Gaussian Blur" names a menu item as surely as "Crop tool" names a tool.
        with_owner = named * (0.8 + 0.6 * pool.from_owner(named))
        triggers = np.maximum(with_owner, 0.8 * pool.from_keys(named))
        parts = np.tanh(pool.from_parts(named**2 * pool.distinctness, np.add))
        return Heard(words, vector, match, named, np.maximum(triggers, pool.from_opener(triggers)) + 0.35 * parts)

    def _track(self, past: list[Heard]) -> Floats:
        """Which dialog, tool and panel are in use: a newly named one pushes out the last, and OK closes a dialog."""
        state = np.zeros(len(self._pool.concepts), np.float32)
        for kind in TRACKED:
            members = self._pool.of_type[kind]
            belief = np.zeros(len(members), np.float32)
            closing = False
            for sentence in (each for each in past if each.text and len(members)):
                evidence = np.minimum(sentence.in_use[members], 1.1) ** 3
                belief = belief * (0.3 if closing else 0.97) * (1 - 0.55 * evidence.max()) + evidence
                closing = kind == "dialog" and not CLOSING_TERMS.isdisjoint(sentence.text)
            state[members] = belief / (belief.max(initial=0) + 0.25)
        return state
