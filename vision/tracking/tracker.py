"""Following things through a recording, looking only at what changed.

A cell is a square of the grid in `changes`. A point is a pixel of an unscaled screen. Shares run from 0 to 1.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import fuzz

from vision.boxes import SAME_PLACE_IOU, Box, Pixels
from vision.cues import SURE, Sighting, Word
from vision.detection import Detection
from vision.layout import POPUPS, WHOLE_PANEL_CONFIDENCE, covers
from vision.menu_bar import entry_at
from vision.menus import highlighted_row, with_choices
from vision.screen import MAIN_WINDOW_CONFIDENCE, UNSCALED_WIDTH_PIXELS, Eye
from vision.tracking.bars import BarTracker
from vision.tracking.changes import Cells, Changes
from vision.tracking.popups import PopupChecker
from vision.tracking.shots import Shot
from vision.tracking.toolbox import ToolTracker

LEAST_PIXELS_PER_POINT = 0.6

# When to run the detector
SETTLE_SECONDS = 1.0  # the longest wait for a changing screen to settle
RESTLESS_CHECK_SECONDS = 5.0  # between runs for parts that never settle
MENU_BAR_RETRY_SECONDS = 15.0  # a recording may open on a title card
LEAST_WINDOW_CELLS = 12  # fewer changed cells are no new window
POINTER_POINTS = 50  # nor is a change this high or less
WINDOW_WIDTH_IN_POINTERS = 1.8  # nor one this wide or less
MENU_MARGIN_PIXELS = 4  # changes this near an open menu are its own

# Whether a window is still there
REDRAWN = 0.3  # share of its cells that must change for it to be read again
WIPED_WORDS, WIPED_WORD_SHARE = 4, 0.7  # it is gone if more of its words changed than both of these
PARTLY_COVERED = 0.1  # share under other windows above which it is kept as it was
UNMOVED_IOU = 0.9
MOVED_REDRAWN = 0.02  # replaces REDRAWN once its box has moved
TOP_LEVEL = 99
SAME_ENTRY = 50  # of 100: the likeness of two readings of one entry in the menu bar
UNDETECTED_COVERED, UNDETECTED_REDRAWN = 0.9, 0.1  # shares below which it is kept though the detector missed it

# Whether a new detection is a piece of a panel, or a window seen before
FRAGMENT_UNDER_MENU = 0.1  # share of it under a menu
FRAGMENT_INSIDE_PANEL = 0.7  # share of it in a surer panel
REMEMBERED_TRACKS = 24  # closed windows whose text can be reused
CHANGED_ROW_SHARE = 0.15  # of the cells in one row of the grid
HIGHLIGHT_CELL_ROWS = 6  # the rows of the grid that two highlighted menu items take up

# Whether a window that stayed in place has other contents. Its head is its title bar, or its tabs and heading.
HEAD_POINTS = {"dialog": 36, "panel": 56}  # in height
HEAD_COVERED = 0.5  # share above which a head is not checked
HEAD_COVERED_WITH_MENU = 0.05  # the same while a menu is open, since it is soon gone
HEAD_CHANGED_COLUMNS = 5  # of cells: more than a pointer changes
PANEL_REDRAWN = 0.08  # share of a panel's cells, when its head changed too
CHANGED_CAPTION_SHARE = 0.45  # of a dialog's words, when its head did not change
WORD_INSIDE_HEAD = 0.5  # share of a word
WORD_MARGIN_PIXELS = 8  # changes this near a word have it read again


@dataclass(eq=False)
class Track:
    thing: Detection
    sighting: Sighting
    grey: Pixels  # the screen when it was read
    hidden: Sequence[Box]  # what lay over it then
    aura: Box  # where the pointer was then
    under_pointer: Sequence[Word] = ()

    @property
    def fills_frame(self) -> bool:
        """Whether it was taken for a dialog, and is more likely the program's own window."""
        return self.sighting.confidence == MAIN_WINDOW_CONFIDENCE


class Tracker:
    """Turns shots into sightings of windows, bars and the tool in use."""

    def __init__(self, eye: Eye, changes: Changes, width: int) -> None:
        self._eye, self._changes = eye, changes
        self._unit = max(LEAST_PIXELS_PER_POINT, width / UNSCALED_WIDTH_PIXELS)
        self._open: list[Track] = []
        self._past: deque[Track] = deque(maxlen=REMEMBERED_TRACKS)
        self._tools, self._bars = ToolTracker(eye, changes), BarTracker(eye, changes)
        self._popups = PopupChecker(eye)
        self._aura = self._detected_aura = self._previous_aura = Box(0, 0, 0, 0)  # what the pointer covers
        self._done: list[Sighting] = []
        self._detected: Pixels | None = None  # the screen when the detector last ran
        self._detected_at = -1.0
        self._waiting_since: float | None = None
        self._menu_bar: Sighting | None = None
        self._menu_bar_due = 0.0
        self._unchecked = False

    @property
    def menu_is_open(self) -> bool:
        return any(track.thing.kind == "menu" for track in self._open)

    def window_at(self, x: float, y: float) -> Sighting | None:
        """The foremost dialog or panel there."""
        there = (each for each in self._open if each.thing.kind != "menu" and each.thing.box.holds(x, y))
        front = max(there, key=lambda each: (each.sighting.kind == "dialog", each.thing.level), default=None)
        return front.sighting if front else None

    def finish(self, duration: float) -> list[Sighting]:
        last = [replace(track.sighting, end=duration, chosen_at=None) for track in self._open]
        last += [replace(self._menu_bar, end=duration)] if self._menu_bar else []
        windows = with_choices([self._with_clear_title(each) for each in (*self._done, *last)])
        return [*windows, *self._tools.finish(duration), *self._bars.finish(duration)]

    def _with_clear_title(self, menu: Sighting) -> Sighting:
        """As a menu opens the pointer is on its entry, which was also read with the whole bar."""
        bar = self._menu_bar
        if menu.kind != "menu" or not menu.title or bar is None or abs(menu.box.y - bar.box.bottom) > bar.box.height:
            return menu
        clear = entry_at(bar.words, menu.box)
        return replace(menu, title=clear) if fuzz.ratio(clear, menu.title) > SAME_ENTRY else menu

    def feed(self, frame: Shot, aura: Box, still: bool = False) -> None:
        """The changes have been advanced to this shot. `still`: it was fed before, and has stayed on screen."""
        changes, self._previous_aura, self._aura = self._changes, self._aura, aura
        if self._detected is None:
            self._detect(frame)
            return
        self._unchecked |= not still and bool(changes.moving.any())
        if not self._unchecked:
            return
        calm = ~changes.restless | still
        moving = changes.outside(changes.moving, [aura, self._previous_aura]) & calm & (not still)
        stale = changes.outside(changes.differing(self._detected), [aura, self._detected_aura])
        overdue = frame.time - self._detected_at > RESTLESS_CHECK_SECONDS
        if self._needs_detection(stale & calm) or (overdue and self._needs_detection(stale)):
            self._waiting_since = frame.time if self._waiting_since is None else self._waiting_since
            if not self._has_window(self._outside_menus(moving)) or frame.time - self._waiting_since >= SETTLE_SECONDS:
                self._detect(frame)
        else:
            self._waiting_since = None
        if self._waiting_since is None:
            self._reread_changed(frame, moving)
        self._reread_uncovered(frame)
        self._follow_highlights(frame.time)
        self._unchecked = self._waiting_since is not None or bool(moving.any()) or not calm.all()

    def _needs_detection(self, stale: Cells) -> bool:
        """Whether something may have opened or closed."""
        return self._has_window(self._outside_menus(stale))

    def _outside_menus(self, cells: Cells) -> Cells:
        """Leave out changes within open menus, where only the highlight moves."""
        cells = cells.copy()
        for track in self._open:
            if track.thing.kind == "menu" and not self._wiped(track, cells):
                cells[self._changes.cells(track.thing.box.grow(MENU_MARGIN_PIXELS))] = False
        return cells

    def _wiped(self, track: Track, cells: Cells) -> bool:
        """Whether much of a thing changed. A white menu that leaves a white page changes only where its words were."""
        words = [cells[self._changes.cells(word.box)].any() for word in track.sighting.words]
        redrawn = cells[self._changes.cells(track.thing.box)].mean() >= REDRAWN
        return bool(redrawn or sum(words) > max(WIPED_WORDS, WIPED_WORD_SHARE * len(words)))

    def _has_window(self, cells: Cells) -> bool:
        least = POINTER_POINTS * self._unit
        if cells.sum() < LEAST_WINDOW_CELLS:
            return False
        patches = self._changes.patches(cells)
        return any(patch.width > WINDOW_WIDTH_IN_POINTERS * least and patch.height > least for patch in patches)

    def _detect(self, frame: Shot) -> None:
        """Run the detector on the whole frame, and read only what is new."""
        image = frame.pixels
        known = sorted(
            (each.thing for each in self._open if each.thing.kind in POPUPS), key=lambda each: (each.kind, each.level)
        )
        things = self._popups.checked(frame, self._eye.find(image), known, [self._aura, self._detected_aura])
        self._detected_aura = self._aura
        if self._detected is None:
            self._eye.parts(image, frame.box)  # one search serves all that is read from this frame
        if self._menu_bar is None and frame.time >= self._menu_bar_due:
            self._menu_bar, self._menu_bar_due = self._eye.menu_bar(image), 2 * frame.time + MENU_BAR_RETRY_SECONDS
        found, new = self._matched(things)
        fresh = [each._replace(level=TOP_LEVEL) for each in new]
        gone = [
            track
            for track in self._open
            if not self._still_shows(
                track, found[track], covers(track.thing, [*fresh, *(t.thing for t in found if found[t])])
            )
        ]
        # A panel that has been split or has shrunk changes few of its pixels.
        panels = [each.box for each in new if each.kind == "panel" and not self._is_fragment(each, things)]
        gone += [
            t
            for t in self._open
            if t not in gone
            and t.thing.kind == "panel"
            and not found[t]
            and any(box.inside(t.thing.box) > FRAGMENT_INSIDE_PANEL and box.y < t.thing.box.y + 30 for box in panels)
        ]
        for track in gone:
            self._close(track, self._changes.when(track.thing.box, self._detected_at, self._changed(track)))
        for track in (track for track in self._open if not track.fills_frame):
            confidence = max(track.sighting.confidence, same.confidence if (same := found[track]) else 0)
            track.sighting, track.thing = (
                replace(track.sighting, confidence=confidence),
                track.thing._replace(confidence=confidence),
            )
        coming = [same._replace(level=track.thing.level) for track in gone if (same := found[track])]
        for thing in (thing for thing in new if not self._is_fragment(thing, things)):
            # What has just come is in front of what was there.
            under = (
                each
                for each in [*coming, *(track.thing for track in self._open)]
                if each.kind == thing.kind == "dialog"
            )
            levels = [each.level + 1 for each in under if each.box.touches(thing.box) and each.confidence >= SURE]
            coming.append(thing._replace(level=max(levels, default=0)))
        everything = [*coming, *(track.thing for track in self._open)]
        for thing in coming:
            begin = 0.0 if self._detected is None else self._changes.when(thing.box, self._detected_at)
            self._begin(image, thing, covers(thing, everything), begin)
        self._detected, self._detected_at, self._waiting_since = self._changes.grey, frame.time, None
        self._follow_controls(frame, np.zeros_like(self._changes.moving))

    def _matched(self, things: Sequence[Detection]) -> tuple[dict[Track, Detection | None], list[Detection]]:
        """What was found in each open track's place, and the rest."""
        found: dict[Track, Detection | None] = dict.fromkeys(self._open)
        new = []
        for thing in things:
            free = (track for track in found if found[track] is None and _same_place(thing, track.thing))
            if track := max(free, key=lambda track: track.thing.box.iou(thing.box), default=None):
                found[track] = thing
            else:
                new.append(thing)
        return found, new

    def _is_fragment(self, thing: Detection, things: Sequence[Detection]) -> bool:
        """Whether a new panel is more likely a piece of one that is known, or that a menu cuts in two."""
        if thing.kind not in ("panel", "toolbox") or self._detected is None:
            return False
        if any(other.kind == "menu" and thing.box.inside(other.box) > FRAGMENT_UNDER_MENU for other in things):
            return True
        return thing.confidence < WHOLE_PANEL_CONFIDENCE and any(
            track.sighting.kind == "panel"
            and thing.box.inside(track.thing.box) > FRAGMENT_INSIDE_PANEL
            and track.sighting.confidence > thing.confidence
            for track in self._open
        )

    def _still_shows(self, track: Track, found: Detection | None, over: Sequence[Box]) -> bool:
        box = track.thing.box
        covered = 1 - self._changes.outside(np.ones_like(self._changes.moving), over)[self._changes.cells(box)].mean()
        if found and (found.kind == "toolbox" or covered > PARTLY_COVERED):
            return True
        cells = self._changed(track, over)
        changed = cells[self._changes.cells(box)].mean()
        if found:
            return bool(changed < (REDRAWN if found.box.iou(box) > UNMOVED_IOU else MOVED_REDRAWN))
        # What the detector overlooks is still there if its pixels are.
        return bool(
            covered < UNDETECTED_COVERED
            and changed < UNDETECTED_REDRAWN * (1.2 - covered)
            and not self._wiped(track, cells)
        )

    def _changed(self, track: Track, over: Sequence[Box] = ()) -> Cells:
        return self._changes.outside(self._changes.differing(track.grey), [*over, self._aura, track.aura])

    def _begin(self, image: Pixels, thing: Detection, over: Sequence[Box], begin: float) -> None:
        for old in self._past:
            if _same_place(thing, old.thing) and not old.hidden and self._is_repeat(old):
                track = replace(old)
                break
        else:
            track = Track(thing, self._eye.read_recorded(image, thing, over), self._changes.grey, over, self._aura)
        confidence = (
            track.sighting.confidence if track.fills_frame else max(thing.confidence, track.sighting.confidence)
        )
        track.sighting = replace(track.sighting, begin=begin, confidence=confidence, highlighted=None, chosen_at=None)
        track.thing = track.thing._replace(level=thing.level)
        track.sighting = replace(track.sighting, level=thing.level)
        hidden = (word for word in track.sighting.words if _tip(self._aura).touches(word.box.grow(word.box.height)))
        track.under_pointer = list(hidden) if thing.kind == "menu" else []
        self._open.append(track)

    def _is_repeat(self, old: Track) -> bool:
        changed = self._changed(old)[self._changes.cells(old.thing.box)]
        if old.thing.kind == "menu":  # the highlight may be on another row
            changed_rows = (changed.mean(axis=1) > CHANGED_ROW_SHARE).sum()
            return bool(changed.mean() < REDRAWN and changed_rows <= HIGHLIGHT_CELL_ROWS)
        return not changed.any()

    def _close(self, track: Track, end: float) -> None:
        self._open.remove(track)
        self._past.appendleft(track)
        self._done.append(replace(track.sighting, end=end))

    def _reread_changed(self, frame: Shot, moving: Cells) -> None:
        """Without detecting windows anew, read again those whose words or front tab changed."""
        things = [track.thing for track in self._open]
        for track in [track for track in self._open if track.thing.kind in HEAD_POINTS]:
            kind, box, *_ = track.thing
            over = covers(track.thing, things)
            head = box._replace(height=round(HEAD_POINTS[kind] * max(1, self._unit)))
            most_hidden = HEAD_COVERED_WITH_MENU if self.menu_is_open else HEAD_COVERED
            if moving[self._changes.cells(head)].any() or any(head.inside(cover) > most_hidden for cover in over):
                continue
            if self._reads_differently(track, head, over, frame):
                when = self._changes.when(box, track.sighting.begin, self._changed(track, over))
                self._close(track, when)
                self._begin(frame.pixels, track.thing, over, when)
        self._follow_controls(frame, moving)

    def _reread_uncovered(self, frame: Shot) -> None:
        """A menu opens under the pointer, which hides a letter or two until it moves on."""
        for track in self._open:
            for word in [
                word for word in track.under_pointer if not _tip(self._aura).touches(word.box.grow(word.box.height))
            ]:
                track.under_pointer = [each for each in track.under_pointer if each != word]
                if self._waiting_since is None and not self._wiped(track, self._changes.differing(track.grey)):
                    row = Box(track.thing.box.x, word.box.y - 4, track.thing.box.width, word.box.height + 8)
                    boxes = [
                        line.box for line in self._eye.parts(frame.pixels, row).lines if line.box.touches(word.box)
                    ]
                    if (again := self._eye.reader.words(frame.pixels, boxes[:1])) and len(again[0].text) >= len(
                        word.text
                    ):
                        words = tuple(again[0] if each == word else each for each in track.sighting.words)
                        track.sighting = replace(track.sighting, words=words, highlighted=None)

    def _reads_differently(self, track: Track, head: Box, over: Sequence[Box], frame: Shot) -> bool:
        changed = self._changed(track, over)
        in_head, whole = changed[self._changes.cells(head)], changed[self._changes.cells(track.thing.box)]
        if track.hidden and not over:
            return True
        if not in_head.any():
            # Dialogs may share a title; their captions then change all over.
            captions = [changed[self._changes.cells(word.box)].any() for word in track.sighting.words]
            return track.thing.kind == "dialog" and bool(sum(captions) > max(1, CHANGED_CAPTION_SHARE * len(captions)))
        wide_change = bool(in_head.any(axis=0).sum() > HEAD_CHANGED_COLUMNS)
        if track.thing.kind == "panel" and (wide_change or whole.mean() > PANEL_REDRAWN):
            return True
        touched = [
            w
            for w in track.sighting.words
            if w.box.inside(head) > WORD_INSIDE_HEAD
            and changed[self._changes.cells(w.box.grow(WORD_MARGIN_PIXELS))].any()
        ]
        if not touched:
            return wide_change
        boxes = [word.box._replace(width=word.box.width + word.box.height) for word in touched]
        if self._eye.reader.read(frame.pixels, boxes) != [word.text for word in touched]:
            return True
        # Only the pointer or the focus changed. Keep the new pixels, so that the head is not read again.
        track.grey = track.grey.copy()
        head.scale(1 / self._changes.shrink).crop(track.grey)[:] = self._changes.crop(head)
        return False

    def _follow_controls(self, frame: Shot, moving: Cells) -> None:
        self._tools.update([track.thing for track in self._open], lambda: frame.pixels, moving)
        sure = [track.thing for track in self._open if track.sighting.confidence >= SURE]
        docked, popups = ([each.box for each in sure if (each.kind in POPUPS) == wanted] for wanted in (False, True))
        self._bars.update(frame, docked, popups, moving)

    def _follow_highlights(self, now: float) -> None:
        for track in (track for track in self._open if track.thing.kind == "menu"):
            menu = track.sighting
            # Once a menu has gone, what lay under it is no highlight.
            if self._detected is None or self._wiped(track, self._changes.differing(self._detected)):
                continue
            row = highlighted_row(self._changes.crop(menu.box), menu.box, menu.words, menu.highlighted)
            if row != menu.highlighted:
                track.sighting = replace(menu, highlighted=row, chosen_at=now if row else None)


def _same_place(one: Detection, other: Detection) -> bool:
    return one.kind == other.kind and one.box.iou(other.box) > SAME_PLACE_IOU


def _tip(aura: Box) -> Box:
    """The pointer itself, without its halo."""
    return Box.point(*aura.centre).grow(min(14, aura.width / 2))
