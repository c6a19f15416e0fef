"""A window's outline, which tells its whole box, and whether it is still there, better than its looks do."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import SAME_PLACE_IOU, Box, Pixels

EDGE_LEVELS = 9  # the step in grey, over two pixels, that marks an edge
SLACK_PIXELS = 2  # by which a side may miss its edge
INWARD_PIXELS = 30  # how far inside a detected box its true side may lie
LEAST_CANDIDATE = 0.5  # share of a detected side along which an edge must run
LEAST_SIDE, LEAST_MEAN = 0.3, 0.62  # the same for the weakest side of a window, and for all four
CORNER_PIXELS = (6, 24)  # the stretch of each side, from a corner, that must be an edge
CANDIDATES = 6  # for each side
LEAST_SIZE_PIXELS = 30

Edges = tuple[Pixels, Pixels]  # upright and level ones, as 0 or 1


def edges_of(grey: Pixels) -> Edges:
    upright, level = np.zeros_like(grey), np.zeros_like(grey)
    upright[:, 1:-1] = cv2.absdiff(grey[:, 2:], grey[:, :-2]) > EDGE_LEVELS
    level[1:-1] = cv2.absdiff(grey[2:], grey[:-2]) > EDGE_LEVELS
    return upright, level


def new_edges(now: Edges, before: Edges) -> Edges:
    """Dimming the screen makes no new edge. Text that was there is no straight one, and so hides none."""
    long = (np.ones((25, 1), np.uint8), np.ones((1, 25), np.uint8))
    upright, level = (
        each & (cv2.morphologyEx(old, cv2.MORPH_OPEN, run) == 0)
        for each, old, run in zip(now, before, long, strict=True)
    )
    return np.asarray(upright, np.uint8), np.asarray(level, np.uint8)


def sides_shown(edges: Edges, box: Box, covers: Sequence[Box] = ()) -> list[float | None]:
    """For each side, the share of it that is an edge. None where it is hidden, or is the screen's own border."""
    shares: list[float | None] = []
    screen = Box.of(edges[0])
    for axis, at in ((0, box.x), (1, box.y), (0, box.right), (1, box.bottom)):
        reach = 2 * SLACK_PIXELS + 1
        band = (
            Box(at - SLACK_PIXELS, box.y, reach, box.height)
            if axis == 0
            else Box(box.x, at - SLACK_PIXELS, box.width, reach)
        )
        band = band.clip(screen)
        visible = np.ones(band[:1:-1], np.uint8)
        for cover in covers:
            cover.grow(4).shift(-band.x, -band.y).crop(visible)[:] = 0
        along = visible.min(axis=1 - axis) > 0 if band.area else np.zeros(0, bool)
        if not 3 < at < screen[2 + axis] - 3 or along.sum() < 0.15 * box[3 - axis]:
            shares.append(None)
        else:
            found = band.crop(edges[axis])
            shares.append(float((found[along] if axis == 0 else found[:, along].T).mean(axis=0).max()))
    return shares


def is_outlined(edges: Edges, box: Box, covers: Sequence[Box] = ()) -> bool:
    shares = [each for each in sides_shown(edges, box, covers) if each is not None]
    return len(shares) >= 2 and sorted(shares)[len(shares) > 3] >= LEAST_SIDE and float(np.mean(shares)) >= LEAST_MEAN


def outline_around(edges: Edges, seed: Box, trusted: bool = False) -> Box | None:
    """The largest rectangle of these edges that takes in the seed, give or take a little.

    If the seed is `trusted`, one that is much like it comes first.
    """
    screen = Box.of(edges[0])
    seed = seed.clip(screen)
    if min(seed[2:]) < LEAST_SIZE_PIXELS:
        return None
    profiles = [edges[0][seed.y : seed.bottom].mean(axis=0), edges[1][:, seed.x : seed.right].mean(axis=1)]
    places = [
        _candidates(profiles[side % 2], at, -1 if side < 2 else 1, min(INWARD_PIXELS, seed[2 + side % 2] // 4))
        for side, at in enumerate((seed.x, seed.y, seed.right, seed.bottom))
    ]
    sums = [
        np.cumsum(edges[0][:, sorted({*places[0], *places[2]})].T, axis=1),
        np.cumsum(edges[1][sorted({*places[1], *places[3]})], axis=1),
    ]
    rows = [dict(zip(sorted({*places[axis], *places[axis + 2]}), sums[axis], strict=True)) for axis in (0, 1)]

    def share(axis: int, at: int, start: int, end: int) -> float:
        on_border = not 0 < at < screen[2 + axis] - 1
        return (
            1.0
            if on_border
            else int(rows[axis][at][max(start, end)] - rows[axis][at][min(start, end)]) / max(1, abs(end - start))
        )

    def is_window(left: int, top: int, right: int, bottom: int) -> bool:
        sides = [share(0, x, top, bottom) for x in (left, right)] + [share(1, y, left, right) for y in (top, bottom)]
        if (
            min(sides) < LEAST_SIDE
            or sum(sides) < 4 * LEAST_MEAN
            or min(right - left, bottom - top) < LEAST_SIZE_PIXELS
        ):
            return False
        # Its sides must meet, or a line that only lies beyond one could be taken for it.
        near, far = CORNER_PIXELS
        met = [
            min(share(0, x, y + down * near, y + down * far), share(1, y, x + across * near, x + across * far)) > 0.5
            for y, down in ((top, 1), (bottom, -1))
            for x, across in ((left, 1), (right, -1))
        ]
        return all(met[one] or met[other] for one, other in ((0, 1), (2, 3), (0, 2), (1, 3)))

    found = (Box.between(*corners) for corners in product(*places) if is_window(*corners))
    inner = (box for box in found if box.area < 0.9 * screen.area)
    return max(inner, key=lambda box: (trusted and box.iou(seed) > SAME_PLACE_IOU, box.area), default=None)


def _candidates(profile: NDArray[np.float64], at: int, outwards: int, inwards: int) -> list[int]:
    """Where a side may be: the nearest and the farthest strong edges, and the screen's border."""
    peaks = np.flatnonzero(
        (profile >= LEAST_CANDIDATE) & (profile >= np.maximum(np.roll(profile, 1), np.roll(profile, -1)))
    )
    near = sorted((int(each) for each in peaks if (each - at) * outwards >= -inwards), key=lambda each: each * outwards)
    apart = [each for each, following in zip(near, [*near[1:], -9], strict=False) if abs(each - following) > 2]
    border = 0 if outwards < 0 else len(profile) - 1
    return [
        *dict.fromkeys(
            [*apart[: CANDIDATES // 2], *apart[-CANDIDATES // 2 :], *[border] * (abs(border - at) < 2 * INWARD_PIXELS)]
        )
    ]
