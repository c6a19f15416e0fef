"""Undoing an editor's zooms and pans, so that the rest of vision sees a screen that stands still."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import Box, Pixels
from vision.cues import VIEW, Sighting
from vision.detection import shrink
from vision.tracking.shots import Shot

# Telling that the whole picture moved. Distances are in pixels of a copy of this width.
WIDTH = 640
NOISE = 20  # grey levels
BLOCKS = (4, 4)
LEAST_CHANGED_BLOCKS, CHANGED_BLOCK_LEVEL = 9, 1  # of 255, where a changed pixel is 255
MOST_CORNERS, LEAST_CORNERS = 300, 25
AGREEMENT_PIXELS = 0.5
LEAST_AGREEING = 0.3  # share of the corners
LEAST_SPREAD = 0.7  # of the agreeing corners, as a share of all corners' width and height
MOST_LEFT_BEHIND = 0.1  # share of corners that stand still: a map or a page moves under its toolbars
STILL_PIXELS, MOVED_PIXELS = 0.15, 0.6
KEY_SECONDS = 2.0  # how long one picture serves to measure from

# When the steady screen is given up, and the frame is read as it is
MOST_ZOOM = 2.3
LEAST_KNOWN = 0.75  # share of the view that lies on the steady screen

# What counts as a change through a zoom, in grey levels
SHARP_NOISE, SMOOTH_NOISE = 24, 6
NEW_VIEW = 0.015  # how far an edge of the view may move, as a share of its width, before it is noted again

Matrix = NDArray[np.float64]  # 3 x 3, from the steady screen to the frame, in the small copy's pixels
UNMOVED = np.eye(3)


class Camera:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size, self._scale = size, min(1.0, WIDTH / size[0])
        self._corners = (
            np.array([[0, size[0], 0, size[0]], [0, 0, size[1], size[1]], [1 / self._scale] * 4]) * self._scale
        )
        self._key: tuple[Shot, Pixels] | None = None  # steady, and its small copy
        self._steady: Shot | None = None  # None while the frame needs no moving
        self._matrix = UNMOVED
        self._previous: Pixels | None = None
        self._views: list[Sighting] = []

    def steady(self, shot: Shot) -> Shot:
        small, previous = shrink(shot.grey, self._scale), self._previous
        self._previous = small
        self._key = self._key or (shot, small)
        if _changed_all_over(small, self._key[1] if self._steady is None or previous is None else previous) or (
            self._steady and _changed_all_over(self._placed(small), self._key[1])
        ):
            self._follow(shot, small)
        self._note_view(shot.time)
        if self._steady is None:
            return shot
        self._steady = self._updated(self._steady, shot)
        if shot.time - self._key[0].time > KEY_SECONDS:
            self._key = self._steady, shrink(self._steady.grey, self._scale)
        return self._steady

    def views(self, duration: float) -> list[Sighting]:
        self._steady = None
        self._note_view(duration)
        return [view for view in self._views if view.end > view.begin]

    def _placed(self, small: Pixels) -> Pixels:
        """The small copy on the steady screen. What is out of view is as in the key."""
        under = self._key[1].copy() if self._key else small
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_TRANSPARENT
        return np.asarray(cv2.warpAffine(small, self._matrix[:2], small.shape[::-1], under, flags, border), np.uint8)

    def _follow(self, shot: Shot, small: Pixels) -> None:
        key, key_small = self._key or (shot, small)
        view = self._view().scale(self._scale).grow(-6)
        step = _motion(key_small, self._placed(small), view)
        matrix = UNMOVED if step is None else self._matrix @ step
        moved = float(np.abs(matrix @ self._corners - self._corners).max())
        if self._steady is None and STILL_PIXELS < moved < MOVED_PIXELS:
            return  # too little to tell yet
        self._matrix = matrix
        if moved < MOVED_PIXELS or matrix[0, 0] > MOST_ZOOM or self._view().inside(shot.box) < LEAST_KNOWN:
            self._key, self._steady, self._matrix = (shot, small), None, UNMOVED
        elif self._steady is None:
            self._steady = Shot(key.pixels, key.time, self._size)

    def _view(self) -> Box:
        corners = np.linalg.inv(self._matrix) @ self._corners / self._scale
        return Box.between(*corners[:2, 0].tolist(), *corners[:2, 3].tolist())

    def _updated(self, steady: Shot, shot: Shot) -> Shot:
        """Only what really changed is taken from the frame, since resampling makes every edge flicker."""
        zoom, matrix = float(self._matrix[0, 0]), self._matrix[:2].copy()
        matrix[:, 2] = matrix[:, 2] / self._scale + (1 - zoom) * (0.5 / self._scale - 0.5)
        frame = cv2.GaussianBlur(shot.pixels, (0, 0), 0.35 * zoom) if zoom > 1.5 else shot.pixels
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_TRANSPARENT
        placed = cv2.warpAffine(frame, matrix, self._size, steady.pixels.copy(), flags, border)
        changed = _differing(np.asarray(cv2.cvtColor(placed, cv2.COLOR_RGB2GRAY), np.uint8), steady.grey)
        pixels = cv2.copyTo(placed, changed, steady.pixels.copy()) if changed.any() else steady.pixels
        return Shot(np.asarray(pixels, np.uint8), shot.time, self._size)

    def _note_view(self, now: float) -> None:
        view, last = self._view(), self._views[-1] if self._views and not self._views[-1].end else None
        if last and (self._steady is None or np.abs(np.subtract(view, last.box)).max() > NEW_VIEW * view.width):
            self._views[-1], last = replace(last, end=now), None
        if self._steady and not last:
            self._views.append(Sighting(VIEW, view, 1.0, now, frame=Box(0, 0, *self._size)))


def _changed_all_over(one: Pixels, other: Pixels) -> bool:
    changed = cv2.threshold(cv2.absdiff(one, other), NOISE, 255, cv2.THRESH_BINARY)[1]
    if cv2.countNonZero(changed) < LEAST_CORNERS * BLOCKS[0] * BLOCKS[1]:
        return False
    blocks = cv2.resize(changed, BLOCKS, interpolation=cv2.INTER_AREA)
    return bool((blocks >= CHANGED_BLOCK_LEVEL).sum() >= LEAST_CHANGED_BLOCKS)


def _motion(before: Pixels, after: Pixels, view: Box) -> Matrix | None:
    """The zoom and pan from one picture to the other, if all of it moved together."""
    mask = np.zeros_like(before)
    view.crop(mask)[:] = 1
    corners = cv2.goodFeaturesToTrack(before, MOST_CORNERS, 0.02, 10, mask=mask)
    if corners is None or len(corners) < LEAST_CORNERS:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(15, 15), maxLevel=4)
    starts, ends = corners[found[:, 0] == 1, 0], moved[found[:, 0] == 1, 0]
    if len(starts) < LEAST_CORNERS:
        return None
    fitted, agreeing = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=AGREEMENT_PIXELS)
    if fitted is None or agreeing.mean() < LEAST_AGREEING:
        return None
    expected = np.abs(starts @ fitted[:, :2].T + fitted[:, 2] - starts).max(axis=1)
    left_behind = (np.abs(ends - starts).max(axis=1) < STILL_PIXELS) & (expected > MOVED_PIXELS)
    spread = np.ptp(starts[agreeing[:, 0] == 1], axis=0) / (np.ptp(starts, axis=0) + 1)
    if expected.max() > MOVED_PIXELS and (left_behind.mean() > MOST_LEFT_BEHIND or spread.min() < LEAST_SPREAD):
        return UNMOVED
    middle = np.append(starts.mean(axis=0), 1)
    zoom = fitted[0, 0]  # nobody turns a screen, so any turn is noise
    x, y = fitted @ middle - zoom * middle[:2]
    return np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]])


def _differing(one: Pixels, other: Pixels) -> Pixels:
    near, soft = np.ones((3, 3), np.uint8), [cv2.blur(each, (3, 3)) for each in (one, other)]
    sharp = cv2.max(*(cv2.subtract(a, cv2.dilate(b, near)) for a, b in (soft, soft[::-1])))
    smooth = cv2.absdiff(*(cv2.blur(each, (13, 13)) for each in (one, other)))
    edges = cv2.dilate(cv2.morphologyEx(soft[1], cv2.MORPH_GRADIENT, near), np.ones((13, 13), np.uint8))
    changed = (sharp > SHARP_NOISE) | (smooth > SMOOTH_NOISE + edges // 12)
    return np.asarray(cv2.dilate(changed.view(np.uint8), np.ones((17, 17), np.uint8)), np.uint8)
