"""The paper's tables. Each finished run is kept in a file, so that a stopped reproduction can resume."""

import hashlib
import json
import tomllib
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from kg.runtime.files import write_private
from kg.runtime.progress import log
from qa.evaluation.metrics import rank_of, summarise
from qa.library import Example
from qa.paper.corpora import Corpus
from qa.paper.inputs import STREAMS, PaperSettings
from qa.paper.training import PaperModel, train_network
from qa.query import Query

PAPER_METRICS = ("mrr", "r@1", "r@5", "r@10", "mean_rank")


@dataclass(frozen=True)
class Experiment:
    name: str
    settings: PaperSettings
    paper: dict[str, float]
    paper_by_cues: dict[str, float]

    def suits(self, corpus: Corpus) -> bool:
        return self.settings.visual == "none" or bool(corpus.truth)


def experiments() -> list[Experiment]:
    rows = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        Experiment(
            name,
            PaperSettings(**row["settings"]),
            dict(zip(PAPER_METRICS, row["paper"], strict=True)) if "paper" in row else row.get("paper_partial", {}),
            row.get("paper_by_cues", {}),
        )
        for name, row in rows.items()
    ]


def reproduce(corpus: Corpus, folder: Path, seeds: int, epochs: int | None = None) -> list[dict[str, Any]]:
    """One row for each experiment that the corpus allows, averaged over the seeds."""
    rows = []
    for experiment in (each for each in experiments() if each.suits(corpus)):
        settings = replace(experiment.settings, epochs=epochs or experiment.settings.epochs)
        runs = [run_once(corpus, experiment.name, replace(settings, seed=seed), folder) for seed in range(seeds)]
        ours = {part: {key: fmean(run[part][key] for run in runs) for key in runs[0][part]} for part in runs[0]}
        ours["all"]["r@1_spread"] = pstdev(run["all"]["r@1"] for run in runs)
        paper = {"paper": experiment.paper, "paper_by_cues": experiment.paper_by_cues}
        rows.append({"name": experiment.name, "app": corpus.catalog.app, "split": corpus.split, "ours": ours} | paper)
    return rows


def run_once(corpus: Corpus, name: str, settings: PaperSettings, folder: Path) -> dict[str, dict[str, float]]:
    path = folder / f"{corpus.catalog.app}-{_fingerprint(corpus, settings)}.json"
    if not path.is_file():
        log.info("%s on %s, seed %d", name, corpus.catalog.app, settings.seed)
        network = train_on(corpus, settings)
        write_private(path, json.dumps(_measure(network, corpus)))
    result: dict[str, dict[str, float]] = json.loads(path.read_text(encoding="utf-8"))
    return result


def train_on(corpus: Corpus, settings: PaperSettings) -> PaperModel:
    frames = corpus.frames if settings.visual == "frames" else {}
    vectors = corpus.graph_vectors.get(settings.answers)
    return train_network(settings, corpus.catalog, corpus.training, corpus.vocabulary, vectors, frames)


def _measure(network: PaperModel, corpus: Corpus) -> dict[str, dict[str, float]]:
    def ranks(queries: list[Query]) -> list[float]:
        answers = (corpus.catalog.positions[each.answer or ""] for each in corpus.testing)
        return [rank_of(scores, answer) for scores, answer in zip(network.scores(queries), answers, strict=True)]

    queries, seen = [each.query for each in corpus.testing], {each.answer for each in corpus.training}
    parts = defaultdict(list)
    for example, rank in zip(corpus.testing, ranks(queries), strict=True):
        parts["all"].append(rank)
        parts["seen" if example.answer in seen else "unseen"].append(rank)
        if corpus.truth:
            parts[_cue_quality(example, corpus)].append(rank)
    if corpus.truth:
        parts["true cues"] = ranks([replace(query, video=corpus.truth[query.video.id]) for query in queries])
    return {part: summarise(values) for part, values in parts.items()}


def _cue_quality(example: Example, corpus: Corpus) -> str:
    query = example.query
    predicted, true = (
        {cue.name for cue in video.cues_at(query.t) if cue.name and cue.type in STREAMS}
        for video in (query.video, corpus.truth[query.video.id])
    )
    return "right" if predicted == true else "partly right" if predicted & true else "wrong"


def _fingerprint(corpus: Corpus, settings: PaperSettings) -> str:
    """Changes with the settings, the pack, the questions or the cues, so that no stale result is reused."""
    examples = [
        [each.query.video.id, each.query.t, each.query.text, each.answer, len(each.query.video.cues)]
        for each in corpus.training + corpus.testing
    ]
    pack = [[each.name, list(each.links())] for each in corpus.catalog]
    return hashlib.sha256(json.dumps([asdict(settings), examples, pack]).encode()).hexdigest()[:16]
