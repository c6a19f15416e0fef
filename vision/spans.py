"""Finding what is on screen at some time, quickly even in a long video."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

import numpy as np


class _Lasting(Protocol):
    @property
    def begin(self) -> float: ...

    @property
    def end(self) -> float: ...


Timed = TypeVar("Timed", bound=_Lasting)


class Spans(Generic[Timed]):
    def __init__(self, spans: Iterable[Timed]) -> None:
        self._spans = list(spans)
        self.begins = np.array([span.begin for span in self._spans], np.float64)
        self.ends = np.array([span.end for span in self._spans], np.float64)

    def touching(self, begin: float, end: float) -> list[Timed]:
        """The spans that overlap `begin` to `end`, both included, in their original order."""
        return [self._spans[at] for at in np.flatnonzero((self.begins <= end) & (self.ends >= begin)).tolist()]

    def throughout(self, begin: float, end: float) -> list[Timed]:
        """The spans that last from `begin` to `end` or longer."""
        return [span for span in self.touching(begin, begin) if end <= span.end]
