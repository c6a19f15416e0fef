"""What was on screen in each frame, merged into intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vision.boxes import Box

FPS = 10
MOSTLY_HIDDEN = 0.8


@dataclass(frozen=True)
class Sight:
    """One thing in one frame. Its name is None if the pack has no concept for it."""

    type: str
    name: str | None
    box: Box | None
    title: str = ""  # a dialog's title bar


def hidden(box: Box, covers: Iterable[Box]) -> bool:
    """Whether so little of `box` is left in view that nobody could be asked to name it."""
    covered = np.zeros((box.height, box.width), dtype=np.uint8)
    for cover in covers:
        cover.shift(-box.x, -box.y).crop(covered).fill(1)
    return not box.area or bool(covered.mean() > MOSTLY_HIDDEN)


class Timeline:
    """A cue lasts from `begin` up to but not including `end`. A thing that moves begins a new cue."""

    def __init__(self) -> None:
        self.frames = 0
        self.cues: list[dict[str, Any]] = []
        self.steps: list[dict[str, Any]] = []
        self.controls: list[dict[str, Any]] = []
        self._current: dict[Sight, dict[str, Any]] = {}

    @property
    def now(self) -> float:
        return self.frames / FPS

    def add_frame(self, sights: Sequence[Sight]) -> None:
        self._current = {sight: self._current.get(sight) or self._begin(sight) for sight in sights}
        self.frames += 1
        for cue in self._current.values():
            cue["end"] = self.now

    def choose(self, menu: str, item: str) -> None:
        """Note that `item` is being clicked in the open `menu`."""
        for sight, cue in self._current.items():
            if (sight.type, sight.name) == ("menu", menu):
                cue["chosen"] = item

    def _begin(self, sight: Sight) -> dict[str, Any]:
        box = list(sight.box) if sight.box else None
        cue = {"type": sight.type, "name": sight.name, "begin": self.now, "end": self.now, "box": box}
        self.cues.append(cue | {"title": sight.title} if sight.title else cue)
        return self.cues[-1]
