"""A question in its moment, and what any model makes of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from qa.arrays import Floats, largest
from tutorials.video import Video
from vision.boxes import Box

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
