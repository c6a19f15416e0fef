"""The default ranker's two small networks. Shapes: B questions, N candidates, F features, G facts."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kg.text.encoder import DIMENSIONS
from qa.evidence.features import GRAM_BUCKETS

QUESTION_WIDTH = 16


class Guesser(nn.Module):
    """Guesses from the wording of a question and its sentence alone, with one softmax for each set of classes."""

    def __init__(self, class_counts: Sequence[int], hidden: int = 192, gram_width: int = 32) -> None:
        super().__init__()
        self.class_counts = list(class_counts)
        self.grams = nn.Embedding(GRAM_BUCKETS, gram_width, padding_idx=0)
        nn.init.zeros_(self.grams.weight)
        self.layers = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(3 * DIMENSIONS + gram_width, hidden),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(hidden, sum(class_counts)),
        )

    def forward(self, vectors: Tensor, grams: Tensor) -> Tensor:
        """Log-probabilities [B, all classes]."""
        if self.training:
            grams = grams * (torch.rand(grams.shape, device=grams.device) > 0.3)
        logits = self.layers(torch.cat([4 * vectors, self.grams(grams).sum(dim=1)], dim=1))
        return torch.cat([part.log_softmax(dim=1) for part in logits.split(self.class_counts, dim=1)], dim=1)


class Scorer(nn.Module):
    """Weighs each candidate's evidence in the light of what is asked, then looks again knowing its rivals."""

    def __init__(self, features: int, facts: int, hidden: int = 64, dropout: float = 0.25) -> None:
        super().__init__()
        self.meaning = nn.Sequential(nn.Dropout(0.4), nn.Linear(DIMENSIONS, QUESTION_WIDTH))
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
        features = self._thinned(features)
        question, facts = (
            facts[:, :DIMENSIONS],
            nn.functional.dropout(facts[:, DIMENSIONS:], self.dropout, self.training),
        )
        facts = torch.cat([self.meaning(4 * question), facts], dim=1)
        absent = (present - 1) * 1e4
        scale, shift = self.context(facts).unsqueeze(1).chunk(2, dim=2)
        hidden = self.second(
            self._thinned((self.first(features) * (1 + scale) + shift).relu())
        ).relu()  # [B, N, hidden]
        first = self.first_score(hidden).squeeze(2) + absent
        leaders = torch.stack([first.softmax(dim=1), (first / 3).softmax(dim=1)], dim=1) @ hidden
        summary = torch.cat([leaders.flatten(1), facts], dim=1)
        scale, shift = self.rivals(summary).unsqueeze(1).chunk(2, dim=2)
        final = first + self.final_score((hidden * (1 + scale) + shift).relu()).squeeze(2)
        return torch.cat([final, self.no_answer(summary)], dim=1)

    def _thinned(self, values: Tensor) -> Tensor:
        """Dropout with one mask for all of a question's candidates, which costs far less than one for each."""
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), self.dropout) if self.training else values


class Ensemble(nn.Module):
    def __init__(self, members: Sequence[Scorer]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, features: Tensor, facts: Tensor, present: Tensor) -> Tensor:
        return torch.stack([member(features, facts, present).log_softmax(dim=1) for member in self.members]).mean(dim=0)
