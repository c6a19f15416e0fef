"""What the narration says about each concept, around one sentence."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kg.text.encoder import DIMENSIONS, text_encoder
from kg.text.terms import terms
from qa.arrays import Floats, dot
from qa.index.concepts import ConceptIndex, SentenceMatch
from qa.index.lexicon import Channel
from tutorials.video import Video

ROWS = ("now", "before", "after", "earlier", "later", "often", "topic", "tracked", "title", "title_meaning")
PAST, FUTURE = 24, 8  # sentences that are read before and after the current one
NEAR = 4  # sentences each way that a question may be about
# What is left of a sentence's weight in each row, for each sentence of distance.
DECAY = {"before": 0.75, "after": 0.7, "earlier": 0.95, "later": 0.85, "often": 0.9, "topic": 0.75}
TOPIC_DIVISOR = 5  # brings the sum over the window to the range of the other rows
MAX_MENTION = 1.1  # the cap on one sentence's evidence that something is in use, before it is cubed
# The share of the belief that something is in use that outlasts a sentence; for a dialog, less once it is closed.
KEPT_EACH_SENTENCE, KEPT_AFTER_CLOSING = 0.97, 0.3
DISPLACED_SHARE = 0.55  # of that belief, lost when another of the same type is surely named
BELIEF_SMOOTHING = 0.25  # added to the best belief before dividing by it, so that a faint one stays faint
TRACKED = ("dialog", "tool", "panel")
CLOSING_TERMS = frozenset(terms("ok cancel close commit"))
SILENCE = np.zeros(DIMENSIONS, np.float32)


@dataclass(frozen=True)
class Narration:
    near: list[SentenceMatch]  # from NEAR sentences before to NEAR after
    rows: dict[str, Floats]


def sentence_match(video: Video, index: int, concept_index: ConceptIndex) -> SentenceMatch:
    """What a sentence says about each concept. An index outside the transcript counts as an empty sentence."""
    if video.vectors is None or not 0 <= index < len(video.sentences):
        return concept_index.match_sentence("", SILENCE)
    return concept_index.match_sentence(video.sentences[index].text, video.vectors[index])


def narration_around(video: Video, sentence: int | None, concept_index: ConceptIndex) -> Narration:
    window = [sentence_match(video, (sentence or 0) + offset, concept_index) for offset in range(-PAST, FUTURE + 1)]
    named, in_use = np.array([each.named for each in window]), np.array([each.in_use for each in window])
    meaning = np.array([each.match[Channel.MEANING] for each in window])
    heading = f"{video.title}. {video.description}"
    title = concept_index.match_sentence(heading, text_encoder().encode_one(heading))

    def faded(values: Floats, decay: float, part: slice) -> Floats:
        strongest: Floats = (values[part] * _fading(decay)[part, None]).max(axis=0)
        return strongest

    rows = {
        "now": window[PAST].named,
        "before": faded(named, DECAY["before"], slice(PAST)),
        "after": faded(named, DECAY["after"], slice(PAST + 1, None)),
        "earlier": faded(in_use, DECAY["earlier"], slice(PAST + 1)),
        "later": faded(in_use, DECAY["later"], slice(PAST, None)),
        "often": np.tanh(dot(_fading(DECAY["often"]), np.square(in_use))),
        "topic": dot(_fading(DECAY["topic"]), meaning) / TOPIC_DIVISOR,
        "tracked": _track(window[: PAST + 1], in_use, concept_index),
        "title": title.in_use,
        "title_meaning": title.match[Channel.MEANING],
    }
    return Narration(window[PAST - NEAR : PAST + NEAR + 1], rows)


@cache
def _fading(decay: float) -> Floats:
    """The weight of each sentence in the window."""
    return np.asarray(decay ** np.abs(np.arange(-PAST, FUTURE + 1)), np.float32)


def _track(past: list[SentenceMatch], in_use: Floats, concept_index: ConceptIndex) -> Floats:
    """Which dialog, tool and panel are in use: a newly named one pushes out the last, and OK closes a dialog."""
    state = np.zeros(len(concept_index.concepts), np.float32)
    spoken = [index for index, each in enumerate(past) if each.text]
    closed = np.array([not CLOSING_TERMS.isdisjoint(past[index].text) for index in spoken[:-1]], bool)
    for kind in TRACKED if spoken else ():
        members = concept_index.of_type[kind]
        mentions = np.minimum(in_use.take(members, axis=1)[spoken], MAX_MENTION)
        mentions *= mentions * mentions
        # What each later sentence leaves of the belief so far.
        lasting = np.where(closed & (kind == "dialog"), KEPT_AFTER_CLOSING, KEPT_EACH_SENTENCE)
        kept = lasting * (1 - DISPLACED_SHARE * mentions[1:].max(axis=1, initial=0))
        belief = dot(np.append(np.cumprod(kept[::-1])[::-1], 1).astype(np.float32), mentions)
        state[members] = belief / (belief.max(initial=0) + BELIEF_SMOOTHING)
    return state
