"""Training the default ranker: the starter model from nothing, and an app's model from the starter."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray

from kg.runtime.progress import track
from kg.text.encoder import text_encoder
from qa.arrays import Floats, Indices
from qa.evidence.features import SHORTLIST, EncodedQuestion, FeatureCollector
from qa.evidence.guesses import KIND_CLASSES, RECORD_WIDTH, Memory, hint, track_record, with_guesses
from qa.evidence.networks import Ensemble, Guesser, Scorer
from qa.evidence.ranker import GuessingNetwork, graph_vectors_of
from qa.index.concepts import ConceptIndex
from qa.library import Example
from qa.models.files import ModelFile
from qa.models.torch_support import to_onnx
from qa.training.fitting import Table, fit_guesser, fit_scorer, reading_tensors

MEMBERS = 5
STARTER_EPOCHS = 4
APP_EPOCHS = 3
GRAPH_DIMENSIONS = 96
# With fewer labelled questions or videos than this, a memory of them cannot be judged on videos it has not seen.
MEMORY_NEEDS_QUESTIONS, MEMORY_NEEDS_VIDEOS = 300, 5


@dataclass(frozen=True)
class TrainingExample:
    """An example, with what is known of it before the scorer is trained."""

    example: Example
    collector: FeatureCollector
    reading: EncodedQuestion

    @property
    def video(self) -> str:
        return self.example.query.video.id

    @property
    def answer(self) -> int | None:
        return self.collector.concept_index.catalog.positions.get(self.example.answer or "")

    @property
    def kind(self) -> int:
        return KIND_CLASSES - 1 if self.answer is None else int(self.collector.concept_index.kinds[self.answer])


def prepare_examples(collector: FeatureCollector, examples: Iterable[Example]) -> list[TrainingExample]:
    """In the order of the videos, so that each sentence is matched against the pack once."""
    ordered = sorted(examples, key=lambda each: (each.query.video.id, each.query.t))
    encoded = track(text_encoder().ahead(ordered, lambda each: each.query.text), "Reading questions", len(ordered))
    return [TrainingExample(each, collector, collector.read(each.query)) for each in encoded]


def train_starter(prepared_examples: Sequence[TrainingExample], seed: int = 0) -> ModelFile:
    """A model that names no concept and no app. The lessons may be about several apps."""
    guesser, guessed = _fit_guesser(
        prepared_examples, np.array([[each.kind] for each in prepared_examples]), [KIND_CLASSES], seed
    )
    table = tabulate(prepared_examples, guessed, [None] * len(prepared_examples), np.zeros(0, np.int64))
    members = []
    for member in range(MEMBERS):
        torch.manual_seed(seed * MEMBERS + member)
        scorer = Scorer(table.features.shape[2], table.facts.shape[1])
        members.append(
            fit_scorer(scorer, table, np.arange(len(prepared_examples)), STARTER_EPOCHS, 0.005, seed * MEMBERS + member)
        )
    ensemble = Ensemble(members).cpu()
    arrays = {f"weights/{name}": tensor.numpy() for name, tensor in ensemble.state_dict().items()}
    arrays |= {"guesser": _export_guesser(guesser, prepared_examples), "scorer": _export_scorer(ensemble, table)}
    return ModelFile({"kind": "evidence"}, arrays)


def train_for_app(
    starter: ModelFile,
    concept_index: ConceptIndex,
    labelled: Sequence[Example],
    generated: Sequence[Example],
    deepwalk: Floats | None,
    epochs: int | None = None,
    seed: int = 0,
) -> ModelFile:
    model = ModelFile(
        {"kind": "evidence", "pool": list(concept_index.catalog.positions)}, {"guesser": starter.arrays["guesser"]}
    )
    if deepwalk is not None:
        model.arrays["graph_vectors"] = _compact(deepwalk)
    collector = FeatureCollector(concept_index, graph_vectors_of(model, concept_index))
    taught, made = prepare_examples(collector, labelled), prepare_examples(collector, generated)
    prepared_examples = taught + made
    memory = Memory()
    remembered: Sequence[Floats | None] = [None] * len(prepared_examples)
    if len(taught) >= MEMORY_NEEDS_QUESTIONS and len({each.query.video.id for each in labelled}) >= MEMORY_NEEDS_VIDEOS:
        memory = Memory.of(concept_index, {each.answer for each in taught if each.answer is not None})
        classes, nothing = memory.classes(concept_index), np.cumsum(memory.class_counts) - 1
        targets = np.array([nothing if each.answer is None else classes[:, each.answer] for each in taught])
        network, unseen = _fit_guesser(taught, targets, memory.class_counts, seed)
        model.details["memory"], model.arrays["memory"] = asdict(memory), _export_guesser(network, prepared_examples)
        remember = GuessingNetwork(model, "memory")
        remembered = [*unseen, *(remember(each.reading) for each in made)]
    guess = GuessingNetwork(model, "guesser")
    table = tabulate(
        prepared_examples,
        np.array([guess(each.reading) for each in prepared_examples]),
        remembered,
        memory.classes(concept_index),
    )
    if "memory" in model.arrays:
        model.details["record"] = _add_track_record(table, prepared_examples, len(taught), concept_index)
    # Generated questions are narrower than what the starter learnt from, so alone they may only nudge it.
    learning_rate = 0.0001 + 0.004 * min(len(taught) / 5000, 1)
    rows = np.arange(len(prepared_examples))
    members = [
        fit_scorer(member, table, rows, epochs or APP_EPOCHS, learning_rate, seed * MEMBERS + number)
        for number, member in enumerate(starter_members(starter, table))
    ]
    model.arrays["scorer"] = _export_scorer(Ensemble(members), table)
    return model


def starter_members(starter: ModelFile, table: Table) -> list[Scorer]:
    members = [Scorer(table.features.shape[2], table.facts.shape[1]) for _ in range(MEMBERS)]
    weights = {name.removeprefix("weights/"): array for name, array in starter.arrays.items() if "/" in name}
    Ensemble(members).load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return members


def tabulate(
    prepared_examples: Sequence[TrainingExample], guessed: Floats, remembered: Sequence[Floats | None], classes: Indices
) -> Table:
    table = None
    for row, prepared in enumerate(track(prepared_examples, "Collecting evidence")):
        evidence = prepared.collector.collect(prepared.example.query, prepared.reading, hint(remembered[row], classes))
        features, facts = with_guesses(
            evidence, prepared.collector.concept_index, guessed[row], remembered[row], classes
        )
        table = table or Table.empty(len(prepared_examples), features.shape[1], len(facts))
        target = (
            SHORTLIST
            if prepared.answer is None
            else next(iter(np.flatnonzero(evidence.candidates == prepared.answer)), -1)
        )
        table.put(row, evidence, features, facts, int(target))
    if table is None:
        raise ValueError("there are no questions to train on")
    return table


def _add_track_record(
    table: Table, prepared_examples: Sequence[TrainingExample], labelled: int, concept_index: ConceptIndex
) -> dict[str, list[int]]:
    """Count the videos in which each concept was an answer, and those in which it only looked like one.

    The first `labelled` lessons are counted. Each lesson is shown the counts of the other videos.
    """
    answers, likely = defaultdict(set), defaultdict(set)
    for row, prepared in enumerate(prepared_examples[:labelled]):
        answers[prepared.video].update([] if prepared.answer is None else [prepared.answer])
        likely[prepared.video].update(table.likeliest[row])

    def counts_in(video: str) -> Indices:
        counts = np.zeros((len(concept_index.concepts), RECORD_WIDTH), np.int64)
        counts[list(answers[video]), 0] = counts[list(likely[video] - answers[video]), 1] = 1
        return counts

    total = sum(map(counts_in, list(answers)), counts_in(""))
    for video, rows in groupby(range(len(prepared_examples)), key=lambda row: prepared_examples[row].video):
        record = torch.from_numpy(track_record(total - counts_in(video)))
        for row in rows:
            table.features[row, : len(table.candidates[row]), -RECORD_WIDTH:] = record[table.candidates[row]]
    return {concept_index.concepts[at].name: total[at].tolist() for at in np.flatnonzero(total.any(axis=1))}


def _fit_guesser(
    prepared_examples: Sequence[TrainingExample], targets: Indices, class_counts: list[int], seed: int
) -> tuple[Guesser, Floats]:
    videos = [each.video for each in prepared_examples]
    return fit_guesser([each.reading for each in prepared_examples], targets, videos, class_counts, seed)


def _compact(vectors: Floats) -> NDArray[np.float16]:
    """Unit vectors along the embedding's main axes, which keep its cosines at a third of the cost."""
    centred = vectors - vectors.mean(axis=0)
    reduced = centred @ np.linalg.svd(centred, full_matrices=False)[2][:GRAPH_DIMENSIONS].T
    return np.asarray(reduced / (np.linalg.norm(reduced, axis=1, keepdims=True) + 1e-6), np.float16)


def _export_guesser(guesser: Guesser, prepared_examples: Sequence[TrainingExample]) -> NDArray[np.uint8]:
    return to_onnx(guesser, reading_tensors([prepared_examples[0].reading]), {})


def _export_scorer(ensemble: Ensemble, table: Table) -> NDArray[np.uint8]:
    return to_onnx(ensemble, table.inputs(np.zeros(1, np.int64)), {"features": [1], "present": [1]})
