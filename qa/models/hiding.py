"""Keeping hidden concepts out of answers without moving any other answer."""

from dataclasses import replace

import numpy as np

from kg.concepts import Catalog
from qa.query import Query, Ranker, Ranking


def without_hidden(ranker: Ranker, catalog: Catalog) -> Ranker:
    """The ranker still weighs hidden concepts, so hiding one changes only the answers that were that concept."""
    hidden = np.array([concept.hidden for concept in catalog])

    def rank(query: Query) -> Ranking:
        ranking = ranker(query)
        if ranking.refuses or not hidden[ranking.scores.argmax()]:
            return replace(ranking, scores=np.where(hidden, -np.inf, ranking.scores))
        # It won by being on screen, most likely. So rank again as though it were not.
        ranking = ranker(replace(query, video=query.video.restricted_to(catalog.visible)))
        lost = float(np.exp(ranking.scores[hidden]).sum())
        return Ranking(np.where(hidden, -np.inf, ranking.scores), min(1.0, ranking.no_answer + lost))

    return rank if hidden.any() else ranker
