"""The pointer's stay on one control or row, and whether it clicked there.

No button is seen to go down in most recordings, so a click is known by what follows it. Shares run from 0 to 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from vision.boxes import Box
from vision.controls.finding import Parts, Spot, Widget
from vision.cues import Word
from vision.steps.moments import Moment, changed_share, likeness, tone

ROW = "row"  # a line of text in a list, a tree or a page
ROW_LEAD, ROW_TRAIL = 3.5, 14  # how far before and after its text a row reaches, in text heights
SLACK_PIXELS = 3
GUESSED_POINTS = 12

HOVER_SECONDS = 0.25  # a control lights up for this long after the pointer arrives
EFFECT_SECONDS = 0.45  # how long after the pointer has left a click's effect may come
LEFT_SECONDS = 0.35  # how long a control takes to look unhovered again
FADING_SECONDS = 0.35
AGAIN_SECONDS = 0.8
MOST_LEAVING_SECONDS = 1.2
PRESSED_LEVELS, PRESSED_SHARE = 7, 0.3  # of a control, or of the pointer's halo
MARKED_SHARE = 0.06  # of a button that looks different afterwards, as with the keyboard's focus
SELECTED_LEVELS = 7  # behind a row's text
SAME_TEXT = 0.6  # the likeness of a row to itself; less means that the list has scrolled
TOOLTIP_POINTS = 90  # the most that one is high, and that it is away from the pointer


def targets_at(parts: Parts, spot: Spot, unit: float) -> list[Widget]:
    """The control under the pointer, and the row that it is in if that may be what is meant.

    Where there is neither, there may be an icon that the network missed.
    """
    under = [each for each in parts.widgets if each.box.grow(SLACK_PIXELS).holds(spot.x, spot.y)]
    control = min(under, key=lambda each: (not each.box.holds(spot.x, spot.y), each.box.area), default=None)
    level = [
        line.box
        for line in parts.lines
        if line.box.y - 2 <= spot.y <= line.box.bottom + 2 and line.box.width > 1.3 * line.box.height
    ]
    reached = [box for box in level if box.x - ROW_LEAD * box.height < spot.x < box.right + ROW_TRAIL * box.height]
    line = min(
        reached,
        key=lambda box: max(box.x - spot.x, (spot.x - box.right) / 3) + abs(box.centre[1] - spot.y),
        default=None,
    )
    # A selected row looks like a field.
    row = Widget(ROW, line, 0.0, 1.0) if line and (control is None or control.kind == "field") else None
    guess = Widget("icon", Box.point(spot.x, spot.y).grow(GUESSED_POINTS * unit), 0.0, 0.0)
    return list(filter(None, (control, row))) or [guess]


@dataclass(eq=False)
class Visit:
    target: Widget
    zone: Box  # where the pointer counts as on it
    before: Moment  # without the pointer, if there was such a moment
    first: Moment
    last: Moment  # while the target was still there, under the pointer
    earlier: Moment | None = None  # with the pointer far away
    words: Sequence[Word] = ()  # on it, as they were read with its window
    left_at: float | None = None
    after: Moment | None = None  # without the pointer again
    covered: Moment | None = None  # when the target went, or a window came over it
    presses: list[float] = field(default_factory=list)
    effects: list[tuple[float, Box]] = field(default_factory=list)  # large changes elsewhere
    ripples: list[float] = field(default_factory=list)  # small ones
    tooltip: tuple[Moment, Box] | None = None
    tooltip_at: float | None = None  # when it began to fade in
    states: list[tuple[float, bool]] = field(default_factory=list)  # of a tick
    unfolded_at: float | None = None  # when the rows under a row changed, with the pointer on its arrow
    lit_at: float | None = None  # when a row's colour last changed

    def feed(self, now: Moment, previous: Moment, unit: float) -> bool:
        """Returns whether the visit is over."""
        box = self.target.box
        if any(box.inside(each) > 0.6 for each in now.windows) and self._is_replaced(now, previous):
            self.covered = now if self.left_at is None or now.time - self.left_at <= EFFECT_SECONDS else None
            self.after = self.after or (previous if self.left_at is not None else None)
            return True
        if self.left_at is None and now.spot and not now.points_at(self.zone):
            self.left_at = now.time
        if self.left_at is None:
            self._stay(now, previous, unit)
        waited = 0.0 if self.left_at is None else now.time - self.left_at
        if waited <= EFFECT_SECONDS:
            tip = self.tooltip[1].grow(20) if self.tooltip else Box(0, 0, 0, 0)
            self.effects += [(now.time, each) for each in now.windows if each.inside(tip) < 0.7]
        if waited >= LEFT_SECONDS and not now.aura.touches(box) and not self._in_row(now):
            self.after = self.after or now
        return waited > EFFECT_SECONDS and (self.after is not None or waited > MOST_LEAVING_SECONDS)

    def _is_replaced(self, now: Moment, previous: Moment) -> bool:
        return (
            likeness(now, previous, self.target.box) < SAME_TEXT
            and likeness(now, self.before, self.target.box) < SAME_TEXT
        )

    def _in_row(self, now: Moment) -> bool:
        return self.target.kind == ROW and now.points_at(self.zone)

    def _stay(self, now: Moment, previous: Moment, unit: float) -> None:
        self.last = now
        if (
            self.target.kind == ROW
            and not previous.moved
            and abs(tone(now, self.target.box) - tone(previous, self.target.box)) >= SELECTED_LEVELS
        ):
            self.lit_at = now.time
        if now.moved or now.spot is None:
            return
        settled = now.time - self.first.time > HOVER_SECONDS
        own = self.target.box.join(now.aura)
        if self.target.kind == ROW and settled and any(self._unfolds(each, now.spot) for each in now.windows):
            self.unfolded_at = self.unfolded_at or now.time
        if settled and not previous.moved and any(each.touches(own) for each in now.patches):
            shares = (
                changed_share(now, previous, box, PRESSED_LEVELS, pointers=True) for box in (self.target.box, now.aura)
            )
            if max(shares) > PRESSED_SHARE:
                self.presses.append(now.time)
        for patch in (each for each in now.patches if each.inside(own.grow(12)) < 0.8):
            near = patch.touches(now.aura.grow(TOOLTIP_POINTS * unit / 3)) and patch.height < TOOLTIP_POINTS * unit
            if near and settled and patch.width > 2 * patch.height / 3 and self._may_be_tooltip(patch):
                self.tooltip_at = self.tooltip_at or now.time
                if now.time - self.tooltip_at < FADING_SECONDS and not now.windows:
                    self.tooltip = now, patch
            elif patch not in now.windows and patch.width > 2 * patch.height:
                self.ripples.append(now.time)

    def _unfolds(self, patch: Box, spot: Spot) -> bool:
        row = self.target.box
        is_under = -row.height < patch.y - row.y < 2 * row.height and patch.height > 3 * row.height
        return spot.x < row.x and is_under and abs(patch.x - row.x) < ROW_LEAD * row.height

    def _may_be_tooltip(self, patch: Box) -> bool:
        return self.tooltip is None or patch.iou(self.tooltip[1]) > 0.6

    @property
    def is_clean(self) -> bool:
        return not self.before.aura.touches(self.target.box) or not self.before.points_at(self.zone)

    def clicks(self, same_text: Callable[[Moment, Moment], bool]) -> list[float]:
        """When a button, an icon, a tab or a row was clicked, if it was."""
        if self.target.kind == ROW:
            return [time for time in [self._row_clicked_at(same_text)] if time is not None]
        if self.target.confidence == 0 and not self.tooltip:
            return []
        if self.covered:
            return [self.covered.time]
        if self.target.kind == "tab" and self.effects:  # a second click may fold its panel away
            large = [time for time, box in self.effects if box.area > self.first.shot.box.area / 5]
            if again := [time for before, time in pairwise(large) if time - before > AGAIN_SECONDS]:
                return [large[0], *again]
        marked = (
            self.after
            and self.is_clean
            and changed_share(self.before, self.after, self.target.box.grow(2)) > MARKED_SHARE
        )
        if self.effects or (self.presses and (self.ripples or not self.tooltip)) or (marked and self.target.confidence):
            return [next(iter(self._times()), self.last.time)]
        return []

    def _row_clicked_at(self, same_text: Callable[[Moment, Moment], bool]) -> float | None:
        box, times = self.target.box, self._times()

        def is_lit(moment: Moment) -> bool:
            return abs(tone(moment, box) - tone(self.before, box)) >= SELECTED_LEVELS

        settled = self.lit_at is not None and self.lit_at - self.first.time >= 0.1
        if (
            settled
            and self.lit_at
            and any(abs(time - self.lit_at) < 0.25 for time, _ in self.effects)
            and same_text(self.before, self.last)
        ):
            return self.lit_at
        if self.unfolded_at is not None:
            return self.unfolded_at
        if self.after:
            stays = is_lit(self.after) and self.is_clean and same_text(self.before, self.after)
            return (self.lit_at or next(iter(times), self.last.time)) if stays else None
        if self.covered:
            chosen = (
                is_lit(self.last) or self.presses or (is_lit(self.covered) and same_text(self.before, self.covered))
            )
            return self.covered.time if chosen else None
        return times[0] if self.presses and self.effects else None

    def _times(self) -> Sequence[float]:
        return self.presses or [time for time, _ in self.effects] or self.ripples
