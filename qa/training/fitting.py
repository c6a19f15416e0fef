"""Fitting the guessers and the scorer to prepared examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from qa.arrays import Floats, Indices
from qa.evidence.encoding import EncodedQuestion
from qa.evidence.features import CandidateFeatures
from qa.evidence.layout import Layout
from qa.evidence.networks import Guesser, Scorer
from qa.evidence.shortlist import SHORTLIST
from qa.models.torch_support import best_device, fit, shuffled_batches

FOLDS = 5  # groups of videos, each held out from one guesser
LIKELIEST = 10  # candidates with the best rough scores; those that are not answers count as decoys
GUESSER_EPOCHS = 8  # at most: fewer once they would show it more than GUESSER_MAX_EXAMPLES
GUESSER_MAX_EXAMPLES = 150_000
GUESSER_STEPS, GUESSER_MIN_BATCH = 640, 8  # the batch grows with the data, to keep to about this many steps
GUESSER_LEARNING_RATE = 0.01
# Strong, because with paraphrases of a few moments to learn from, a guesser soon grows too sure.
GUESSER_WEIGHT_DECAY = 1.0
SCORER_BATCH = 64  # questions
SCORER_WEIGHT_DECAY = 0.05
NO_ANSWER, NOT_SHORTLISTED = SHORTLIST, -1  # the targets that are not a place in the shortlist


def question_tensors(questions: Sequence[EncodedQuestion]) -> dict[str, Tensor]:
    vectors, grams = np.stack([each.vectors for each in questions]), np.stack([each.grams for each in questions])
    return {"vectors": torch.from_numpy(vectors).to(best_device()), "grams": torch.from_numpy(grams).to(best_device())}


def fit_guesser(
    questions: Sequence[EncodedQuestion],
    targets: Indices,
    videos: Sequence[str],
    class_counts: Sequence[int],
    seed: int,
) -> tuple[Guesser, Floats]:
    """A guesser trained on all the questions, and each question's guess by one that was not trained on its video.

    The scorer learns from those held-out guesses, so that it trusts a guess only as far as it holds on a new video.
    """
    vectors, grams = question_tensors(questions).values()
    wanted = torch.from_numpy(targets).to(best_device())

    def fitted(rows: Indices) -> Guesser:
        torch.manual_seed(seed)
        guesser = Guesser(class_counts).to(best_device())

        def loss(batch: Indices) -> Tensor:
            chosen = torch.from_numpy(rows[batch])
            return -torch.gather(guesser(vectors[chosen], grams[chosen]), 1, wanted[chosen]).mean()

        epochs = min(GUESSER_EPOCHS, 1 + GUESSER_MAX_EXAMPLES // max(len(rows), 1))
        batch_size = max(GUESSER_MIN_BATCH, epochs * len(rows) // GUESSER_STEPS)
        batches = shuffled_batches(len(rows), batch_size, epochs, seed)
        fit(guesser, loss, batches, "Learning the questions' wording", GUESSER_LEARNING_RATE, GUESSER_WEIGHT_DECAY)
        return guesser

    _, group = np.unique(videos, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(group.max() + 1)[group] % FOLDS
    unseen = np.zeros((len(questions), sum(class_counts)), np.float32)
    for held in np.unique(fold):
        guesser, rows = fitted(np.flatnonzero(fold != held)), torch.from_numpy(fold == held)
        with torch.no_grad():
            unseen[fold == held] = guesser(vectors[rows], grams[rows]).exp().cpu().numpy()
    return fitted(np.arange(len(questions))), unseen


@dataclass(frozen=True)
class Table:
    """The scorer's inputs for many questions. A target is the answer's place in the shortlist."""

    layout: Layout
    features: Tensor
    facts: Tensor
    present: Tensor
    targets: Tensor
    candidates: dict[int, Indices] = field(default_factory=dict)
    likeliest: dict[int, list[int]] = field(default_factory=dict)  # by the rough score

    @classmethod
    def empty(cls, questions: int, layout: Layout) -> "Table":
        features, facts = layout.widths
        return cls(
            layout,
            torch.zeros(questions, SHORTLIST, features, dtype=torch.float16),
            torch.zeros(questions, facts),
            torch.zeros(questions, SHORTLIST),
            torch.zeros(questions, dtype=torch.int64),
        )

    def put(self, row: int, collected: CandidateFeatures, answer: int | None) -> None:
        """`answer` is a position in the catalog, or None for a question that has no answer."""
        candidates = collected.candidates
        features, facts = self.layout.arrange(collected.features, collected.facts)
        target = NO_ANSWER if answer is None else int(next(iter(np.flatnonzero(candidates == answer)), NOT_SHORTLISTED))
        self.features[row, : len(features)] = torch.from_numpy(features)
        self.facts[row] = torch.from_numpy(facts)
        self.present[row, : len(features)] = 1
        self.targets[row] = target
        self.candidates[row] = candidates
        self.likeliest[row] = candidates[np.argsort(-collected.rough_scores[candidates])[:LIKELIEST]].tolist()

    def inputs(self, rows: Indices) -> dict[str, Tensor]:
        chosen = torch.from_numpy(rows)
        parts = {"features": self.features, "facts": self.facts, "present": self.present}
        return {name: part.index_select(0, chosen).to(best_device()).float() for name, part in parts.items()}


def fit_scorer(scorer: Scorer, table: Table, rows: Indices, epochs: int, learning_rate: float, seed: int) -> Scorer:
    rows = rows[table.targets.numpy()[rows] != NOT_SHORTLISTED]
    scorer.to(best_device())

    def loss(batch: Indices) -> Tensor:
        logits = scorer(**table.inputs(rows[batch]))
        return torch.nn.functional.cross_entropy(logits, table.targets[rows[batch]].to(best_device()))

    torch.manual_seed(seed)
    batches = shuffled_batches(len(rows), SCORER_BATCH, epochs, seed)
    fit(scorer, loss, batches, "Learning to weigh evidence", learning_rate, SCORER_WEIGHT_DECAY)
    return scorer
