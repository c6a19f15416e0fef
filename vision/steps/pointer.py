"""Following the pointer. Distances are in points."""

import math
from collections import deque

import numpy as np

from vision.boxes import Box
from vision.controls.finding import PartFinder, Spot
from vision.steps.motion import CELL, Motion
from vision.tracking.shots import Shot

LEAST_CONFIDENCE = 0.3  # for a spot where the pointer was expected
FAR_CONFIDENCE = 0.5
JUMP_CONFIDENCE = 0.55  # for one elsewhere, while the pointer seems not to have left
SEARCH = 110  # round where it was, when it has gone from there into a large change
CONTEXT = 22  # what the network sees round a change
TIP = 9  # changes this near the hot spot may be the pointer's
LEAST_SIZE = 10
MOST_PATCHES = 5
MOST_PATCH_AREA = 90_000
LOST_SECONDS = 1.0  # between searches of all that changed
STILL = 3.5
BODY = Box(-10, -12, 30, 38)  # round the hot spot, for any shape
HALO_SAMPLES, HALO_PERCENTILE = 30, 60
LEAST_HALO, MOST_HALO, HALO_MARGIN = 15, 70, 6  # its radius
HALO_LEVELS = 9


class Pointer:
    def __init__(self, finder: PartFinder, unit: float) -> None:
        self._finder, self._unit = finder, unit
        self.spot: Spot | None = None
        self.moved = False
        self._last: Spot | None = None
        self._searched_at = self._seen_at = -math.inf
        self._radii: deque[float] = deque(maxlen=HALO_SAMPLES)
        self._aura = BODY.scale(unit)

    def aura(self, spot: Spot | None) -> Box:
        """What the pointer and its halo cover."""
        return self._aura.shift(round(spot.x), round(spot.y)) if spot else Box(0, 0, 0, 0)

    def feed(self, shot: Shot, motion: Motion) -> None:
        before, patches = self.spot, motion.patches()
        if patches:
            self.spot = self._find(shot, motion, patches)
        # One that was just lost is mostly moving too fast to be seen.
        self.moved = (self.spot is None) != (before is None) or (
            not self.spot and bool(patches) and shot.time - self._seen_at < 0.4
        )
        if self.spot and before:
            self.moved = math.dist(self.spot[:2], before[:2]) > STILL * self._unit
            self.spot = self.spot if self.moved else before
            if math.dist(self.spot[:2], before[:2]) > LEAST_HALO * self._unit:
                self._measure(before, self.spot, motion)
        if self.spot:
            self._last, self._seen_at = self.spot, shot.time

    def _find(self, shot: Shot, motion: Motion, patches: list[Box]) -> Spot | None:
        here, unit = self.spot, self._unit
        disturbed = here is None or self._has_changed(here, motion)
        last = self._last or Spot(*shot.box.centre, 0)
        patches = [each for each in patches if max(each[2:]) >= LEAST_SIZE * unit and min(each[2:]) > CELL]
        small = [each for each in patches if each.area < MOST_PATCH_AREA * unit**2]
        small.sort(key=lambda each: math.dist(each.centre, last[:2]))
        regions = [each.grow(CONTEXT * unit) for each in small[: MOST_PATCHES if disturbed else 1]]
        near = Box.point(last.x, last.y)
        spots = self._search(shot, motion, regions)
        if not disturbed:
            return next((each for each in spots if each.confidence > max(JUMP_CONFIDENCE, last.confidence)), here)
        if not spots or spots[0].confidence < JUMP_CONFIDENCE:
            large = any(each not in small and each.touches(near.grow(SEARCH * unit)) for each in patches)
            spots += self._search(
                shot, motion, [near.grow((SEARCH if large else 2 * CONTEXT) * unit)] * bool(self._last)
            )
        if not spots and len(small) < len(patches) and shot.time - self._searched_at > LOST_SECONDS and not here:
            self._searched_at = shot.time
            spots = self._search(shot, motion, [each for each in patches if each not in small])

        def worth(spot: Spot) -> float:
            return spot.confidence + 0.15 * math.exp(-math.dist(spot[:2], last[:2]) / (SEARCH * unit))

        likely = (
            each
            for each in spots
            if each.confidence >= FAR_CONFIDENCE or math.dist(each[:2], last[:2]) < 2 * SEARCH * unit
        )
        return max(likely, key=worth, default=None)

    def _search(self, shot: Shot, motion: Motion, regions: list[Box]) -> list[Spot]:
        """An icon may look like a pointer, but does not move."""
        spots = (
            spot for region in regions for spot in self._finder.pointers(shot.grey, region, min(1, 1 / self._unit))
        )
        likely = [spot for spot in spots if spot.confidence >= LEAST_CONFIDENCE and self._has_changed(spot, motion)]
        return sorted(likely, key=lambda spot: -spot.confidence)

    def _has_changed(self, spot: Spot, motion: Motion) -> bool:
        tip = Box.point(spot.x, spot.y).grow(TIP * self._unit)
        return motion.touches(tip.shift(0, tip.height // 6))

    def _measure(self, before: Spot, spot: Spot, motion: Motion) -> None:
        """A halo is round, so it changes the screen ahead of the pointer as far as its radius, to either side too."""
        ahead, radii = math.atan2(spot.y - before.y, spot.x - before.x), np.arange(6, MOST_HALO, 2) * self._unit
        reaches = []
        for angle in ahead + np.array([-1.1, -0.55, 0, 0.55, 1.1]):
            xs, ys = (
                np.round(at + radii * way).astype(int)
                for at, way in zip(spot[:2], (math.cos(angle), math.sin(angle)), strict=True)
            )
            if min(xs.min(), ys.min()) >= 0 and ys.max() < motion.levels.shape[0] and xs.max() < motion.levels.shape[1]:
                changed = np.flatnonzero(motion.levels[ys, xs] > HALO_LEVELS)
                # What changed all the way out is not the pointer's.
                if not len(changed) or changed[-1] < len(radii) - 2:
                    reaches.append(radii[changed[-1]] if len(changed) else 0)
        if len(reaches) >= 3:
            self._radii.append(sorted(reaches)[len(reaches) // 3])
            radius, body = float(np.percentile(self._radii, HALO_PERCENTILE)), BODY.scale(self._unit)
            has_halo = radius > LEAST_HALO * self._unit
            self._aura = body.join(Box(0, 0, 0, 0).grow(radius + HALO_MARGIN * self._unit)) if has_halo else body
