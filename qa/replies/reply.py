"""One possible answer, and the situation that it is sought in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import shorten
from typing import Any

from kg.concepts import Catalog
from kg.text.encoder import text_encoder
from kg.text.english import FILLER_WORDS
from kg.text.terms import terms
from qa.query import Query
from vision.cues import Cue
from vision.steps.step import Step

MAX_TEXT_LENGTH, MAX_LIST_LENGTH = 400, 1500
GRACE_SECONDS = 0.3  # a viewer pauses a moment before a step is seen to end
# Words that say what kind of question it is, and nothing of what it is about.
ASKING_WORDS = frozenset(
    terms(
        f"{FILLER_WORDS} he she they his her him their what whats which when where why how did does do just there here "
        "this that these those it its one thing mean me my mine i u use get go make put actual"
    )
)


@dataclass(frozen=True)
class Reply:
    kind: str  # concept, step, steps, moment or passage
    text: str
    support: float  # the probability that it is right, if this kind of reply is what is wanted
    concept: str | None = None
    stretch: tuple[float, float] | None = None
    steps: tuple[Step, ...] = ()
    source: dict[str, Any] = field(default_factory=dict)  # of a quotation


@dataclass(frozen=True)
class Situation:
    query: Query
    catalog: Catalog
    platform: str

    @cached_property
    def dialog(self) -> Cue | None:
        """The one in front."""
        shown = (cue for cue in self.query.video.cues_at(self.query.t) if cue.type == "dialog")
        return max(shown, key=lambda cue: (cue.level, cue.begin), default=None)

    @cached_property
    def past(self) -> list[Step]:
        return [step for step in self.query.video.steps if step.begin <= self.query.t + GRACE_SECONDS]

    @cached_property
    def subject_terms(self) -> frozenset[str]:
        return frozenset(terms(self.query.text)) - ASKING_WORDS

    def title(self, cue: Cue) -> str:
        known = cue.name and cue.name in self.catalog and self.catalog[cue.name]
        return known.caption.removesuffix(f" {cue.type.title()}") if known else cue.title

    def overlap(self, text: str) -> float:
        """The share of the question's telling words that a text has."""
        return len(self.subject_terms.intersection(terms(text))) / max(1, len(self.subject_terms))

    def likeness(self, text: str) -> float:
        encoder = text_encoder()
        return float(encoder.encode_one(self.query.text) @ encoder.encode_one(text))


def chance(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def within_length(sentences: Iterable[str], most: int = MAX_TEXT_LENGTH) -> str:
    """The first, cut if need be, and as many of the others as fit whole."""
    text = ""
    for sentence in dict.fromkeys(filter(None, sentences)):
        if not text:
            text = shorten(sentence, most, placeholder="…")
        elif len(text) + 1 + len(sentence) <= most:
            text = f"{text} {sentence}"
    return text
