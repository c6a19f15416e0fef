"""Fitting the guessers and the scorer to prepared examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from qa.arrays import Floats, Indices
from qa.evidence.features import SHORTLIST, CandidateFeatures, EncodedQuestion
from qa.evidence.networks import Guesser, Scorer
from qa.models.torch_support import best_device, fit, shuffled_batches

FOLDS = 5
LIKELIEST = 10
GUESSER_EPOCHS, GUESSER_STEPS, GUESSER_MAX_EXAMPLES = 8, 640, 150_000


def reading_tensors(readings: Sequence[EncodedQuestion]) -> dict[str, Tensor]:
    vectors, grams = np.stack([each.vectors for each in readings]), np.stack([each.grams for each in readings])
    return {"vectors": torch.from_numpy(vectors).to(best_device()), "grams": torch.from_numpy(grams).to(best_device())}


def fit_guesser(
    readings: Sequence[EncodedQuestion], targets: Indices, videos: Sequence[str], class_counts: Sequence[int], seed: int
) -> tuple[Guesser, Floats]:
    """A guesser fitted to everything, and for each example the guess of one that never saw its video.

    The scorer learns from the latter, so that it trusts a guess only as far as it holds on a new video.
    """
    vectors, grams = reading_tensors(readings).values()
    wanted = torch.from_numpy(targets).to(best_device())

    def fitted(rows: Indices) -> Guesser:
        torch.manual_seed(seed)
        guesser = Guesser(class_counts).to(best_device())

        def loss(batch: Indices) -> Tensor:
            chosen = torch.from_numpy(rows[batch])
            return -torch.gather(guesser(vectors[chosen], grams[chosen]), 1, wanted[chosen]).mean()

        epochs = min(GUESSER_EPOCHS, 1 + GUESSER_MAX_EXAMPLES // max(len(rows), 1))
        batches = shuffled_batches(len(rows), max(8, epochs * len(rows) // GUESSER_STEPS), epochs, seed)
        # Strong decay: with paraphrases of a few moments to learn from, a guesser soon grows too sure.
        fit(guesser, loss, batches, "Learning the questions' wording", 0.01, weight_decay=1.0)
        return guesser

    _, group = np.unique(videos, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(group.max() + 1)[group] % FOLDS
    unseen = np.zeros((len(readings), sum(class_counts)), np.float32)
    for held in np.unique(fold):
        guesser, rows = fitted(np.flatnonzero(fold != held)), torch.from_numpy(fold == held)
        with torch.no_grad():
            unseen[fold == held] = guesser(vectors[rows], grams[rows]).exp().cpu().numpy()
    return fitted(np.arange(len(readings))), unseen


@dataclass(frozen=True)
class Table:
    """The scorer's inputs for many questions. A target of SHORTLIST is "no answer"; -1 missed the shortlist."""

    features: Tensor
    facts: Tensor
    present: Tensor
    targets: Tensor
    candidates: dict[int, Indices] = field(default_factory=dict)
    likeliest: dict[int, list[int]] = field(default_factory=dict)  # by the rough score

    @classmethod
    def empty(cls, questions: int, features: int, facts: int) -> "Table":
        return cls(
            torch.zeros(questions, SHORTLIST, features, dtype=torch.float16),
            torch.zeros(questions, facts),
            torch.zeros(questions, SHORTLIST),
            torch.zeros(questions, dtype=torch.int64),
        )

    def put(self, row: int, evidence: CandidateFeatures, features: Floats, facts: Floats, target: int) -> None:
        self.features[row, : len(features)] = torch.from_numpy(features)
        self.facts[row] = torch.from_numpy(facts)
        self.present[row, : len(features)] = 1
        self.targets[row] = target
        self.candidates[row] = evidence.candidates
        self.likeliest[row] = evidence.candidates[
            np.argsort(-evidence.rough_scores[evidence.candidates])[:LIKELIEST]
        ].tolist()

    def inputs(self, rows: Indices) -> dict[str, Tensor]:
        chosen = torch.from_numpy(rows)
        parts = {"features": self.features, "facts": self.facts, "present": self.present}
        return {name: part.index_select(0, chosen).to(best_device()).float() for name, part in parts.items()}

    def logits(self, network: torch.nn.Module, rows: Indices) -> Tensor:
        with torch.no_grad():
            return torch.cat([network(**self.inputs(rows[at : at + 256])) for at in range(0, len(rows), 256)]).cpu()


def fit_scorer(scorer: Scorer, table: Table, rows: Indices, epochs: int, learning_rate: float, seed: int) -> Scorer:
    rows = rows[table.targets.numpy()[rows] >= 0]
    scorer.to(best_device())

    def loss(batch: Indices) -> Tensor:
        logits = scorer(**table.inputs(rows[batch]))
        return torch.nn.functional.cross_entropy(logits, table.targets[rows[batch]].to(best_device()))

    torch.manual_seed(seed)
    fit(scorer, loss, shuffled_batches(len(rows), 64, epochs, seed), "Learning to weigh evidence", learning_rate, 0.05)
    return scorer
