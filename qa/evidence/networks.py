"""The default ranker's two small networks. Shapes: B questions, N candidates, F features, G facts."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kg.text.encoder import DIMENSIONS
from qa.evidence.encoding import GRAM_BUCKETS

GUESSER_HIDDEN, GRAM_WIDTH, SCORER_HIDDEN = 192, 32, 64  # units
QUESTION_WIDTH = 16  # units that the scorer reduces the question's embedding to
GUESSER_DROPOUT, GRAM_DROPOUT, SCORER_DROPOUT, QUESTION_DROPOUT = 0.2, 0.3, 0.25, 0.4
EMBEDDING_GAIN = 4  # the entries of a unit vector are small beside the other inputs
PADDING_PENALTY = 1e4  # taken from the logit of a padded place in the shortlist
RUNNER_UP_TEMPERATURE = 3  # of a second, flatter softmax, which also takes in the runners-up


class Guesser(nn.Module):
    """Guesses from the wording of a question and its sentence alone, with one softmax for each set of classes."""

    def __init__(self, class_counts: Sequence[int], hidden: int = GUESSER_HIDDEN, gram_width: int = GRAM_WIDTH) -> None:
        super().__init__()
        self.class_counts = list(class_counts)
        self.grams = nn.Embedding(GRAM_BUCKETS, gram_width, padding_idx=0)
        nn.init.zeros_(self.grams.weight)
        self.layers = nn.Sequential(
            nn.Dropout(GUESSER_DROPOUT),
            nn.Linear(3 * DIMENSIONS + gram_width, hidden),
            nn.GELU(),
            nn.Dropout(GUESSER_DROPOUT),
            nn.Linear(hidden, sum(class_counts)),
        )

    def forward(self, vectors: Tensor, grams: Tensor) -> Tensor:
        """Log-probabilities [B, all classes]."""
        if self.training:
            grams = grams * (torch.rand(grams.shape, device=grams.device) > GRAM_DROPOUT)
        logits = self.layers(torch.cat([EMBEDDING_GAIN * vectors, self.grams(grams).sum(dim=1)], dim=1))
        return torch.cat([part.log_softmax(dim=1) for part in logits.split(self.class_counts, dim=1)], dim=1)


class Scorer(nn.Module):
    """Scores each candidate from its features and the facts, then adjusts that by a summary of the best candidates."""

    def __init__(self, features: int, facts: int, hidden: int = SCORER_HIDDEN, dropout: float = SCORER_DROPOUT) -> None:
        super().__init__()
        self.meaning = nn.Sequential(nn.Dropout(QUESTION_DROPOUT), nn.Linear(DIMENSIONS, QUESTION_WIDTH))
        facts += QUESTION_WIDTH - DIMENSIONS
        self.context = nn.Sequential(nn.Linear(facts, hidden), nn.GELU(), nn.Linear(hidden, 2 * hidden))
        self.first = nn.Linear(features, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.first_score = nn.Linear(hidden, 1)
        self.rivals = nn.Linear(2 * hidden + facts, 2 * hidden)
        self.final_score = nn.Linear(hidden, 1)
        self.no_answer = nn.Sequential(nn.Linear(2 * hidden + facts, hidden // 2), nn.GELU(), nn.Linear(hidden // 2, 1))
        self.dropout = dropout

    def forward(self, features: Tensor, facts: Tensor, present: Tensor) -> Tensor:
        """Logits [B, N + 1]; the last is for "no answer". `present` is 0 where a short list is padded.

        The facts begin with the question's embedding.
        """
        features = self._shared_dropout(features)
        question, facts = (
            facts[:, :DIMENSIONS],
            nn.functional.dropout(facts[:, DIMENSIONS:], self.dropout, self.training),
        )
        facts = torch.cat([self.meaning(EMBEDDING_GAIN * question), facts], dim=1)
        absent = (present - 1) * PADDING_PENALTY
        scale, shift = self.context(facts).unsqueeze(1).chunk(2, dim=2)
        hidden = self._shared_dropout((self.first(features) * (1 + scale) + shift).relu())
        hidden = self.second(hidden).relu()  # [B, N, hidden]
        first = self.first_score(hidden).squeeze(2) + absent
        leaders = torch.stack([first.softmax(dim=1), (first / RUNNER_UP_TEMPERATURE).softmax(dim=1)], dim=1) @ hidden
        summary = torch.cat([leaders.flatten(1), facts], dim=1)
        scale, shift = self.rivals(summary).unsqueeze(1).chunk(2, dim=2)
        final = first + self.final_score((hidden * (1 + scale) + shift).relu()).squeeze(2)
        return torch.cat([final, self.no_answer(summary)], dim=1)

    def _shared_dropout(self, values: Tensor) -> Tensor:
        """Dropout with one mask for all of a question's candidates, which costs far less than one for each."""
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), self.dropout) if self.training else values


class Ensemble(nn.Module):
    def __init__(self, members: Sequence[Scorer]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, features: Tensor, facts: Tensor, present: Tensor) -> Tensor:
        return torch.stack([member(features, facts, present).log_softmax(dim=1) for member in self.members]).mean(dim=0)
