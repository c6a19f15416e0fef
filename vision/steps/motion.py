"""What changed from one frame to the next, finely enough to tell a letter from the pointer."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.boxes import Box, Pixels

CELL = 4  # pixels on a side
FAINT, STRONG = 11, 45  # grey levels
FAINT_SHARE, STRONG_SHARE = 0.55, 0.06  # of a cell's pixels. Compression moves some pixels faintly, but not most
JOINED_CELLS = 3  # changes this near are one patch
WINDOW_CELLS = 5  # and one window: a white one over a white page changes only where it has ink
WINDOW_DENSITY = 0.22  # the share of its box that must have changed, gaps filled


class Motion:
    def __init__(self, before: Pixels, after: Pixels) -> None:
        self.levels = np.asarray(cv2.absdiff(before, after), np.uint8)
        self._cells = np.zeros((max(1, after.shape[0] // CELL), max(1, after.shape[1] // CELL)), np.uint8)
        faint = np.asarray(cv2.threshold(self.levels, FAINT, 255, cv2.THRESH_BINARY)[1], np.uint8)
        # Most frames change in a small part, if at all.
        x, y, width, height = cv2.boundingRect(faint)
        self._part = Box.between(x // CELL, y // CELL, (x + width) / CELL + 1, (y + height) / CELL + 1).clip(
            Box.of(self._cells)
        )
        if width and self._part.area:
            region = self._part.scale(CELL)
            strong = cv2.threshold(region.crop(self.levels), STRONG, 255, cv2.THRESH_BINARY)[1]
            shares = [
                cv2.resize(each, self._part[2:], interpolation=cv2.INTER_AREA) for each in (region.crop(faint), strong)
            ]
            self._part.crop(self._cells)[:] = (shares[0] > 255 * FAINT_SHARE) | (shares[1] > 255 * STRONG_SHARE)

    def touches(self, box: Box) -> bool:
        return bool(box.scale(1 / CELL).crop(self._cells).any())

    def patches(self, outside: Sequence[Box] = ()) -> list[Box]:
        return [box for box, cells in self._components(outside, JOINED_CELLS) if cells > 1]

    def windows(self, outside: Sequence[Box], width: float, height: float) -> list[Box]:
        if self._part.width * CELL <= width or self._part.height * CELL <= height:
            return []
        large = (
            each
            for each in self._components(outside, WINDOW_CELLS)
            if each[0].width > width and each[0].height > height
        )
        return [box for box, cells in large if cells * CELL**2 > WINDOW_DENSITY * box.area or min(box[2:]) > 4 * height]

    def _components(self, outside: Sequence[Box], reach: int) -> list[tuple[Box, int]]:
        part = self._part.grow(reach).clip(Box.of(self._cells))
        cells = part.crop(self._cells).copy()
        for box in outside:
            box.scale(1 / CELL).shift(-part.x, -part.y).crop(cells)[:] = 0
        if not cells.any():
            return []
        closed = cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
        rows = cv2.connectedComponentsWithStats(closed)[2][1:].tolist()
        return [(Box(*row[:4]).shift(part.x, part.y).scale(CELL), row[4]) for row in rows]
