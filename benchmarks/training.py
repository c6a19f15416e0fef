"""How soon each model reaches a given R@1 on PsTuts dev. Both start from random weights, and scoring is not timed."""

import time
from itertools import count
from pathlib import Path
from random import Random
from statistics import fmean

from torch.optim.optimizer import register_optimizer_step_post_hook

from benchmarks.scratch import own_graph
from benchmarks.timing import Figures, cuegraph
from kg.embeddings.walks import embed_catalog
from kg.text.encoder import text_encoder
from qa.evaluation import run
from qa.evidence.features import FeatureCollector
from qa.evidence.ranker import EvidenceRanker
from qa.index.concepts import ConceptIndex
from qa.library import Library
from qa.paper.inputs import PaperSettings
from qa.paper.training import PaperModel, Vocabulary
from qa.training.evidence import prepare_examples, train_starter

SAMPLES = (125, 250, 500, 1000, 2000)  # labelled questions


def measure(pstuts: Path) -> Figures:
    with own_graph() as graph:
        cuegraph(graph.settings.home, "kg", "load", "photoshop")
        cuegraph(graph.settings.home, "data", "import", pstuts / "train.json", pstuts / "dev.json")
        library = Library.load(graph, "photoshop")
    curves = {"ranker": [_ranker(library, size) for size in SAMPLES], "paper": _paper(library)}
    return {
        f"{name}_{what}_{step}": value
        for name, points in curves.items()
        for step, point in enumerate(points)
        for what, value in zip(("seconds", "accuracy"), point, strict=True)
    }


def _ranker(library: Library, size: int) -> tuple[float, float]:
    """One whole training on a sample of the labelled questions, from encoding the concepts on, without the starter."""
    text_encoder().encode_one.cache_clear()
    started = time.perf_counter()
    concept_index = ConceptIndex(library.catalog)
    sample = Random(0).sample(library.training_part().examples(), size)
    model = train_starter(prepare_examples(FeatureCollector(concept_index), sample))
    spent = time.perf_counter() - started
    outcomes = run(EvidenceRanker(model, concept_index), library, library.split("dev"))
    return spent, fmean(each.rank == 1 for each in outcomes)


def _paper(library: Library) -> list[tuple[float, float]]:
    """What `qa train --model paper` does, scored after each epoch."""
    catalog, settings, dev = library.catalog, PaperSettings(visual="none"), library.split("dev")
    queries, answers = [library.query(each) for each in dev], [catalog.positions[each.answer or ""] for each in dev]
    points: list[tuple[float, float]] = []
    started, steps = time.perf_counter(), count(1)
    examples = library.training_part().examples()
    vocabulary = Vocabulary.build(catalog, examples)
    model = PaperModel.untrained(settings, catalog, vocabulary, embed_catalog(catalog, settings.answers))

    def after_step(*_: object) -> None:
        nonlocal started
        if next(steps) % -(-len(examples) // settings.batch_size) == 0:
            spent = time.perf_counter() - started
            model.network.eval()
            points.append((spent, float((model.scores(queries).argmax(axis=1) == answers).mean())))
            model.network.train()
            started = time.perf_counter() - spent

    with register_optimizer_step_post_hook(after_step):
        model.learn(catalog, examples)
    return points
