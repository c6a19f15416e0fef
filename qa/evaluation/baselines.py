"""Rankers that need no training, to compare with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kg.text.encoder import text_encoder
from kg.text.terms import terms
from qa.arrays import log_softmax
from qa.index.concepts import ConceptIndex
from qa.index.lexicon import Channel
from qa.query import Query, Ranker, Ranking
from tutorials.video import Question


def baselines(concept_index: ConceptIndex, training: Sequence[Question]) -> dict[str, Ranker]:
    counts = Counter(question.answer for question in training)
    frequencies = log_softmax(np.log1p([counts[concept.name] for concept in concept_index.concepts], dtype=np.float32))

    def text(query: Query) -> str:
        return query.text if query.sentence is None else f"{query.text} {query.video.sentences[query.sentence].text}"

    def overlap(query: Query) -> Ranking:
        match = concept_index.lexicon.match(terms(text(query)))
        return Ranking(log_softmax(match[Channel.COVER] + match[Channel.OVERLAP]))

    return {
        "majority": lambda _: Ranking(frequencies),
        "word overlap": overlap,
        "embedding retrieval": lambda query: Ranking(
            log_softmax(concept_index.vectors @ text_encoder().encode_one(text(query)))
        ),
    }
