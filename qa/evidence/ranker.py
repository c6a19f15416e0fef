"""Answering with a trained evidence model, without torch."""

from dataclasses import replace

import numpy as np

from kg.runtime.onnx import Session, open_session, run
from kg.text.encoder import text_encoder
from kg.text.terms import stem, words
from qa.arrays import Floats, log_softmax
from qa.evidence.encoding import EncodedQuestion
from qa.evidence.features import FeatureCollector
from qa.evidence.groups import layout_of
from qa.evidence.guesses import RECORD_COLUMNS, Memory, hint, track_record, with_guesses
from qa.evidence.layout import Layout, LayoutError
from qa.index.concepts import ConceptIndex
from qa.models.files import ModelFile
from qa.query import Query, Ranking

SURE_ON_SECOND_TRY = 0.6  # the probability that an answer needs when a refused question is tried as a follow-up
OFF_SHORTLIST_PENALTY = 5  # log-probability by which the other concepts trail the shortlist's worst
GIBBERISH_PENALTY = 20  # log-probability taken from every concept when no word of the question is known


class GuessingNetwork:
    def __init__(self, model: ModelFile, name: str) -> None:
        self._session = _session(model, name)

    def __call__(self, question: EncodedQuestion) -> Floats:
        logs = run(self._session, {"vectors": question.vectors[None], "grams": question.grams[None]})
        return np.asarray(np.exp(logs[0]), np.float32)


class EvidenceRanker:
    def __init__(self, model: ModelFile, concept_index: ConceptIndex) -> None:
        self._concept_index = concept_index
        self._layout = layout_of(model)
        self._collector = FeatureCollector(concept_index, graph_vectors_of(model, concept_index))
        self._guess = GuessingNetwork(model, "guesser")
        self._remember = GuessingNetwork(model, "memory") if "memory" in model.arrays else None
        self._classes = Memory(**model.details.get("memory", {})).classes(concept_index)
        record = model.details.get("record", {})
        self._record = track_record(
            np.array([record.get(each.name, [0] * len(RECORD_COLUMNS)) for each in concept_index.concepts])
        )
        self._scorer = _session(model, "scorer")
        _check_widths(self._scorer, self._layout)

    def __call__(self, query: Query) -> Ranking:
        ranking = self._rank(query)
        dialogs = [cue.name for cue in query.video.cues_at(query.t) if cue.type == "dialog"]
        if ranking.refuses and query.previous is None and dialogs and dialogs[-1]:
            # With nothing answered yet, the "that" of "shortcut for that?" is the dialog in front.
            again = self._rank(replace(query, previous=dialogs[-1]))
            if np.exp(again.scores.max()) > SURE_ON_SECOND_TRY:
                return again
        return ranking

    def _rank(self, query: Query) -> Ranking:
        question = self._collector.encode(query)
        remembered = self._remember(question) if self._remember else None
        collected = self._collector.collect(query, question, hint(remembered, self._classes))
        guessed = self._guess(question)
        collected = with_guesses(collected, self._concept_index, guessed, remembered, self._classes, self._record)
        features, facts = self._layout.arrange(collected.features, collected.facts)
        inputs = {"features": features[None], "facts": facts[None], "present": np.ones((1, len(features)), np.float32)}
        chances = log_softmax(run(self._scorer, inputs)[0])
        scores = collected.rough_scores - collected.rough_scores.max() + chances[:-1].min() - OFF_SHORTLIST_PENALTY
        scores[collected.candidates] = chances[:-1]
        if not query.box and not any(map(self._is_known, words(question.text))):
            # These scores reflect only the moment, not the question.
            return Ranking(scores - GIBBERISH_PENALTY, 1.0)
        return Ranking(scores, float(np.exp(chances[-1])))

    def _is_known(self, word: str) -> bool:
        return text_encoder().has_word(word) or stem(word) in self._concept_index.lexicon.weight


def graph_vectors_of(model: ModelFile, concept_index: ConceptIndex) -> Floats | None:
    """The model's DeepWalk vectors in the catalog's order. A concept added since training borrows its owner's."""
    if "graph_vectors" not in model.arrays:
        return None
    rows = {name: row for row, name in enumerate(model.details["concepts"])}
    stored = np.pad(model.arrays["graph_vectors"].astype(np.float32), [(0, 1), (0, 0)])
    return stored[
        [next((rows[n] for n in (each.name, *each.belongs_to) if n in rows), -1) for each in concept_index.concepts]
    ]


def _check_widths(scorer: Session, layout: Layout) -> None:
    widths = {each.name: each.shape[-1] for each in scorer.get_inputs()}
    for name, listed in zip(("features", "facts"), layout.widths, strict=True):
        if widths.get(name) != listed:
            raise LayoutError(
                f"its layout lists {listed} columns of {name}, and its scorer takes {widths.get(name, 0)}"
            )


def _session(model: ModelFile, name: str) -> Session:
    return open_session(model.arrays[name].tobytes(), threads=1)
