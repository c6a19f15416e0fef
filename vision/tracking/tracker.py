"""Following things through a recording, looking only at what changed."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.boxes import Box, Pixels
from vision.cues import Sighting
from vision.detection import Detection
from vision.frames import Frame
from vision.menus import highlighted_row, with_choices
from vision.screen import Eye, covers
from vision.tracking.changes import Cells, Changes
from vision.tracking.toolbox import ToolTracker

PATIENCE = 1.0  # seconds to wait for a changing screen to settle
ROUNDS = 5.0  # seconds between looks at what never settles
MOST_WIDTH = 2560  # larger frames are halved before they are read
REMEMBERED = 24
# In points:
POINTER = 50  # no change that fits in this square is a new window
HEAD = {"dialog": 36, "panel": 56}  # the height of what tells one from the next: the title bar; tabs and heading
REDRAWN = 0.3  # the share of a thing's cells that must change for it to be read again


@dataclass(eq=False)
class Track:
    thing: Detection
    sighting: Sighting
    grey: Pixels  # the screen when it was read
    hidden: Sequence[Box]  # what lay over it then


class Tracker:
    """Works in the pixels of frames that may have been halved; `finish` gives the source's."""

    def __init__(self, eye: Eye, size: tuple[int, int]) -> None:
        self._eye = eye
        self._factor = -(-size[0] // MOST_WIDTH)
        self._size = (size[0] // self._factor, max(1, size[1] // self._factor))
        self._unit = max(0.6, self._size[0] / 1920)
        self._changes = Changes(self._size)
        self._open: list[Track] = []
        self._past: deque[Track] = deque(maxlen=REMEMBERED)
        self._tools = ToolTracker(eye, self._changes)
        self._done: list[Sighting] = []
        self._looked: Pixels | None = None  # the screen at the last look
        self._looked_at = -1.0
        self._waiting_since: float | None = None
        self._previous: Frame | None = None
        self._unchecked = False

    @property
    def menu_is_open(self) -> bool:
        return any(track.thing.kind == "menu" for track in self._open)

    def feed(self, frame: Frame) -> None:
        # A recording with a variable rate has no frames while the screen stands still.
        if self._previous and frame.time - self._previous.time > 0.35:
            self._step(self._previous, still=True)
        self._changes.advance(frame)
        self._step(frame, still=False)
        self._previous = frame

    def finish(self, duration: float) -> list[Sighting]:
        if self._previous:
            self._step(self._previous, still=True)
        last = [replace(track.sighting, end=duration, chosen_at=None) for track in self._open]
        sightings = with_choices([*self._done, *last, *self._tools.finish(duration)])
        lasting = (sighting.scaled(self._factor) for sighting in sightings if sighting.end > sighting.begin)
        return sorted(lasting, key=lambda sighting: (sighting.begin, sighting.kind, sighting.box))

    def _step(self, frame: Frame, still: bool) -> None:
        changes = self._changes
        if self._looked is None:
            self._look(frame)
            return
        self._unchecked |= not still and bool(changes.moving.any())
        if not self._unchecked:
            return
        calm = ~changes.restless | still
        moving = changes.moving & calm & (not still)
        stale = changes.differing(self._looked)
        if self._matters(stale & calm) or (frame.time - self._looked_at > ROUNDS and self._matters(stale)):
            self._waiting_since = frame.time if self._waiting_since is None else self._waiting_since
            if not self._has_window(self._outside_menus(moving)) or frame.time - self._waiting_since >= PATIENCE:
                self._look(frame)
        else:
            self._waiting_since = None
        if self._waiting_since is None:
            self._glance(frame, moving)
        self._follow_highlights(frame.time)
        self._unchecked = self._waiting_since is not None or bool(moving.any()) or not calm.all()

    def _matters(self, stale: Cells) -> bool:
        """Whether something may have opened or closed."""
        return self._has_window(self._outside_menus(stale))

    def _outside_menus(self, cells: Cells) -> Cells:
        """A highlight that moves within a menu is no news."""
        cells = cells.copy()
        for track in self._open:
            if track.thing.kind == "menu" and not self._wiped(track, cells):
                cells[self._changes.cells(track.thing.box.grow(4))] = False
        return cells

    def _wiped(self, track: Track, cells: Cells) -> bool:
        """Whether much of a thing changed. A white menu that leaves a white page changes only where its words were."""
        words = [cells[self._changes.cells(word.box)].any() for word in track.sighting.words]
        return bool(
            cells[self._changes.cells(track.thing.box)].mean() >= REDRAWN or sum(words) > max(4, 0.7 * len(words))
        )

    def _has_window(self, cells: Cells) -> bool:
        least = POINTER * self._unit
        if cells.sum() < 12:
            return False
        return any(patch.width > 1.8 * least and patch.height > least for patch in self._changes.patches(cells))

    def _look(self, frame: Frame) -> None:
        """Find everything afresh, and read only what is new."""
        image = frame.pixels(self._size)
        things = self._eye.find(image)
        staying, unclaimed = [], list(things)
        for track in self._open:
            same = next((thing for thing in unclaimed if _same_place(thing, track.thing)), None)
            if self._still_shows(track, same, covers(track.thing, [thing for thing in things if thing != same])):
                staying.append(track)
                if same:
                    unclaimed.remove(same)
                    track.sighting = replace(track.sighting, confidence=max(same.confidence, track.sighting.confidence))
        for track in [track for track in self._open if track not in staying]:
            self._close(track, self._changes.when(track.thing.box, self._looked_at, self._changed(track)))
        for thing in (thing for thing in unclaimed if not self._is_fragment(thing, things)):
            begin = 0.0 if self._looked is None else self._changes.when(thing.box, self._looked_at)
            self._begin(image, thing, covers(thing, things), begin)
        self._looked, self._looked_at, self._waiting_since = self._changes.grey, frame.time, None
        self._glance_at_toolbox(frame, np.zeros_like(self._changes.moving))

    def _is_fragment(self, thing: Detection, things: Sequence[Detection]) -> bool:
        """Whether a new panel is more likely a piece of one that is known, or that a menu cuts in two."""
        if thing.kind not in ("panel", "toolbox") or self._looked is None:
            return False
        if any(other.kind == "menu" and thing.box.inside(other.box) > 0.1 for other in things):
            return True
        return any(
            track.sighting.kind == "panel"
            and thing.box.inside(track.thing.box) > 0.7
            and track.sighting.confidence > thing.confidence
            for track in self._open
        )

    def _still_shows(self, track: Track, found: Detection | None, over: Sequence[Box]) -> bool:
        box = track.thing.box
        covered = sum(box.inside(cover) for cover in over)
        if found and (found.kind == "toolbox" or covered > 0.1):
            return True
        cells = self._changed(track, over)
        changed = cells[self._changes.cells(box)].mean()
        if found:
            return bool(changed < (REDRAWN if found.box.iou(box) > 0.9 else 0.02))
        # What the detector overlooks is still there if its pixels are.
        return bool(covered < 0.75 and changed < 0.1 and not self._wiped(track, cells))

    def _changed(self, track: Track, over: Sequence[Box] = ()) -> Cells:
        return self._changes.outside(self._changes.differing(track.grey), over)

    def _begin(self, image: Pixels, thing: Detection, over: Sequence[Box], begin: float) -> None:
        for old in self._past:
            if _same_place(thing, old.thing) and not old.hidden and self._is_repeat(old):
                track = replace(old)
                break
        else:
            track = Track(thing, self._eye.read(image, thing, over), self._changes.grey, over)
        confidence = max(thing.confidence, track.sighting.confidence)
        track.sighting = replace(track.sighting, begin=begin, confidence=confidence, highlighted=None, chosen_at=None)
        self._open.append(track)

    def _is_repeat(self, old: Track) -> bool:
        changed = self._changed(old)[self._changes.cells(old.thing.box)]
        if old.thing.kind == "menu":  # but for two highlighted rows
            return bool(changed.mean() < REDRAWN and (changed.mean(axis=1) > 0.15).sum() <= 6)
        return not changed.any()

    def _close(self, track: Track, end: float) -> None:
        self._open.remove(track)
        self._past.appendleft(track)
        self._done.append(replace(track.sighting, end=end))

    def _glance(self, frame: Frame, moving: Cells) -> None:
        """Read again whatever has other words or another tab in the same place."""
        things = [track.thing for track in self._open]
        for track in [track for track in self._open if track.thing.kind in HEAD]:
            kind, box, _ = track.thing
            over = covers(track.thing, things)
            head = box._replace(height=round(HEAD[kind] * max(1, self._unit)))
            most_hidden = 0.05 if self.menu_is_open else 0.5  # a menu is soon gone
            if moving[self._changes.cells(head)].any() or any(head.inside(cover) > most_hidden for cover in over):
                continue
            if self._reads_differently(track, head, over, frame):
                when = self._changes.when(box, track.sighting.begin, self._changed(track, over))
                self._close(track, when)
                self._begin(frame.pixels(self._size), track.thing, over, when)
        self._glance_at_toolbox(frame, moving)

    def _reads_differently(self, track: Track, head: Box, over: Sequence[Box], frame: Frame) -> bool:
        changed = self._changed(track, over)
        in_head, whole = changed[self._changes.cells(head)], changed[self._changes.cells(track.thing.box)]
        if track.hidden and not over:
            return True
        if not in_head.any():
            # Dialogs may share a title; their captions then change all over.
            captions = [changed[self._changes.cells(word.box)].any() for word in track.sighting.words]
            return track.thing.kind == "dialog" and bool(sum(captions) > max(1, 0.45 * len(captions)))
        if track.thing.kind == "panel" and (in_head.any(axis=0).sum() > 5 or whole.mean() > 0.08):
            return True
        touched = [
            w
            for w in track.sighting.words
            if w.box.inside(head) > 0.5 and changed[self._changes.cells(w.box.grow(8))].any()
        ]
        if not touched:
            return bool(in_head.any(axis=0).sum() > 5)
        boxes = [word.box._replace(width=word.box.width + word.box.height) for word in touched]
        if self._eye.reader.read(frame.pixels(self._size), boxes) != [word.text for word in touched]:
            return True
        # Only the pointer or the focus: don't ask again.
        track.grey = track.grey.copy()
        head.scale(1 / self._changes.shrink).crop(track.grey)[:] = self._changes.crop(head)
        return False

    def _glance_at_toolbox(self, frame: Frame, moving: Cells) -> None:
        self._tools.glance([track.thing for track in self._open], lambda: frame.pixels(self._size), moving)

    def _follow_highlights(self, now: float) -> None:
        for track in (track for track in self._open if track.thing.kind == "menu"):
            menu = track.sighting
            # Once a menu has gone, what lay under it is no highlight.
            if self._looked is None or self._wiped(track, self._changes.differing(self._looked)):
                continue
            row = highlighted_row(self._changes.crop(menu.box), menu.box, menu.words, menu.highlighted)
            if row != menu.highlighted:
                track.sighting = replace(menu, highlighted=row, chosen_at=now if row else None)


def _same_place(one: Detection, other: Detection) -> bool:
    return one.kind == other.kind and one.box.iou(other.box) > 0.7
