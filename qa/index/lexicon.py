"""How well a text's words match each concept's."""

import math
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise

import numpy as np

from kg.concepts import Catalog, Concept
from kg.text.english import FILLER_WORDS
from kg.text.phrases import Form, PhraseIndex
from kg.text.terms import Terms, terms
from qa.arrays import Floats, Indices, dot
from qa.models.files import ModelFile

# Common in speech, whatever the app, so worth little even where a pack seldom uses them.
FILLER = frozenset(terms(FILLER_WORDS))
FILLER_WEIGHT, NUMBER_WEIGHT = 0.03, 0.2  # other terms weigh up to 1, the more the rarer they are in the pack
RARITY_SMOOTHING = 20  # concepts added to the pack's count, so that a tiny pack's terms still have weight
PHRASE_SMOOTHING = 0.1  # added to a phrase's weight, so that one made of common words is never fully covered
MIN_COVER = 0.15  # a smaller share of a phrase counts as none
OVERLAP_SCALE = 2  # the shared weight at which OVERLAP reaches tanh(1)
MAX_TRIGGERED = 2  # commands whose descriptions are added to their shortcut's


class Channel(IntEnum):
    """The ways in which a text can match a concept. Each is a row of the array that `match` returns."""

    COVER = 0  # the largest share of one of the concept's phrases that the text holds, in any order
    PHRASE = 1  # a phrase of the concept stands in the text, and not inside a longer one; more for rare words
    FULL = 2  # that phrase is the full name: "crop tool", not "crop"
    OVERLAP = 3  # the weight of the words shared with its names and description
    PLACE = 4  # how late in the text the phrase stands
    MEANING = 5  # the cosine of the embeddings, above the average concept's


STRENGTH = np.array([0.3, 0.45, 0.25], np.float32)  # of COVER, PHRASE and FULL


def strength(match: Floats) -> Floats:
    """How surely a text names each concept, from 0 to 1."""
    return dot(STRENGTH, match[: len(STRENGTH)])


def purpose(concept: Concept, catalog: Catalog) -> str:
    """A concept's description. Keys are also described by what they trigger."""
    triggered = catalog.incoming(concept.name, "shortcut")[:MAX_TRIGGERED]
    uses = (f"{each.caption}. {each.description}" for each in triggered if each.description != concept.description)
    return " ".join([concept.description, *uses])


def compile_lexicon(catalog: Catalog) -> ModelFile:
    """Compute the slow parts of a Lexicon, as data that can be saved."""
    named = PhraseIndex.of(catalog).concepts
    documents = [set(terms(f"{concept.caption} {purpose(concept, catalog)}")) for concept in catalog]
    for phrase, concepts in named.items():
        for concept, _ in concepts:
            documents[concept].update(phrase)
    counts = Counter(term for document in documents for term in sorted(document))
    # Scaled to 0..1, so that packs of any size give the same range.
    size = len(catalog) + RARITY_SMOOTHING
    weight = {term: math.log(size / count) / math.log(size) for term, count in counts.items()}
    # A number in speech is nearly always a value, not the key or the menu item of that name.
    weight |= {term: NUMBER_WEIGHT for term in weight if term.isdecimal()}
    weight |= dict.fromkeys(FILLER & set(weight), FILLER_WEIGHT)
    number = {term: at for at, term in enumerate(weight)}

    def postings(rows: Iterable[Iterable[str]]) -> Indices:
        return (
            np.array(sorted({(number[term], at) for at, row in enumerate(rows) for term in row}), np.int64)
            .reshape(-1, 2)
            .T
        )

    pairs = [(row, *concept) for row, concepts in enumerate(named.values()) for concept in concepts]
    arrays = {
        "in_documents": postings(documents),
        "in_phrases": postings(named),
        "pairs": np.array(pairs, np.int64).reshape(-1, 3).T,
    }
    return ModelFile({"weight": weight, "phrases": list(named)}, arrays)


class Postings:
    """For each term, the rows that hold it. `pairs` is [2, N]: term numbers in order, and their rows."""

    def __init__(self, pairs: Indices, size: int, weight: dict[str, float]) -> None:
        bounds = np.searchsorted(pairs[0], np.arange(len(weight) + 1)).tolist()
        self._spans = dict(zip(weight, pairwise(bounds), strict=True))
        self._rows, self._size, self._weight = pairs[1], size, weight
        self.totals = np.bincount(pairs[1], np.array(list(weight.values()))[pairs[0]], size).astype(np.float32)

    def shared_weight(self, text: Terms) -> Floats:
        total = np.zeros(self._size, np.float32)
        for term in dict.fromkeys(text):
            if span := self._spans.get(term):
                total[self._rows[span[0] : span[1]]] += self._weight[term]
        return total


class Lexicon:
    def __init__(self, compiled: ModelFile, size: int) -> None:
        self.size = size
        self.weight: dict[str, float] = compiled.details["weight"]
        phrases = [tuple(phrase) for phrase in compiled.details["phrases"]]
        named: dict[Terms, list[tuple[int, Form]]] = {phrase: [] for phrase in phrases}
        for row, concept, form in zip(*compiled.arrays["pairs"].tolist(), strict=True):
            named[phrases[row]].append((concept, form))
        self.index = PhraseIndex(named)
        self._documents = Postings(compiled.arrays["in_documents"], size, self.weight)
        self._phrases = Postings(compiled.arrays["in_phrases"], len(phrases), self.weight)
        self._pair_phrases, self._pair_concepts, _ = compiled.arrays["pairs"]
        self._named: dict[Terms, tuple[Indices, Indices]] = {}

    def match(self, text: Terms) -> Floats:
        """[Channel, concepts], with MEANING left at 0."""
        found = np.zeros((len(Channel), self.size), np.float32)
        shares = (self._phrases.shared_weight(text) / (self._phrases.totals + PHRASE_SMOOTHING))[self._pair_phrases]
        touched = np.flatnonzero(shares > MIN_COVER)
        np.maximum.at(found[Channel.COVER], self._pair_concepts[touched], shares[touched])
        found[Channel.OVERLAP] = np.tanh(self._documents.shared_weight(text) / OVERLAP_SCALE)
        for start, end in self.index.longest_spans(text):
            concepts, in_full = self.concepts_named(text[start:end])
            rarity = math.tanh(sum(self.weight[term] for term in text[start:end]))
            found[Channel.PHRASE, concepts] = np.maximum(found[Channel.PHRASE, concepts], rarity)
            found[Channel.FULL, in_full] = 1
            found[Channel.PLACE, concepts] = end / len(text)
        return found

    def concepts_named(self, phrase: Terms) -> tuple[Indices, Indices]:
        """The concepts that have this phrase as a name, and those of them whose full name it is."""
        if phrase not in self._named:
            concepts, forms = np.array(self.index.concepts[phrase], np.int64).T
            self._named[phrase] = concepts, concepts[forms == Form.FULL]
        return self._named[phrase]
