"""Answering with a trained evidence model, without torch."""

from dataclasses import replace

import numpy as np

from kg.runtime.onnx import Session, open_session, run
from kg.text.encoder import text_encoder
from kg.text.terms import stem, words
from qa.arrays import Floats, log_softmax
from qa.evidence.features import EncodedQuestion, FeatureCollector
from qa.evidence.guesses import RECORD_WIDTH, Memory, hint, track_record, with_guesses
from qa.index.concepts import ConceptIndex
from qa.models.files import ModelFile
from qa.query import Query, Ranking

SURE_ON_SECOND_TRY = 0.6


class GuessingNetwork:
    def __init__(self, model: ModelFile, name: str) -> None:
        self._session = _session(model, name)

    def __call__(self, reading: EncodedQuestion) -> Floats:
        logs = run(self._session, {"vectors": reading.vectors[None], "grams": reading.grams[None]})
        return np.asarray(np.exp(logs[0]), np.float32)


class EvidenceRanker:
    def __init__(self, model: ModelFile, concept_index: ConceptIndex) -> None:
        self._concept_index = concept_index
        self._collector = FeatureCollector(concept_index, graph_vectors_of(model, concept_index))
        self._guess = GuessingNetwork(model, "guesser")
        self._remember = GuessingNetwork(model, "memory") if "memory" in model.arrays else None
        self._classes = Memory(**model.details.get("memory", {})).classes(concept_index)
        record = model.details.get("record", {})
        self._record = track_record(
            np.array([record.get(each.name, [0] * RECORD_WIDTH) for each in concept_index.concepts])
        )
        self._scorer = _session(model, "scorer")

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
        reading = self._collector.read(query)
        remembered = self._remember(reading) if self._remember else None
        evidence = self._collector.collect(query, reading, hint(remembered, self._classes))
        features, facts = with_guesses(evidence, self._concept_index, self._guess(reading), remembered, self._classes)
        features[:, -RECORD_WIDTH:] = self._record[evidence.candidates]
        inputs = {"features": features[None], "facts": facts[None], "present": np.ones((1, len(features)), np.float32)}
        chances = log_softmax(run(self._scorer, inputs)[0])
        scores = evidence.rough_scores - evidence.rough_scores.max() + chances[:-1].min() - 5
        scores[evidence.candidates] = chances[:-1]
        # With not one word of English or of the pack, the scores reflect only the moment.
        known = (
            text_encoder().has_word(w) or stem(w) in self._concept_index.lexicon.weight for w in words(reading.text)
        )
        return Ranking(scores, float(np.exp(chances[-1]))) if query.box or any(known) else Ranking(scores - 20, 1.0)


def graph_vectors_of(model: ModelFile, concept_index: ConceptIndex) -> Floats | None:
    """The model's DeepWalk vectors in the catalog's order. A concept added since training borrows its owner's."""
    if "graph_vectors" not in model.arrays:
        return None
    rows = {name: row for row, name in enumerate(model.details["pool"])}
    stored = np.pad(model.arrays["graph_vectors"].astype(np.float32), [(0, 1), (0, 0)])
    return stored[
        [next((rows[n] for n in (each.name, *each.belongs_to) if n in rows), -1) for each in concept_index.concepts]
    ]


def _session(model: ModelFile, name: str) -> Session:
    return open_session(model.arrays[name].tobytes(), threads=1)
