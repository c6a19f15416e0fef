"""Finding what is on screen at some time, without going through the whole of a long video."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from vision.cues import Cue, Sighting

Timed = TypeVar("Timed", Cue, Sighting)


class Spans(Generic[Timed]):
    def __init__(self, spans: Iterable[Timed]) -> None:
        self._spans: list[Timed] = list(spans)
        self._by_minute: dict[int, list[int]] = defaultdict(list)
        for number, span in enumerate(self._spans):
            for minute in _minutes(span.begin, span.end):
                self._by_minute[minute].append(number)

    def touching(self, begin: float, end: float) -> list[Timed]:
        """Those that have any moment from `begin` to `end`, in the order given."""
        numbers = sorted({number for minute in _minutes(begin, end) for number in self._by_minute[minute]})
        return [span for number in numbers if (span := self._spans[number]).begin <= end and begin <= span.end]

    def throughout(self, begin: float, end: float) -> list[Timed]:
        return [span for span in self.touching(begin, begin) if end <= span.end]


def _minutes(begin: float, end: float) -> range:
    return range(int(begin // 60), int(end // 60) + 1)
