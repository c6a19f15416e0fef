"""The last few seconds of a recording, and comparing pictures from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.boxes import Box, Pixels
from vision.controls.finding import Spot
from vision.tracking.shots import Shot

NOISE = 14  # grey levels that compression may move a pixel
INK = 45  # grey levels by which a letter changes one


@dataclass(frozen=True, eq=False)
class Moment:
    shot: Shot
    spot: Spot | None
    aura: Box  # what the pointer covers
    moved: bool  # the pointer, since the moment before
    patches: list[Box]  # what changed since then, the pointer's own trail left out
    windows: list[Box]  # those of them that have a window's size

    @property
    def time(self) -> float:
        return self.shot.time

    @property
    def tip(self) -> Box:
        """What the pointer hides, as against what its halo tints."""
        return Box(round(self.spot.x) - 6, round(self.spot.y) - 8, 22, 30) if self.spot else Box(0, 0, 0, 0)

    def points_at(self, box: Box) -> bool:
        return self.spot is not None and box.holds(self.spot.x, self.spot.y)


def difference(one: Moment, other: Moment, box: Box, least: int = NOISE, pointers: bool = False) -> Pixels:
    """Where a box differs. Unless `pointers` is set, what the pointer covers in either moment does not count."""
    box = box.clip(one.shot.box)
    if not box.area:
        return np.zeros((1, 1), np.uint8)
    changed = (cv2.absdiff(box.crop(one.shot.grey), box.crop(other.shot.grey)) > least).view(np.uint8)
    for aura in () if pointers else (one.aura, other.aura):
        aura.shift(-box.x, -box.y).crop(changed)[:] = 0
    return changed


def changed_share(one: Moment, other: Moment, box: Box, least: int = NOISE, pointers: bool = False) -> float:
    return float(difference(one, other, box, least, pointers).mean())


def changed_box(one: Moment, other: Moment, box: Box, pointers: bool = False) -> Box:
    """Round the letters that came or went."""
    box = box.clip(one.shot.box)
    return Box(*cv2.boundingRect(difference(one, other, box, INK, pointers))).shift(box.x, box.y)


def tone(moment: Moment, box: Box) -> float:
    """The grey behind a text."""
    return float(np.median(box.crop(moment.shot.grey)))


def likeness(one: Moment, other: Moment, box: Box) -> float:
    """From 0 to 1: whether a box has the same shapes in both, in whatever colours."""
    crops: Sequence[Pixels] = [box.crop(each.shot.grey) for each in (one, other)]
    return abs(float(cv2.matchTemplate(crops[0], crops[1], cv2.TM_CCOEFF_NORMED)[0, 0]))
