"""The network of Zhao et al., "Video Question Answering on Screencast Tutorials", IJCAI 2020, section 5.

Shapes: B questions, W steps in the window, S = 3 cue streams, U distinct sentences, L words, A answers.
"""

from typing import Any

import torch
from torch import Tensor, nn

from qa.paper.inputs import FRAME_FEATURES, STREAMS, PaperSettings

FILTER_WIDTHS = (3, 4, 5)  # words


class SentenceEncoder(nn.Module):
    """Kim (2014): word embedding, convolution and max pooling."""

    def __init__(self, word_vectors: Tensor, filters: int, dropout: float) -> None:
        super().__init__()
        self.words = nn.Embedding(len(word_vectors), word_vectors.shape[1], padding_idx=0, _weight=word_vectors.clone())
        self.convolutions: Any = nn.ModuleList(
            nn.Conv1d(word_vectors.shape[1], filters, width) for width in FILTER_WIDTHS
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, words: Tensor) -> Tensor:
        length, present = words.shape[1], (words >= 0).unsqueeze(2)
        padded = nn.functional.pad(words.clamp(min=0), (0, max(FILTER_WIDTHS) - 1))
        distinct, rows = torch.unique(padded, return_inverse=True)
        embedded, rows = self.words(distinct), rows.view_as(padded)
        pooled = []
        for convolution in self.convolutions:
            # A batch repeats its words, so each filter's taps are applied once to a word, not once to each use of it.
            taps = torch.einsum("ve,fek->kvf", embedded, convolution.weight).contiguous().unbind()
            summed = sum(nn.functional.embedding(rows[:, at : at + length], tap) for at, tap in enumerate(taps))
            pooled.append(((summed + convolution.bias).relu() * present).max(dim=1).values)  # [U, filters]
        encoded: Tensor = self.dropout(torch.cat(pooled, dim=1))
        return encoded


class Attention(nn.Module):
    """A softmax over an MLP of the guide and each item (section 5.3)."""

    def __init__(self, guide: int, item: int, hidden: int) -> None:
        super().__init__()
        self.guide, self.item, self.score = nn.Linear(guide, hidden), nn.Linear(item, hidden), nn.Linear(hidden, 1)

    def forward(self, guide: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
        weights = self.score(torch.tanh(self.guide(guide).unsqueeze(-2) + self.item(items))).softmax(dim=-2)
        return (weights * items).sum(dim=-2), weights.squeeze(-1)


class PaperNetwork(nn.Module):
    def __init__(self, settings: PaperSettings, word_vectors: Tensor, answer_vectors: Tensor) -> None:
        super().__init__()
        self.settings = settings
        text, answer, state = len(FILTER_WIDTHS) * settings.filters, answer_vectors.shape[1], 2 * settings.hidden
        self.encoder = SentenceEncoder(word_vectors, settings.filters, settings.dropout)
        self.answers = nn.Parameter(answer_vectors.clone())
        self.dropout = nn.Dropout(settings.dropout)
        self.frame = nn.Linear(FRAME_FEATURES, answer)
        cue_width = {"spatial": answer, "dual": 0}.get(settings.attention, len(STREAMS) * answer)
        step = text * settings.transcript + {"none": 0, "cues": cue_width, "frames": answer}[settings.visual]
        self.gru = nn.GRU(step, settings.hidden, batch_first=True, bidirectional=True) if step else None
        self.temporal = Attention(text, state, settings.hidden)
        self.spatial = Attention(state if settings.attention == "dual" else text, answer, settings.hidden)
        self.fusion = nn.Linear(text + state * bool(step) + answer * (settings.attention == "dual"), answer)

    def forward(self, questions: Tensor, sentences: Tensor, window: Tensor, cues: Tensor, frames: Tensor) -> Tensor:
        return self.attend(questions, sentences, window, cues, frames)[0]

    def attend(
        self, questions: Tensor, sentences: Tensor, window: Tensor, cues: Tensor, frames: Tensor
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The answers' scores [B, A], and the temporal [B, W] and spatial [B, S] weights where they exist."""
        settings, middle = self.settings, self.settings.window
        question = self.encoder(questions)
        weights: dict[str, Tensor] = {}
        steps, fused = [], [question]
        if settings.transcript:
            steps.append(self.encoder(sentences)[window])  # [B, W, text]
        if settings.visual == "frames":
            steps.append(self.dropout(self.frame(frames)))
        if settings.visual == "cues":
            streams = self._encode_cues(cues)  # [B, W, S, answer]
            if settings.attention == "spatial":
                attended, spatial = self.spatial(question.unsqueeze(1), streams)
                weights["spatial"] = spatial[:, middle]
                steps.append(attended)
            elif settings.attention != "dual":
                steps.append(streams.flatten(2))
        if self.gru is not None:
            states, _ = self.gru(torch.cat(steps, dim=2))  # [B, W, state]
            context = states[:, middle]
            if settings.attention in ("temporal", "dual"):
                context, weights["temporal"] = self.temporal(question, states)
            fused.append(self.dropout(context))
            if settings.attention == "dual":
                attended_streams = (weights["temporal"][:, :, None, None] * streams).sum(dim=1)  # [B, S, answer]
                attended, weights["spatial"] = self.spatial(context, attended_streams)
                fused.append(attended)
        return self.dropout(self.fusion(torch.cat(fused, dim=1))) @ self.answers.T, weights

    def _encode_cues(self, cues: Tensor) -> Tensor:
        """A cue has its answer's embedding. Several panels on screen at once are averaged."""
        present = (cues > 0).unsqueeze(-1)
        vectors = nn.functional.embedding((cues - 1).clamp(min=0), self.answers) * present
        encoded: Tensor = self.dropout(vectors.sum(dim=-2) / present.sum(dim=-2).clamp(min=1))
        return encoded
