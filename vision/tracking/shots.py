"""A frame at the size that it is read at."""

from functools import cached_property, lru_cache

import cv2
import numpy as np

from vision.boxes import Box, Pixels
from vision.frames import Frame

MOST_WIDTH_PIXELS = 2560  # larger frames are shrunk before they are read


def shrinking(width: int) -> int:
    return -(-width // MOST_WIDTH_PIXELS)


class Shot:
    """Many are held at once, so only the last few that were asked for keep their colours."""

    def __init__(self, source: Frame | Pixels, time: float, size: tuple[int, int]) -> None:
        self._source, self.time = source, time
        self.box = Box(0, 0, *size)

    @cached_property
    def grey(self) -> Pixels:
        if isinstance(self._source, Frame):
            return self._source.grey(self.box[2:])
        return np.asarray(cv2.cvtColor(self._source, cv2.COLOR_RGB2GRAY), np.uint8)

    @property
    def pixels(self) -> Pixels:
        return _colours(self._source, self.box[2:]) if isinstance(self._source, Frame) else self._source


@lru_cache(maxsize=4)
def _colours(frame: Frame, size: tuple[int, int]) -> Pixels:
    return frame.pixels(size)
