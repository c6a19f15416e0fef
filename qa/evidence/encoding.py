"""Turning a question into the inputs of the networks that guess from its wording."""

import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kg.text.encoder import text_encoder
from kg.text.phrases import Form
from kg.text.terms import terms
from qa.arrays import Floats, Indices, dot
from qa.evidence.spelling import Speller
from qa.index.concepts import ConceptIndex
from qa.query import Query

GRAM_BUCKETS = 1 << 13  # n-grams are hashed into these; bucket 0 is padding
MAX_GRAMS = 128
OPENING_TERMS = 3  # a question's first terms also count as one n-gram
TOPIC_REACH = 48  # sentences; farther ones have faded to nothing
TOPIC_DECAY_BEFORE, TOPIC_DECAY_AFTER = 0.7, 0.35  # for each sentence of distance
TOPIC_DIVISOR = 2  # brings the sum of the faded embeddings to about unit length


@dataclass(frozen=True)
class EncodedQuestion:
    text: str  # with typos mended
    vectors: Floats  # the embeddings of the question, its sentence and the sentences around that, end to end
    grams: Indices  # [MAX_GRAMS]: hashed n-grams of the question, and words of its sentence


class QuestionEncoder:
    def __init__(self, concept_index: ConceptIndex) -> None:
        self._concept_index = concept_index
        self._speller = Speller(concept_index.catalog, concept_index.lexicon.weight)

    def __call__(self, query: Query) -> EncodedQuestion:
        text, video = self._speller(query.text), query.video
        vector = text_encoder().encode_one(text)
        spoken, spoken_vector, topic = "", np.zeros_like(vector), np.zeros_like(vector)
        if query.sentence is not None and video.vectors is not None:
            spoken, spoken_vector = video.sentences[query.sentence].text, video.vectors[query.sentence]
            topic = _topic(video.vectors, query.sentence)
        return EncodedQuestion(text, np.concatenate([vector, spoken_vector, topic]), self._grams(text, spoken))

    def _grams(self, question: str, spoken: str) -> Indices:
        asked = ["^", *self._generalised(question), "$"]
        grams = [
            *asked,
            *map(" ".join, pairwise(asked)),
            " ".join(asked[: 1 + OPENING_TERMS]),
            *(f"{asked[1]}&{each}" for each in asked),
            *(f"said {word}" for word in dict.fromkeys(self._generalised(spoken))),
        ]
        buckets = [1 + zlib.crc32(gram.encode(errors="replace")) % (GRAM_BUCKETS - 1) for gram in grams[:MAX_GRAMS]]
        return np.array(buckets + [0] * (MAX_GRAMS - len(buckets)), np.int64)

    def _generalised(self, text: str) -> list[str]:
        """The terms of a text, with each full name replaced by its type: "where is <tool>"."""
        found, index = terms(text), self._concept_index.lexicon.index
        result = list(found)
        for start, end in index.longest_spans(found):
            in_full = [concept for concept, form in index.concepts[found[start:end]] if form == Form.FULL]
            if in_full and end - start > 1:
                result[start:end] = [f"<{self._concept_index.concepts[in_full[0]].type}>", *[""] * (end - start - 1)]
        return [term for term in result if term]


def _topic(vectors: Floats, sentence: int) -> Floats:
    """The sum of the other sentences' embeddings, in which nearer ones weigh more."""
    first = max(sentence - TOPIC_REACH, 0)
    nearby = vectors[first : sentence + TOPIC_REACH]
    offsets = np.arange(len(nearby), dtype=np.float32) + first - sentence
    weights = np.where(offsets < 0, TOPIC_DECAY_BEFORE, TOPIC_DECAY_AFTER) ** np.abs(offsets) * (offsets != 0)
    return dot((weights / TOPIC_DIVISOR).astype(np.float32), nearby)
