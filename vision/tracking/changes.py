"""Which parts of a recording changed, and when, on a coarse grid."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import Box, Pixels
from vision.tracking.shots import Shot

WIDTH = 960  # pixels: frames are compared at about this width
SHRINK_BIAS = 0.2  # added before the shrinking factor is rounded, to favour the smaller size
CELL_HALVINGS = 3
CELL = 1 << CELL_HALVINGS  # pixels on a side, at that width
NOISE = 14  # grey levels that compression may move a pixel
CHANGED_CELL_LEVEL = 9  # a cell's mean must pass this, where a changed pixel is 255 and any other 0
SHADOW_PIXELS = 8  # around a window

# A cell's activity is a running mean of how often it changes, from 0 to 1.
RESTLESS_SECONDS = 2.0  # what that mean spans
MOST_FRAME_WEIGHT = 0.15  # of one frame in that mean
RESTLESS_ACTIVITY = 0.4
RESTLESS_SPREAD_CELLS = (5, 5)  # the neighbourhood that counts as restless with a cell

Cells = NDArray[np.bool_]


class Changes:
    def __init__(self, size: tuple[int, int]) -> None:
        self.shrink = max(1, round(size[0] / WIDTH + SHRINK_BIAS))
        self._size = (max(1, size[0] // self.shrink), max(1, size[1] // self.shrink))
        self.grey: Pixels = np.zeros(self._size[::-1], np.uint8)
        self.moving = self.differing(self.grey)  # since the previous frame
        self.time = -1.0
        self._changed_at = np.zeros(self.moving.shape)
        self._activity = np.zeros(self.moving.shape)

    def advance(self, frame: Shot) -> None:
        before, self.grey = self.grey, np.asarray(cv2.resize(frame.grey, self._size), np.uint8)
        self.moving = self.differing(before)
        self._changed_at[self.moving] = frame.time
        weight = min(MOST_FRAME_WEIGHT, (frame.time - self.time) / RESTLESS_SECONDS)
        self._activity += (self.moving - self._activity) * weight
        self.time = frame.time

    @property
    def restless(self) -> Cells:
        """The cells that keep changing: a presenter's face, a playing film, a selection's outline."""
        active = (self._activity > RESTLESS_ACTIVITY).astype(np.uint8)
        return np.asarray(cv2.dilate(active, np.ones(RESTLESS_SPREAD_CELLS, np.uint8)) > 0)

    def differing(self, earlier: Pixels, noise: int = NOISE) -> Cells:
        changed = cv2.threshold(cv2.absdiff(self.grey, earlier), noise, 255, cv2.THRESH_BINARY)[1]
        padded = cv2.copyMakeBorder(changed, 0, -changed.shape[0] % CELL, 0, -changed.shape[1] % CELL, 0)
        for _ in range(CELL_HALVINGS):  # halving is quicker than averaging cells
            padded = cv2.resize(padded, None, fx=0.5, fy=0.5)
        return np.asarray(padded > CHANGED_CELL_LEVEL)

    def outside(self, cells: Cells, covers: Sequence[Box]) -> Cells:
        """A copy of `cells`, cleared under the `covers` and their shadows."""
        cells = cells.copy()
        for cover in covers:
            cells[self.cells(cover.grow(SHADOW_PIXELS))] = False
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
        """The time after `since` at which the most cells in `box` last changed, or now if none did."""
        cells = self.cells(box)
        changed = (self._changed_at[cells] > since) & (True if among is None else among[cells])
        times, counts = np.unique(self._changed_at[cells][changed], return_counts=True)
        return float(times[counts.argmax()]) if times.size else self.time
