"""Measuring a model on labelled questions."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from kg.runtime.progress import track
from qa.evaluation.baselines import baselines
from qa.evaluation.metrics import calibration_error, interval_by_video, rank_of, summarise
from qa.index.cache import prepare_index
from qa.library import Library
from qa.models.files import ModelFile
from qa.models.selection import load_ranker, model_path
from qa.query import Ranker
from tutorials.video import Question

if TYPE_CHECKING:
    from kg.graph import Graph


@dataclass(frozen=True)
class Outcome:
    question: Question
    best: str
    confidence: float
    refused: bool
    rank: float  # of the true answer; NaN if there is none


def evaluate(
    graph: "Graph", app: str, split: str = "dev", model: str | Path | None = None, with_baselines: bool = False
) -> dict[str, Any]:
    library = Library.load(graph, app)
    questions = library.split(split)
    path = model_path(graph.settings.home, library.catalog.app, model)
    concept_index = prepare_index(library.catalog, graph.settings.home)
    details = ModelFile.load(path).details
    result = {"app": library.catalog.app, "split": split, "model": str(path), "pool": len(library.catalog)}
    result["videos_in_training"] = sorted({each.video for each in questions} & set(details.get("videos", ())))
    result |= measure(run(load_ranker(path, concept_index), library, questions), set(details.get("answers", ())))
    if with_baselines:
        rankers = baselines(concept_index, library.training_part().questions)
        result["baselines"] = {name: _summary(run(ranker, library, questions)) for name, ranker in rankers.items()}
    return result


def run(ranker: Ranker, library: Library, questions: Sequence[Question]) -> list[Outcome]:
    """A follow-up is given the model's own answer to the question before it, right or wrong."""
    names = list(library.catalog.positions)
    given: dict[tuple[str, float, str], str | None] = {}
    outcomes = []
    for question in track(questions, "Evaluating"):
        ranking = ranker(library.query(question, given.get((question.video, question.t, question.follows))))
        best = int(ranking.scores.argmax())
        given[question.video, question.t, question.text] = None if ranking.refuses else names[best]
        rank = rank_of(ranking.scores, library.catalog.positions[question.answer]) if question.answer else math.nan
        outcomes.append(Outcome(question, names[best], math.exp(ranking.scores[best]), ranking.refuses, rank))
    return outcomes


def measure(outcomes: Sequence[Outcome], seen: Collection[str]) -> dict[str, Any]:
    answerable = [each for each in outcomes if each.question.answer]
    unanswerable = [each for each in outcomes if not each.question.answer]
    result: dict[str, Any] = _summary(answerable) | {"unanswerable": len(unanswerable)}
    result["seen"] = _summary([each for each in answerable if each.question.answer in seen])
    result["unseen"] = _summary([each for each in answerable if each.question.answer not in seen])
    if answerable:
        correct = [each.rank == 1 for each in answerable]
        result["r@1_interval"] = interval_by_video(correct, [each.question.video for each in answerable])
        result["calibration_error"] = calibration_error([each.confidence for each in answerable], correct)
        result["wrongly_refused"] = fmean(each.refused for each in answerable)
    if unanswerable:
        result["rightly_refused"] = fmean(each.refused for each in unanswerable)
    return result


def _summary(outcomes: Sequence[Outcome]) -> dict[str, float]:
    return summarise([each.rank for each in outcomes if each.question.answer])
