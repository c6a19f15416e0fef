"""A question in its moment, and what any model makes of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tutorials.video import Box, Video

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
# Well under a half, since the rest of the probability is shared among many wrong answers.
REFUSE_ABOVE = 0.2


@dataclass(frozen=True)
class Query:
    """`previous` names the last answer, for follow-ups. `box` is what the viewer points at; a point has no size."""

    text: str
    video: Video
    t: float
    sentence: int | None
    previous: str | None = None
    box: Box | None = None


@dataclass(frozen=True)
class Ranking:
    """Log-probabilities of the concepts, in the catalog's order, and the probability that none is the answer."""

    scores: Floats
    no_answer: float = 0.0

    @property
    def refuses(self) -> bool:
        return self.no_answer > max(REFUSE_ABOVE, float(np.exp(self.scores.max())) / 2)

    def best(self, count: int) -> list[int]:
        """Positions, best first; ties go in the catalog's order."""
        leading = np.flatnonzero(self.scores >= self.scores[largest(self.scores, count)].min())
        return [int(at) for at in leading[np.argsort(-self.scores[leading], kind="stable")[:count]]]


Ranker = Callable[[Query], Ranking]


def dot(left: Floats, right: Floats) -> Floats:
    """`left @ right` for a vector and a matrix, on this thread: waking BLAS's threads can cost 20 times the product."""
    product: Floats = np.einsum("i,ij->j", left, right) if left.ndim == 1 else np.vecdot(left, right)
    return product


def largest(values: Floats, count: int) -> Indices:
    """The positions of the largest values, in no order."""
    return np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    result: Floats = shifted - np.log(np.exp(shifted).sum())
    return result
