"""A tutorial as plain data."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.concepts import Catalog
from kg.errors import BadInputError
from kg.text.encoder import Vectors
from tutorials.surfaces import unpack_surfaces
from tutorials.times import format_time
from vision.boxes import Box
from vision.cues import Cue
from vision.spans import Spans
from vision.steps.step import Step

SILENT_MOMENT = 2  # seconds, in a video with no speech


@dataclass(frozen=True)
class Sentence:
    begin: float
    end: float
    text: str

    def to_json(self) -> dict[str, Any]:
        return {"begin": self.begin, "end": self.end, "text": self.text}


@dataclass(frozen=True)
class Question:
    """A labelled question. `answer` is None if the knowledge base has none; `follows` is the question asked before."""

    video: str
    t: float
    sentence: int | None
    text: str
    answer: str | None
    split: str = "train"
    follows: str = ""
    previous: str | None = None  # the answer that a corrected question came after
    box: Box | None = None  # what a corrected question pointed at
    file: str = ""  # the path that it was imported from


@dataclass(frozen=True)
class Video:
    id: str
    app: str
    title: str
    duration: float
    sentences: tuple[Sentence, ...] = ()
    cues: tuple[Cue, ...] = ()
    description: str = ""
    source: str = ""
    width: int = 0
    height: int = 0
    steps: tuple[Step, ...] = ()
    packed_surfaces: bytes = field(default=b"", compare=False, repr=False)
    revision: str = field(default="", compare=False)
    vectors: Vectors | None = field(default=None, compare=False, repr=False)

    def sentence_at(self, t: float) -> int | None:
        """The sentence being spoken or, in a pause, the last one heard. Before the first, the first."""
        if t > self.duration:
            raise BadInputError(
                f"{format_time(t)} ({t:g} s) is past the end of video {self.id!r}, "
                f"which is {format_time(self.duration)} ({self.duration:g} s) long."
            )
        return max(bisect_right(self.sentences, t, key=lambda each: each.begin) - 1, 0) if self.sentences else None

    def same_moment(self, stored: float, t: float) -> bool:
        """Whether what was noted at `stored` holds at `t`. The video may have been replaced by a shorter one since."""
        if not self.sentences:
            return abs(stored - t) <= SILENT_MOMENT
        return stored <= self.duration and self.sentence_at(stored) == self.sentence_at(t)

    def time_of(self, sentence: int) -> float:
        """The middle of a sentence, counted from 0."""
        if not 0 <= sentence < len(self.sentences):
            held = f"sentences 0 to {len(self.sentences) - 1}" if self.sentences else "no sentences"
            raise BadInputError(f"There is no sentence {sentence}: video {self.id!r} has {held}.")
        return round((self.sentences[sentence].begin + self.sentences[sentence].end) / 2, 3)

    def cues_at(self, t: float) -> list[Cue]:
        """At the very end, what was on screen last still counts."""
        return [cue for cue in self.cues_between(t - 0.5, t) if t < cue.end or cue.end + 0.5 >= self.duration]

    def cues_between(self, begin: float, end: float) -> list[Cue]:
        """Those on screen at any time from `begin` to `end`, both included."""
        return self._spans.touching(begin, end)

    def last_shown(self, t: float) -> dict[str | None, float]:
        """For each concept that has appeared by `t`, when its latest appearance ends."""
        begun, (names, numbers) = self._spans.begins <= t, self._cue_names
        latest = np.full(len(names), -1.0)
        np.maximum.at(latest, numbers[begun], self._spans.ends[begun])
        return {name: end for name, end in zip(names, latest.tolist(), strict=True) if end >= 0}

    def surfaces_at(self, t: float) -> list[Cue]:
        """The windows and bars on screen, as they look then, with their words and controls."""
        return [cue for cue in self.surfaces.touching(t - 0.5, t) if t < cue.end or cue.end + 0.5 >= self.duration]

    @cached_property
    def surfaces(self) -> Spans[Cue]:
        return Spans(unpack_surfaces(self.packed_surfaces))

    @cached_property
    def _spans(self) -> Spans[Cue]:
        return Spans(self.cues)

    @cached_property
    def _cue_names(self) -> tuple[list[str | None], NDArray[np.int64]]:
        number: dict[str | None, int] = {}
        numbers = np.array([number.setdefault(cue.name, len(number)) for cue in self.cues], np.int64)
        return list(number), numbers

    def restricted_to(self, catalog: Catalog) -> "Video":
        """Without the cues of concepts that the catalog leaves out, such as hidden ones."""
        cues = tuple(cue for cue in self.cues if cue.name is None or cue.name in catalog)
        return self if len(cues) == len(self.cues) else replace(self, cues=cues)

    def summary(self) -> dict[str, Any]:
        return {"id": self.id, "app": self.app, "title": self.title, "duration": self.duration}

    def to_json(self, catalog: Catalog) -> dict[str, Any]:
        return self.summary() | {
            "source": self.source,
            "sentences": [sentence.to_json() for sentence in self.sentences],
            "cues": [cue.to_json(catalog) for cue in self.restricted_to(catalog).cues],
        }
