"""Which parts of a recording changed, and when, on a coarse grid."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import Box, Pixels
from vision.frames import Frame

WIDTH = 960  # frames are compared at about this width
CELL = 8
NOISE = 14  # grey levels that compression may move a pixel
RESTLESS_SECONDS = 2.0

Cells = NDArray[np.bool_]


class Changes:
    def __init__(self, size: tuple[int, int]) -> None:
        self.shrink = max(1, round(size[0] / WIDTH + 0.2))
        self._size = (max(1, size[0] // self.shrink), max(1, size[1] // self.shrink))
        self.grey: Pixels = np.zeros(self._size[::-1], np.uint8)
        self.moving = self.differing(self.grey)  # since the previous frame
        self.time = -1.0
        self._changed_at = np.zeros(self.moving.shape)
        self._activity = np.zeros(self.moving.shape)

    def advance(self, frame: Frame) -> None:
        before, self.grey = self.grey, frame.grey(self._size)
        self.moving = self.differing(before)
        self._changed_at[self.moving] = frame.time
        self._activity += (self.moving - self._activity) * min(0.15, (frame.time - self.time) / RESTLESS_SECONDS)
        self.time = frame.time

    @property
    def restless(self) -> Cells:
        """What never holds still: a presenter's face, a playing film, a selection's outline."""
        return np.asarray(cv2.dilate((self._activity > 0.4).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0)

    def differing(self, earlier: Pixels, noise: int = NOISE) -> Cells:
        changed = cv2.threshold(cv2.absdiff(self.grey, earlier), noise, 255, cv2.THRESH_BINARY)[1]
        padded = cv2.copyMakeBorder(changed, 0, -changed.shape[0] % CELL, 0, -changed.shape[1] % CELL, 0)
        for _ in range(3):  # halving thrice is quicker than averaging cells
            padded = cv2.resize(padded, None, fx=0.5, fy=0.5)
        return np.asarray(padded > 9)

    def outside(self, cells: Cells, covers: Sequence[Box]) -> Cells:
        """Those of the cells that are clear of the boxes and their shadows."""
        cells = cells.copy()
        for cover in covers:
            cells[self.cells(cover.grow(8))] = False
        return cells

    def cells(self, box: Box) -> tuple[slice, slice]:
        step = CELL * self.shrink
        x, y = max(0, round(box.x / step)), max(0, round(box.y / step))
        return slice(y, max(y + 1, round(box.bottom / step))), slice(x, max(x + 1, round(box.right / step)))

    def crop(self, box: Box) -> Pixels:
        return box.scale(1 / self.shrink).crop(self.grey)

    def patches(self, cells: Cells) -> list[Box]:
        """The boxes of connected changes."""
        if not cells.any():
            return []
        rows = cv2.connectedComponentsWithStats(cells.astype(np.uint8))[2][1:, :4]
        return [Box(*row).scale(CELL * self.shrink) for row in rows.tolist()]

    def when(self, box: Box, since: float, among: Cells | None = None) -> float:
        """When most of what changed in `box` after `since` did so; now, if nothing did."""
        cells = self.cells(box)
        changed = (self._changed_at[cells] > since) & (True if among is None else among[cells])
        times, counts = np.unique(self._changed_at[cells][changed], return_counts=True)
        return float(times[counts.argmax()]) if times.size else self.time
