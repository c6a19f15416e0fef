"""How well a text's words match each concept's."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from kg.concepts import Catalog
from kg.phrases import Form, PhraseIndex
from kg.words import Terms, terms
from qa.query import Floats, Indices

# Common in speech, whatever the app, so worth little even where a pack seldom uses them.
FILLER = frozenset(
    terms(
        "a about again also am and are as at be been but by can could did do does for from get go going had has have he "
        "her here him his how i i'll i'm if in into is it it's just let's like me my now of on or our really she should "
        "so that that's their them then there these they this those to use used very want was we we'll were what when "
        "where which while who why will with would you you'll your"
    )
)
FILLER_WEIGHT = 0.03
NUMBER_WEIGHT = 0.2


class Channel(IntEnum):
    COVER = 0  # the largest share of one of the concept's phrases that the text holds, in any order
    PHRASE = 1  # a phrase of the concept stands in the text, and not inside a longer one; more for rare words
    FULL = 2  # that phrase is the full name: "crop tool", not "crop"
    OVERLAP = 3  # the weight of the words shared with its names and description
    PLACE = 4  # how late in the text the phrase stands
    MEANING = 5  # the cosine of the embeddings, above the average concept's


class Postings:
    """For each term, the rows that hold it."""

    def __init__(self, rows: Iterable[Iterable[str]], weight: dict[str, float]) -> None:
        lists = defaultdict(list)
        self.size = 0
        for self.size, row in enumerate(rows, 1):
            for term in set(row):
                lists[term].append(self.size - 1)
        self._rows = {term: np.array(found) for term, found in lists.items()}
        self._weight = weight

    def shared_weight(self, text: Iterable[str]) -> Floats:
        total = np.zeros(self.size, np.float32)
        for term in sorted(self._rows.keys() & text):
            total[self._rows[term]] += self._weight[term]
        return total


class Lexicon:
    def __init__(self, catalog: Catalog) -> None:
        self.index = PhraseIndex(catalog)
        self.size = len(catalog)
        documents = [set(terms(f"{concept.caption} {concept.description}")) for concept in catalog]
        for phrase, named in self.index.concepts.items():
            for concept, _ in named:
                documents[concept].update(phrase)
        counts = Counter(term for document in documents for term in document)
        # Scaled to 0..1, so that packs of any size give the same range.
        self.weight = {
            term: FILLER_WEIGHT if term in FILLER else math.log((self.size + 20) / count) / math.log(self.size + 20)
            for term, count in counts.items()
        }
        # A number in speech is nearly always a value, not the key or the menu item of that name.
        self.weight |= {term: NUMBER_WEIGHT for term in counts if term.isdecimal()}
        self._documents = Postings(documents, self.weight)
        phrases = list(self.index.concepts)
        self._phrases = Postings(phrases, self.weight)
        self._phrase_weights = self._phrases.shared_weight(self.weight)
        pairs = [(row, concept) for row, phrase in enumerate(phrases) for concept, _ in self.index.concepts[phrase]]
        self._pair_phrases, self._pair_concepts = np.array(pairs, np.int64).reshape(-1, 2).T
        self._named: dict[Terms, tuple[Indices, Indices]] = {}

    def match(self, text: Terms) -> Floats:
        """[Channel, concepts], with MEANING left at 0."""
        found = np.zeros((len(Channel), self.size), np.float32)
        shares = (self._phrases.shared_weight(text) / (self._phrase_weights + 0.1))[self._pair_phrases]
        touched = np.flatnonzero(shares > 0.15)
        np.maximum.at(found[Channel.COVER], self._pair_concepts[touched], shares[touched])
        found[Channel.OVERLAP] = np.tanh(self._documents.shared_weight(text) / 2)
        for start, end in self.index.longest_spans(text):
            concepts, in_full = self.concepts_named(text[start:end])
            strength = math.tanh(sum(self.weight[term] for term in text[start:end]))
            found[Channel.PHRASE, concepts] = np.maximum(found[Channel.PHRASE, concepts], strength)
            found[Channel.FULL, in_full] = 1
            found[Channel.PLACE, concepts] = end / len(text)
        return found

    def concepts_named(self, phrase: Terms) -> tuple[Indices, Indices]:
        if phrase not in self._named:
            concepts, forms = np.array(self.index.concepts[phrase], np.int64).T
            self._named[phrase] = concepts, concepts[forms == Form.FULL]
        return self._named[phrase]
