"""Guesses from a question's wording, as evidence about each concept.

Every model guesses the kind of answer. One trained on an app's labelled questions also has a memory of them,
which guesses the kind, the caption ("OK Button", in whichever dialog), the host (that dialog) and the very concept.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from qa.arrays import Floats, Indices
from qa.evidence.features import CandidateFeatures
from qa.index.concepts import KINDS, ConceptIndex

KIND_CLASSES = len(KINDS) + 1  # the last is "no answer"
RECORD_WIDTH = 2
FLOOR = 2e-4


@dataclass(frozen=True)
class Memory:
    """The classes of an app's memory. Each set ends with one more class, for everything else."""

    captions: Sequence[str] = ()
    hosts: Sequence[str] = ()
    names: Sequence[str] = ()

    @classmethod
    def of(cls, concept_index: ConceptIndex, answers: Collection[int]) -> "Memory":
        return cls(*(sorted({keys[answer] for answer in answers}) for keys in _keys(concept_index)))

    @property
    def class_counts(self) -> list[int]:
        return [KIND_CLASSES, len(self.captions) + 1, len(self.hosts) + 1, len(self.names) + 1]

    def classes(self, concept_index: ConceptIndex) -> Indices:
        """[4, concepts]: each concept's places in the guesser's output, or -1."""
        rows, starts = [concept_index.kinds.tolist()], accumulate(self.class_counts)
        for known, keys, start in zip(
            (self.captions, self.hosts, self.names), _keys(concept_index), starts, strict=False
        ):
            places = {key: place for place, key in enumerate(known, start)}
            rows.append([places.get(key, -1) for key in keys])
        return np.array(rows, np.int64)


def hint(remembered: Floats | None, classes: Indices) -> Floats | None:
    """How far the memory lifts each concept towards the shortlist."""
    if remembered is None:
        return None
    _, by_caption, by_host, by_name = np.append(_squashed(remembered), np.float32(0))[classes]
    lift: Floats = 1.2 * by_caption + 0.8 * by_host + 1.5 * by_name
    return lift


def with_guesses(
    evidence: CandidateFeatures,
    concept_index: ConceptIndex,
    guessed: Floats,
    remembered: Floats | None,
    classes: Indices,
) -> tuple[Floats, Floats]:
    """The scorer's features and facts. `guessed` and `remembered` are probabilities; a model may have no memory.

    The last RECORD_WIDTH features are left at 0, for each candidate's track record.
    """
    kinds = concept_index.kinds[evidence.candidates]
    by_type = guessed[:-1] @ concept_index.type_of_kind
    columns = np.zeros((len(kinds), 10 + RECORD_WIDTH), np.float32)
    columns[:, 0] = _squashed(guessed)[kinds]
    columns[:, 1] = _squashed(by_type)[concept_index.types[evidence.candidates]]
    remembered_kinds = np.zeros(KIND_CLASSES, np.float32)
    if remembered is not None:
        chances = np.append(remembered, np.float32(0))[classes[:, evidence.candidates].T]
        columns[:, 2:-RECORD_WIDTH] = np.hstack([_squashed(chances), chances])
        remembered_kinds = remembered[:KIND_CLASSES]
    facts = np.concatenate([evidence.facts, np.sqrt(guessed), np.sqrt(remembered_kinds), [remembered is not None]])
    return np.hstack([evidence.features, columns]), facts.astype(np.float32)


def track_record(counts: NDArray[np.int64]) -> Floats:
    """From [..., RECORD_WIDTH]: in how many training videos a concept was an answer, and in how many only a decoy."""
    return np.asarray(np.log1p(counts) / 2, np.float32)


def _keys(concept_index: ConceptIndex) -> list[list[str]]:
    hosts = [
        each.belongs_to[0] if each.type == "option" and each.belongs_to else each.name
        for each in concept_index.concepts
    ]
    return [concept_index.captions, hosts, list(concept_index.catalog.positions)]


def _squashed(probabilities: Floats) -> Floats:
    """A logarithm that runs from 0, for no chance, to 1."""
    squashed: Floats = np.log1p(probabilities / FLOOR) / np.float32(np.log1p(1 / FLOOR))
    return squashed
