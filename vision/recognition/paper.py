"""The paper's recognition (its section 5.2): one-shot matching of words, and a classifier of tool icons."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.concepts import Catalog
from kg.text.fasttext import WordVectors
from vision.appearance import run_resnet
from vision.cues import SURE, Cue, Sighting
from vision.networks import open_network
from vision.recognition import Reading
from vision.recognition.examples import Examples
from vision.recognition.intervals import smooth

# Algorithm 1 divides by the distance, which is zero for a word that both have. Here no distance is less than this
# share of the vectors' mean length, so an exact match is worth about a hundred unrelated words, and matches add up.
LEAST_DISTANCE = 0.01


def similarity(
    seen: NDArray[np.float32], frequencies: Sequence[int], example: NDArray[np.float32], floor: float
) -> float:
    """Algorithm 1: the sum, over the distinct words seen, of frequency over distance to the example's nearest word."""
    if not (len(seen) and len(example)):
        return 0.0
    distances = np.linalg.norm(seen[:, None] - example[None], axis=2)  # seen x example
    return float(np.sum(np.asarray(frequencies) / np.maximum(distances.min(axis=1), floor)))


def _tokens(texts: Iterable[str]) -> list[str]:
    return re.findall(r"\w+", " ".join(texts).lower())


class PaperRecogniser:
    """Names each sighting after its nearest example, however far. It skips menus and concepts with no image."""

    def __init__(self, catalog: Catalog, images: Mapping[str, Sequence[bytes]], weights: Path | None = None) -> None:
        self._catalog, self._weights = catalog, weights
        examples = Examples(catalog, images, weights)
        bags = [
            (kind, name, _tokens(word.text for word in example.words))
            for kind in ("dialog", "panel")
            for name in examples.names(kind)
            for example in examples.read(name)
        ]
        self._bags: list[tuple[str, str, NDArray[np.float32]]] = []
        if any(words for _, _, words in bags):
            sentences = [_tokens([concept.label, *concept.aliases, concept.description]) for concept in catalog]
            self._vectors = WordVectors.train(sentences + [words for _, _, words in bags])
            self._bags = [(kind, name, self._vectors(sorted(set(words)))) for kind, name, words in bags]
            lengths = np.linalg.norm(np.vstack([bag for _, _, bag in self._bags]), axis=1)
            self._floor = LEAST_DISTANCE * float(lengths.mean())
        self._knows_tools = bool(examples.names("tool"))

    def read(self, sightings: Iterable[Sighting]) -> Reading:
        return Reading(self.name(sightings), [], [])

    def name(self, sightings: Iterable[Sighting]) -> list[Cue]:
        return smooth(
            Cue(
                each.kind,
                self._name(each),
                each.begin,
                each.end,
                each.box,
                each.confidence,
                each.title,
                words=each.words,
            )
            for each in sightings
            if each.kind == "tool" or (each.kind in ("dialog", "panel") and each.confidence >= SURE)
        )

    def _name(self, sighting: Sighting) -> str | None:
        if sighting.kind == "tool":
            scores = run_resnet("tools", [sighting.appearance], self._weights)[0]
            name = open_network("tools", self._weights)[1][int(scores.argmax())]
            return name if self._knows_tools and name in self._catalog else None
        counts = Counter(_tokens(word.text for word in sighting.words))
        if not (counts and self._bags):
            return None
        seen, frequencies = self._vectors(list(counts)), list(counts.values())
        rivals = (
            (similarity(seen, frequencies, bag, self._floor), name)
            for kind, name, bag in self._bags
            if kind == sighting.kind
        )
        return max(rivals, default=(0, None))[1]
