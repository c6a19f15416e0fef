"""Answering with a trained copy of the paper's network, without torch."""

import numpy as np

from kg.concepts import Catalog
from kg.runtime.onnx import open_session, run
from qa.arrays import log_softmax
from qa.models.files import ModelFile
from qa.paper.inputs import InputMaker, PaperSettings
from qa.query import Query, Ranking

NEW_CONCEPT_PENALTY = 1  # logits below the worst concept that the network knows


class PaperRanker:
    def __init__(self, model: ModelFile, catalog: Catalog) -> None:
        names = model.details["concepts"]
        self._session = open_session(model.arrays["network"].tobytes(), threads=1)
        self._inputs = InputMaker(PaperSettings(**model.details["settings"]), model.details["words"], names)
        rows = {name: row for row, name in enumerate(names)}
        self._rows = np.array([rows.get(concept.name, len(names)) for concept in catalog], np.int64)

    def __call__(self, query: Query) -> Ranking:
        inputs = self._inputs([query])
        logits = run(self._session, {each.name: inputs[each.name] for each in self._session.get_inputs()})[0]
        # The network has no vector for a concept added since it was trained, so that comes last.
        return Ranking(log_softmax(np.append(logits, logits.min() - NEW_CONCEPT_PENALTY)[self._rows]))
