"""Following a long control's borders to its ends. The network sees too little of it at once to be sure of them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import Box, Pixels

EDGE_LEVELS = 7  # the step in grey, over two pixels, that marks a border
SEARCH_PIXELS = 4  # above and below where the network put one
LEAST_STRAIGHTNESS = 0.6
MOST_BREAK_PIXELS = 22  # in one border alone, as under the pointer
CORNER_PIXELS = 3
CROSSING = 0.9  # share of its height
END_PIXELS = 6  # how far inside the piece its own end may lie


def to_its_ends(image: Pixels, box: Box, within: Box) -> Box:
    band = Box(within.x, box.y - SEARCH_PIXELS - 1, within.width, box.height + 2 * SEARCH_PIXELS + 2).clip(within)
    grey = cv2.cvtColor(band.crop(image), cv2.COLOR_RGB2GRAY) if image.ndim == 3 else band.crop(image)
    if band.height < box.height + 2 or box.height < 12:
        return box
    edges = cv2.absdiff(grey[2:], grey[:-2]) > EDGE_LEVELS
    left, right = box.x - band.x, box.right - band.x
    straightness, reach = edges[:, left:right].mean(axis=1), 2 * SEARCH_PIXELS
    top, bottom = int(straightness[:reach].argmax()), len(edges) - 1 - int(straightness[::-1][:reach].argmax())
    if min(straightness[top], straightness[bottom]) < LEAST_STRAIGHTNESS:
        return box
    upper, lower = (edges[max(0, row - 1) : row + 2].max(axis=0) for row in (top, bottom))
    # A border across it, beyond the piece that was found, is its end or its neighbour's start.
    inner = grey[top + 3 : bottom]
    across = (
        np.pad((cv2.absdiff(inner[:, 2:], inner[:, :-2]) > EDGE_LEVELS).mean(axis=0) > CROSSING, 1)
        if inner.size
        else np.zeros_like(upper)
    )
    across[left + END_PIXELS : right - END_PIXELS] = False
    upper, lower, middle = upper & ~across, lower & ~across, (left + right) // 2
    before, after = _reach(upper[middle::-1], lower[middle::-1]), _reach(upper[middle:], lower[middle:])
    return box.join(Box.between(band.x + middle - before, box.y, band.x + middle + after, box.bottom).clip(within))


def _reach(upper: NDArray[np.bool_], lower: NDArray[np.bool_]) -> int:
    end = int((~np.append(upper | lower, False)).argmax())
    both = np.flatnonzero((upper & lower)[:end])
    breaks = np.flatnonzero(np.diff(both) > MOST_BREAK_PIXELS)
    return int(both[breaks[0] if len(breaks) else -1]) + CORNER_PIXELS // 2 if len(both) else 0


def between_borders(image: Pixels, box: Box, texts: Sequence[Box], least_gap: int) -> list[Box]:
    """The cell of each text, if borders cross the box between them, and lie at least so far apart."""
    margin = max(2, box.height // 7)  # so that a caret is too short for a border
    inner = box.grow(-margin).crop(image).astype(np.int16)
    if len(texts) < 2 or not inner.size:
        return []
    steps = np.abs(inner[:, 2:] - inner[:, :-2]).reshape(len(inner), inner.shape[1] - 2, -1).max(axis=2)
    crossed = np.flatnonzero((steps > EDGE_LEVELS).mean(axis=0) > CROSSING) + box.x + margin + 1
    borders = [int(x) for x in crossed if not any(text.x < x < text.right for text in texts)]
    among = [x for x in borders if min(text.right for text in texts) <= x <= max(text.x for text in texts)]
    if not among or np.ptp(among) < least_gap:
        return []

    def cell(text: Box) -> Box:
        left = max((x for x in borders if x <= text.x), default=box.x)
        return Box.between(left, box.y, min((x for x in borders if x >= text.right), default=box.right), box.bottom)

    return list(map(cell, texts))
