"""A field, a list, a slider or a line of text whose value may be changing."""

from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

from vision.boxes import Box
from vision.controls.finding import Widget
from vision.steps.moments import Moment, changed_box, changed_share, likeness

LINE = "line"  # of a terminal or an editor
CARET_ASPECT = 0.3  # width over height: a thinner change is a caret's blink
BLOCK_ASPECT = 0.8  # the same for a block caret, which stays in its place
KEYSTROKE_HEIGHTS = 30  # the most that a line grows in a second of typing, in text heights
QUIET_SECONDS = {"field": 1.5, "list": 0.6, "slider": 0.8, LINE: 8.0}
MOST_QUIET_SECONDS = 8.0  # while the pointer stays on it
MOST_OPEN_SECONDS = 25.0  # of a list
FOLLOWING_HEIGHTS = 1.3  # from one keystroke to the next, in the line's heights
OPENING_SECONDS = 0.45  # a list may unroll
LEAST_STROKES = 2  # that move to the right
LIST_ASPECT = 2  # width over height: what is narrower is a button with a menu
SAME_LOOK = 0.5  # the likeness of a control to itself, whatever its value
BORDER_CHANGED = 0.12  # share of the pixels along a control's top and bottom
RESTORED = 0.06  # share of the place under a list that may differ once it has closed


@dataclass(eq=False)
class Edit:
    target: Widget
    window: Box
    title: str
    before: Moment
    last: Moment  # in which the target showed
    touched: bool  # by the pointer
    maybe_button: bool = False  # it counts only if a list opens from it
    began: float | None = None
    changed_at: float = 0.0
    strokes: list[Box] = field(default_factory=list)
    caret: bool = False
    popup: Box | None = None  # of a list, while it is open
    popups: list[tuple[float, float, Box]] = field(default_factory=list)
    picked: Moment | None = None  # the last with the list open, if the pointer was in it then
    shown: Moment | None = None  # the first with the list fully open
    restless: int = 0  # strokes that came while the pointer moved
    next: Moment | None = None  # the one that ended it
    blinked: Moment | None = None  # as `last`, with the caret in its other state
    fullest: Moment | None = None  # when it last grew to the right
    _counted: Moment | None = None

    @property
    def is_typed(self) -> bool:
        """Whether it grew to the right, a little at a time."""
        rights = [stroke.right for stroke in self.strokes]
        grown = [stroke for at, stroke in enumerate(self.strokes) if not at or stroke.right > max(rights[:at]) + 1]
        return sum(self._follows(*pair) and pair[1].x > pair[0].x + 1 for pair in pairwise(grown)) + 1 >= LEAST_STROKES

    @property
    def is_list(self) -> bool:
        box = self.target.box
        return self.target.kind == "list" and not self.maybe_button and box.width > LIST_ASPECT * box.height

    def _follows(self, earlier: Box, stroke: Box) -> bool:
        reach = FOLLOWING_HEIGHTS * min(self.target.box.height, 24)
        return stroke.x < earlier.right + reach and stroke.right > earlier.x - reach

    def feed(self, now: Moment, previous: Moment) -> bool:
        """Returns whether the edit is over."""
        box, kind = self.target.box, self.target.kind
        if self.popup:
            return self._await_closing(now)
        if self._opens(now, previous):
            return False
        if self.maybe_button and not self.popups:
            return not now.aura.touches(box)
        touched = any(each.touches(box) for each in now.patches) or now.aura.touches(box) != previous.aura.touches(box)
        if self._is_gone(now, previous) or (touched and not self._note(now, previous)):
            self.next = now
            return True
        if not now.aura.touches(box) or self.last.aura.touches(box) or self.last.time <= self.changed_at:
            self.last = now
        quiet = now.time - max(self.changed_at, self.before.time)
        return quiet > (MOST_QUIET_SECONDS if now.aura.touches(box) or self.began is None else QUIET_SECONDS[kind])

    def _opens(self, now: Moment, previous: Moment) -> bool:
        box = self.target.box
        if self.target.kind not in ("list", "field") or not (
            now.points_at(box.grow(6)) or previous.points_at(box.grow(6))
        ):
            return False
        written = box.grow(-3)._replace(width=box.width // 2)
        if self.target.kind == "field" and not now.moved and changed_box(now, previous, written, True).width > 3:
            return False  # what follows typing is its results
        for patch in [*now.windows, *now.patches]:
            is_context_menu = now.spot and abs(patch.x - now.spot.x) < 8 < abs(patch.x - box.x) and box.y < patch.y
            beyond = max(patch.bottom - box.bottom, box.y - patch.y)
            hangs = patch.touches(box.grow(box.height)) and abs(patch.x - box.x) < 3 * box.height
            is_wide = 0.4 * box.width < patch.width < box.width + 25 * box.height
            may_open = not is_context_menu and (self.target.kind == "list" or not self.is_typed)
            if hangs and is_wide and beyond > 1.2 * box.height and may_open:
                self.popup, self._counted = patch, previous
                self.began, self.changed_at = self.began or now.time, now.time
                return True
        return False

    def _await_closing(self, now: Moment) -> bool:
        """The list has closed when its rows have gone all at once, whatever the choice made of the place."""
        popup, opened = self.popup or self.target.box, self._counted or self.before
        if now.time - self.changed_at < OPENING_SECONDS:
            for patch in (
                each for each in now.patches if each.touches(popup.grow(8)) and each.width < 1.3 * popup.width
            ):
                self.popup = popup = popup.join(patch)
        restored = changed_share(now, opened, popup) < RESTORED
        at_rest = not now.moved and now.time - self.changed_at > 0.3  # the highlight follows the pointer
        replaced = at_rest and any(popup.inside(each.grow(20)) > 0.7 for each in now.patches)
        if restored or (replaced and likeness(now, self.last, popup.clip(now.shot.box)) < SAME_LOOK):
            self.popups.append((self.changed_at, now.time, popup))
            self.picked = self.last if self.last.points_at(popup) else None
            self.popup, self.changed_at, self._counted = None, now.time, now
        elif now.time - self.changed_at < OPENING_SECONDS or self.shown is None:
            self.shown = now
        self.last = now
        return now.time - self.changed_at > MOST_OPEN_SECONDS

    def _is_gone(self, now: Moment, previous: Moment) -> bool:
        """Whether a window has come over it or its own has closed, or what was typed has been sent."""
        box, screen = self.target.box, now.shot.box
        written = reduce(Box.join, self.strokes).grow(3).clip(screen) if self.strokes else box
        if (
            len(self.strokes) > LEAST_STROKES
            and self.is_typed
            and any(written.inside(each.grow(6)) > 0.7 for each in now.patches)
        ):
            return likeness(now, previous, written) < SAME_LOOK
        over = [each for each in now.windows if each.height > 2 * box.height and each.clip(box).width > 2 * box.height]
        if not over or over[0].clip(box).height < box.height / 2:
            return False
        place = written if self.target.kind == LINE else over[0].clip(box).grow(3).clip(screen)
        borders = (Box(place.x, y, place.width, 5).clip(screen) for y in (place.y, place.bottom - 5))
        moved = self.target.kind != LINE and all(
            changed_share(now, previous, each) > BORDER_CHANGED for each in borders if each.area
        )
        return moved or likeness(now, previous, place) < SAME_LOOK

    def _note(self, now: Moment, previous: Moment) -> bool:
        """Returns false if a line changed in a way that typing does not."""
        box, counted = self.target.box, self._counted or self.before
        inner = box if self.target.kind in (LINE, "slider") else box.grow(-min(3, box.height // 4))
        stroke = changed_box(now, counted, inner, pointers=now.spot == counted.spot)
        if not stroke.area and not now.moved and not previous.moved:  # under the halo of a pointer at rest
            stroke = changed_box(now, previous, inner, pointers=True)
        height = min(box.height, max(stroke.height, 8))
        if not stroke.area:
            return True
        in_place = bool(self.strokes) and abs(stroke.right - self.strokes[-1].right) <= 2
        if stroke.width <= max(2, CARET_ASPECT * height) or (in_place and stroke.width < BLOCK_ASPECT * height):
            self.caret, self.blinked = self.caret or stroke.height > box.height / 3, self.last
            self._counted = now if in_place else self._counted
            return True
        if self.target.kind == LINE:
            quick = stroke.width > KEYSTROKE_HEIGHTS * height * min(0.5, now.time - self.last.time)
            if self.strokes and (quick or not self._follows(self.strokes[-1], stroke)):
                # An editor recolours a word as it is finished, and closes brackets.
                if not (
                    stroke.touches(self.strokes[-1].grow(height)) and now.time - self.changed_at < 1 and not now.windows
                ):
                    return False
                stroke = Box.between(max(stroke.x, self.strokes[-1].right - 1), stroke.y, stroke.right, stroke.bottom)
        if not self.strokes or (stroke.right > self.strokes[-1].right + 1 and stroke.x > self.strokes[0].x + 2):
            self.fullest = now
        self.strokes.append(stroke)
        self.restless += now.moved
        self.began, self.changed_at, self._counted, self.blinked = self.began or now.time, now.time, now, None
        return True
