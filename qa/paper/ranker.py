"""Answering with a trained copy of the paper's network, without torch."""

import numpy as np

from kg.concepts import Catalog
from kg.runtime.onnx import open_session, run
from qa.arrays import log_softmax
from qa.models.files import ModelFile
from qa.paper.inputs import InputMaker, PaperSettings
from qa.query import Query, Ranking


class PaperRanker:
    def __init__(self, model: ModelFile, catalog: Catalog) -> None:
        pool = model.details["pool"]
        self._session = open_session(model.arrays["network"].tobytes(), threads=1)
        self._inputs = InputMaker(PaperSettings(**model.details["settings"]), model.details["words"], pool)
        rows = {name: row for row, name in enumerate(pool)}
        self._rows = np.array([rows.get(concept.name, len(pool)) for concept in catalog], np.int64)

    def __call__(self, query: Query) -> Ranking:
        inputs = self._inputs([query])
        logits = run(self._session, {each.name: inputs[each.name] for each in self._session.get_inputs()})[0]
        # The network has no vector for a concept added since it was trained, so that comes last.
        return Ranking(log_softmax(np.append(logits, logits.min() - 1)[self._rows]))
