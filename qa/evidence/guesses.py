"""Guesses from a question's wording, as evidence about each concept.

Every model guesses the kind of answer. One trained on an app's labelled questions also has a memory of them,
a network that guesses the kind, the caption ("OK Button", in any dialog), the host (that dialog) and the concept.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qa.arrays import Floats, Indices
from qa.evidence.features import CandidateFeatures
from qa.index.concepts import KINDS, ConceptIndex

KIND_CLASSES = (*KINDS, "no answer")
MEMORY_GUESSES = ("kind", "caption", "host", "name")
# In how many training videos a concept was an answer, and in how many it scored well without being one.
RECORD_COLUMNS = ("answer", "decoy")
RECORD_DIVISOR = 2  # brings the logarithms of those counts to the range of the other features
NEGLIGIBLE_PROBABILITY = 2e-4  # the logarithmic scale flattens out below this
CAPTION_LIFT, HOST_LIFT, NAME_LIFT = 1.2, 0.8, 1.5  # the most that each of the memory's guesses adds to a rough score


@dataclass(frozen=True)
class Memory:
    """The captions, hosts and names that an app's memory can guess. Each set also has a last class for any other."""

    captions: Sequence[str] = ()
    hosts: Sequence[str] = ()
    names: Sequence[str] = ()

    @classmethod
    def of(cls, concept_index: ConceptIndex, answers: Collection[int]) -> "Memory":
        return cls(*(sorted({keys[answer] for answer in answers}) for keys in _keys(concept_index)))

    @property
    def class_counts(self) -> list[int]:
        return [len(KIND_CLASSES), len(self.captions) + 1, len(self.hosts) + 1, len(self.names) + 1]

    def classes(self, concept_index: ConceptIndex) -> Indices:
        """[MEMORY_GUESSES, concepts]: where each concept's classes are in the memory's output, or -1."""
        rows, starts = [concept_index.kinds.tolist()], accumulate(self.class_counts)
        for known, keys, start in zip(
            (self.captions, self.hosts, self.names), _keys(concept_index), starts, strict=False
        ):
            places = {key: place for place, key in enumerate(known, start)}
            rows.append([places.get(key, -1) for key in keys])
        return np.array(rows, np.int64)


def hint(remembered: Floats | None, classes: Indices) -> Floats | None:
    """What the memory adds to each concept's rough score, or None for a model with no memory."""
    if remembered is None:
        return None
    _, by_caption, by_host, by_name = np.append(_log_scaled(remembered), np.float32(0))[classes]
    lift: Floats = CAPTION_LIFT * by_caption + HOST_LIFT * by_host + NAME_LIFT * by_name
    return lift


def with_guesses(
    collected: CandidateFeatures,
    concept_index: ConceptIndex,
    guessed: Floats,
    remembered: Floats | None,
    classes: Indices,
    record: Floats | None = None,
) -> CandidateFeatures:
    """Add the groups that come from the guessing networks.

    Args:
        guessed: the probability of each of KIND_CLASSES.
        remembered: the probability of each of the memory's classes, if the model has a memory.
        classes: from `Memory.classes`.
        record: [concepts, RECORD_COLUMNS], from `track_record`. Zeros if not given.
    """
    candidates = collected.candidates
    by_type = guessed[:-1] @ concept_index.type_of_kind
    chances = np.zeros((len(candidates), len(MEMORY_GUESSES)), np.float32)
    remembered_kinds = np.zeros(len(KIND_CLASSES), np.float32)
    if remembered is not None:
        chances = np.append(remembered, np.float32(0))[classes[:, candidates].T]
        remembered_kinds = remembered[: len(KIND_CLASSES)]
    no_record = np.zeros((len(candidates), len(RECORD_COLUMNS)), np.float32)
    features = {
        "guessed_kind": _log_scaled(guessed)[concept_index.kinds[candidates]],
        "guessed_type": _log_scaled(by_type)[concept_index.types[candidates]],
        "remembered_log": _log_scaled(chances),
        "remembered": chances,
        "track_record": no_record if record is None else record[candidates],
    }
    facts: dict[str, ArrayLike] = {
        "guessed_kinds": np.sqrt(guessed),
        "remembered_kinds": np.sqrt(remembered_kinds),
        "has_memory": remembered is not None,
    }
    return replace(collected, features=collected.features | features, facts=collected.facts | facts)


def track_record(counts: NDArray[np.int64]) -> Floats:
    """Counts of videos, [..., RECORD_COLUMNS], as features."""
    return np.asarray(np.log1p(counts) / RECORD_DIVISOR, np.float32)


def _keys(concept_index: ConceptIndex) -> list[list[str]]:
    """Each concept's caption, host and name, as three lists."""
    hosts = [
        each.belongs_to[0] if each.type == "option" and each.belongs_to else each.name
        for each in concept_index.concepts
    ]
    return [concept_index.captions, hosts, list(concept_index.catalog.positions)]


def _log_scaled(probabilities: Floats) -> Floats:
    """Probabilities on a logarithmic scale that still runs from 0 to 1."""
    scaled: Floats = np.log1p(probabilities / NEGLIGIBLE_PROBABILITY) / np.float32(np.log1p(1 / NEGLIGIBLE_PROBABILITY))
    return scaled
