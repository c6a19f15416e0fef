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
from qa.evidence.encoding import EncodedQuestion
from qa.evidence.features import FeatureCollector
from qa.evidence.groups import ALL_GROUPS, layout_of
from qa.evidence.guesses import KIND_CLASSES, RECORD_COLUMNS, Memory, hint, track_record, with_guesses
from qa.evidence.layout import Layout
from qa.evidence.networks import Ensemble, Guesser, Scorer
from qa.evidence.ranker import GuessingNetwork, graph_vectors_of
from qa.index.concepts import ConceptIndex
from qa.library import Example
from qa.models.files import ModelFile
from qa.models.torch_support import to_onnx
from qa.training.fitting import Table, fit_guesser, fit_scorer, question_tensors

MEMBERS = 5  # scorers in the ensemble
STARTER_EPOCHS, STARTER_LEARNING_RATE = 4, 0.005
APP_EPOCHS = 3
# Generated questions are narrower than what the starter learnt from, so alone they may only nudge it. Labelled ones
# raise the learning rate, by the whole of LABELLED_LEARNING_RATE once there are QUESTIONS_FOR_FULL_RATE.
BASE_LEARNING_RATE, LABELLED_LEARNING_RATE, QUESTIONS_FOR_FULL_RATE = 0.0001, 0.004, 5000
GRAPH_DIMENSIONS = 96  # kept of each DeepWalk vector
EPSILON = 1e-6  # against dividing by a length of 0
# With fewer labelled questions or videos than this, a memory of them cannot be judged on videos it has not seen.
MEMORY_NEEDS_QUESTIONS, MEMORY_NEEDS_VIDEOS = 300, 5


@dataclass(frozen=True)
class TrainingExample:
    """An example with its encoded question, and the collector for its app."""

    example: Example
    collector: FeatureCollector
    question: EncodedQuestion

    @property
    def video(self) -> str:
        return self.example.query.video.id

    @property
    def answer(self) -> int | None:
        return self.collector.concept_index.catalog.positions.get(self.example.answer or "")

    @property
    def kind(self) -> int:
        kinds = self.collector.concept_index.kinds
        return KIND_CLASSES.index("no answer") if self.answer is None else int(kinds[self.answer])


def prepare_examples(collector: FeatureCollector, examples: Iterable[Example]) -> list[TrainingExample]:
    """Encode the questions, sorted by video and time so that each sentence is matched against the pack once."""
    ordered = sorted(examples, key=lambda each: (each.query.video.id, each.query.t))
    encoded = track(text_encoder().ahead(ordered, lambda each: each.query.text), "Reading questions", len(ordered))
    return [TrainingExample(each, collector, collector.encode(each.query)) for each in encoded]


def train_starter(examples: Sequence[TrainingExample], seed: int = 0, layout: Layout = ALL_GROUPS) -> ModelFile:
    """Train a model that names no concept and no app, from random weights. The examples may be about several apps."""
    guesser, guessed = _fit_guesser(examples, np.array([[each.kind] for each in examples]), [len(KIND_CLASSES)], seed)
    table = tabulate(examples, layout, guessed, [None] * len(examples), np.zeros(0, np.int64))
    rows, members = np.arange(len(examples)), []
    for member_seed in range(seed * MEMBERS, (seed + 1) * MEMBERS):
        torch.manual_seed(member_seed)
        scorer = Scorer(*layout.widths)
        members.append(fit_scorer(scorer, table, rows, STARTER_EPOCHS, STARTER_LEARNING_RATE, member_seed))
    ensemble = Ensemble(members).cpu()
    arrays = {f"weights/{name}": tensor.numpy() for name, tensor in ensemble.state_dict().items()}
    arrays |= {"guesser": _export_guesser(guesser, examples), "scorer": _export_scorer(ensemble, table)}
    return ModelFile({"kind": "evidence", "layout": layout.to_json()}, arrays)


def train_for_app(
    starter: ModelFile,
    concept_index: ConceptIndex,
    labelled: Sequence[Example],
    generated: Sequence[Example],
    deepwalk: Floats | None,
    epochs: int | None = None,
    seed: int = 0,
) -> ModelFile:
    """Train the starter further on one app. The model has the starter's layout, since it begins with its weights."""
    layout = layout_of(starter)
    details = {"kind": "evidence", "layout": layout.to_json(), "concepts": list(concept_index.catalog.positions)}
    model = ModelFile(details, {"guesser": starter.arrays["guesser"]})
    if deepwalk is not None:
        model.arrays["graph_vectors"] = _compact(deepwalk)
    collector = FeatureCollector(concept_index, graph_vectors_of(model, concept_index))
    from_labels, from_generator = prepare_examples(collector, labelled), prepare_examples(collector, generated)
    examples = from_labels + from_generator
    memory = Memory()
    remembered: Sequence[Floats | None] = [None] * len(examples)
    if (
        len(from_labels) >= MEMORY_NEEDS_QUESTIONS
        and len({each.query.video.id for each in labelled}) >= MEMORY_NEEDS_VIDEOS
    ):
        memory = Memory.of(concept_index, {each.answer for each in from_labels if each.answer is not None})
        classes, other_classes = memory.classes(concept_index), np.cumsum(memory.class_counts) - 1
        targets = np.array([other_classes if each.answer is None else classes[:, each.answer] for each in from_labels])
        network, held_out = _fit_guesser(from_labels, targets, memory.class_counts, seed)
        model.details["memory"], model.arrays["memory"] = asdict(memory), _export_guesser(network, examples)
        remember = GuessingNetwork(model, "memory")
        remembered = [*held_out, *(remember(each.question) for each in from_generator)]
    guess = GuessingNetwork(model, "guesser")
    guessed = np.array([guess(each.question) for each in examples])
    table = tabulate(examples, layout, guessed, remembered, memory.classes(concept_index))
    if "memory" in model.arrays and (columns := layout.feature_columns("track_record")):
        model.details["record"] = _add_track_record(table, columns, examples, len(from_labels), concept_index)
    learning_rate = BASE_LEARNING_RATE + LABELLED_LEARNING_RATE * min(len(from_labels) / QUESTIONS_FOR_FULL_RATE, 1)
    rows = np.arange(len(examples))
    members = [
        fit_scorer(member, table, rows, epochs or APP_EPOCHS, learning_rate, seed * MEMBERS + number)
        for number, member in enumerate(starter_members(starter, layout))
    ]
    model.arrays["scorer"] = _export_scorer(Ensemble(members), table)
    return model


def starter_members(starter: ModelFile, layout: Layout) -> list[Scorer]:
    members = [Scorer(*layout.widths) for _ in range(MEMBERS)]
    weights = {name.removeprefix("weights/"): array for name, array in starter.arrays.items() if "/" in name}
    Ensemble(members).load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return members


def tabulate(
    examples: Sequence[TrainingExample],
    layout: Layout,
    guessed: Floats,
    remembered: Sequence[Floats | None],
    classes: Indices,
) -> Table:
    """Collect the scorer's inputs. `guessed` and `remembered` hold the guessing networks' output for each example."""
    if not examples:
        raise ValueError("there are no questions to train on")
    table = Table.empty(len(examples), layout)
    for row, each in enumerate(track(examples, "Collecting evidence")):
        collected = each.collector.collect(each.example.query, each.question, hint(remembered[row], classes))
        collected = with_guesses(collected, each.collector.concept_index, guessed[row], remembered[row], classes)
        table.put(row, collected, each.answer)
    return table


def _add_track_record(
    table: Table, columns: slice, examples: Sequence[TrainingExample], labelled: int, concept_index: ConceptIndex
) -> dict[str, list[int]]:
    """Count the videos in which each concept was an answer, and those in which it only looked like one.

    Only the first `labelled` examples are counted. Each row of the table gets the counts of the other videos, so that
    they do not give away its answer. Returns the counts over all videos, by concept.
    """
    answers, likely = defaultdict(set), defaultdict(set)
    for row, example in enumerate(examples[:labelled]):
        answers[example.video].update([] if example.answer is None else [example.answer])
        likely[example.video].update(table.likeliest[row])

    def counts_in(video: str) -> Indices:
        counts = np.zeros((len(concept_index.concepts), len(RECORD_COLUMNS)), np.int64)
        counts[list(answers[video]), 0] = counts[list(likely[video] - answers[video]), 1] = 1
        return counts

    total = sum(map(counts_in, list(answers)), counts_in(""))
    for video, rows in groupby(range(len(examples)), key=lambda row: examples[row].video):
        record = torch.from_numpy(track_record(total - counts_in(video)))
        for row in rows:
            table.features[row, : len(table.candidates[row]), columns] = record[table.candidates[row]]
    return {concept_index.concepts[at].name: total[at].tolist() for at in np.flatnonzero(total.any(axis=1))}


def _fit_guesser(
    examples: Sequence[TrainingExample], targets: Indices, class_counts: list[int], seed: int
) -> tuple[Guesser, Floats]:
    videos = [each.video for each in examples]
    return fit_guesser([each.question for each in examples], targets, videos, class_counts, seed)


def _compact(vectors: Floats) -> NDArray[np.float16]:
    """Reduce the vectors by PCA and give them unit length. That keeps their cosines, at a third of the size."""
    centred = vectors - vectors.mean(axis=0)
    reduced = centred @ np.linalg.svd(centred, full_matrices=False)[2][:GRAPH_DIMENSIONS].T
    return np.asarray(reduced / (np.linalg.norm(reduced, axis=1, keepdims=True) + EPSILON), np.float16)


def _export_guesser(guesser: Guesser, examples: Sequence[TrainingExample]) -> NDArray[np.uint8]:
    return to_onnx(guesser, question_tensors([examples[0].question]), {})


def _export_scorer(ensemble: Ensemble, table: Table) -> NDArray[np.uint8]:
    return to_onnx(ensemble, table.inputs(np.zeros(1, np.int64)), {"features": [1], "present": [1]})
