"""Following the controls that lie outside every window."""

from collections.abc import Sequence
from dataclasses import replace

from vision.boxes import Box, Pixels
from vision.cues import Sighting
from vision.screen import Eye
from vision.tracking.changes import Cells, Changes
from vision.tracking.shots import Shot

REDRAWN = 0.3  # share of a bar's cells that must change for it to be read again
NEW_PAGE = 0.35  # share of the screen's cells that must change for all of it to be searched again
LEAST_SECONDS = {"bar": 0.5, "page": 3.0}  # between two searches


class BarTracker:
    def __init__(self, eye: Eye, changes: Changes) -> None:
        self._eye, self._changes = eye, changes
        self._open: list[Sighting] = []
        self._done: list[Sighting] = []
        self._seen: Pixels | None = None  # the screen when it was last searched
        self._seen_at = 0.0
        self._unseen: list[Box] = []  # what dialogs and menus hid then

    def update(self, shot: Shot, docked: Sequence[Box], popups: Sequence[Box], moving: Cells) -> None:
        changes, waited = self._changes, shot.time - self._seen_at
        if self._seen is None:
            self._search(shot, [shot.box], docked, popups)
            return
        if waited < LEAST_SECONDS["bar"]:
            return
        changed = changes.outside(changes.differing(self._seen), [*docked, *popups])
        redrawn = [bar for bar in self._open if changed[changes.cells(bar.box)].mean() > REDRAWN]
        regions = [Box(0, bar.box.y, shot.box.width, bar.box.height).grow(bar.box.height / 4) for bar in redrawn]
        regions += [box for box in self._unseen if not any(box.touches(popup) for popup in popups)]
        if changed.mean() > NEW_PAGE:
            regions = [shot.box] if waited > LEAST_SECONDS["page"] else []
        if regions and not any(moving[changes.cells(bar.box)].any() for bar in redrawn):
            for bar in redrawn:
                self._open.remove(bar)
                self._done.append(replace(bar, end=changes.when(bar.box, self._seen_at, changed)))
            self._search(shot, regions, docked, popups)

    def finish(self, duration: float) -> list[Sighting]:
        return [*self._done, *(replace(bar, end=duration) for bar in self._open)]

    def _search(self, shot: Shot, regions: Sequence[Box], docked: Sequence[Box], popups: Sequence[Box]) -> None:
        for region in regions:
            found = self._eye.bars(shot.pixels, region, [*docked, *popups, *(bar.box for bar in self._open)])
            begin = 0.0 if self._seen is None else self._changes.when(region, self._seen_at)
            self._open += [replace(bar, begin=begin) for bar in found]
        seen = self._changes.grey.copy()
        for box in (box.scale(1 / self._changes.shrink) for box in popups) if self._seen is not None else ():
            box.crop(seen)[:] = box.crop(self._seen)  # type: ignore[arg-type]
        still_unseen = [box for box in self._unseen if box not in regions]
        self._unseen = list(popups) if self._seen is None else still_unseen
        self._seen, self._seen_at = seen, shot.time
