"""Drags, and keys that an overlay shows."""

import math
import re
from collections.abc import Sequence

from kg.text.english import MODIFIER_NAMES, MODIFIER_PATTERN
from vision.boxes import Box
from vision.cues import Control, Sighting
from vision.screen import Eye
from vision.steps.moments import Moment, changed_share

LAG = 3  # moments after which the pointer has left a place that it passed
TRACE_POINTS = 7  # round such a place
TRACE_SHARE = 0.12  # of it that must have changed for good
LEAST_TRACES = 3
LEAST_DRAG_POINTS = 40
PAUSE_SECONDS = 0.5  # that ends a drag

OVERLAY_POINTS = (24, 220)  # the least and the most height of an overlay
LEAST_KEY_POINTS = 20  # the height of its text, which is larger than a menu's
MOST_KEYS = 4
_SYMBOLS = {"⌘": "Command ", "⌃": "Ctrl ", "⇧": "Shift ", "⌥": "Option "}
_CHORD = re.compile(rf"((?:{MODIFIER_PATTERN}[\s+-]+)+)(\w+|\S)", re.IGNORECASE)
_NAMED_KEY = re.compile(r"F\d\d?|Enter|Return|Esc(ape)?|Tab|Delete|Backspace|Space", re.IGNORECASE)


class DragWatcher:
    """A drag leaves a trace along the pointer's path, or takes something with it. Hovering does neither."""

    def __init__(self, unit: float) -> None:
        self._unit = unit
        self._traces: list[tuple[float, Box]] = []
        self._redraws = 0

    def feed(self, moments: Sequence[Moment]) -> Sighting | None:
        now = moments[-1]
        if len(moments) > 2 * LAG and (passed := moments[-1 - LAG]).moved and passed.spot:
            place = Box.point(passed.spot.x, passed.spot.y).grow(TRACE_POINTS * self._unit)
            carried = any(each.touches(place) for each in passed.windows)
            if carried or changed_share(moments[-1 - 2 * LAG], now, place) > TRACE_SHARE:
                self._traces.append((passed.time, place))
                self._redraws += carried
        return self.finish() if self._traces and now.time - self._traces[-1][0] > PAUSE_SECONDS + LAG / 10 else None

    def finish(self) -> Sighting | None:
        traces, redraws, self._traces, self._redraws = self._traces, self._redraws, [], 0
        # One or two redraws are a window that came while the pointer moved.
        if len(traces) < LEAST_TRACES or 0 < redraws < LEAST_TRACES:
            return None
        box = traces[0][1]
        for _, place in traces:
            box = box.join(place)
        long = math.hypot(*box[2:]) > LEAST_DRAG_POINTS * self._unit
        return Sighting("drag", box, 0.6, traces[0][0], traces[-1][0], controls=(Control("", box),)) if long else None


def overlay_keys(eye: Eye, now: Moment, unit: float) -> Sighting | None:
    least, most = (points * unit for points in OVERLAY_POINTS)
    for patch in [each for each in now.patches if least < each.height < most and not each.touches(now.aura)][:2]:
        lines = [line.box for line in eye.parts(now.shot.pixels, patch.grow(patch.height / 4)).lines]
        if 0 < len(lines) <= MOST_KEYS and all(box.height >= LEAST_KEY_POINTS * unit for box in lines):
            text = " ".join(eye.reader.read(now.shot.pixels, sorted(lines)))
            if keys := keys_shown(text):
                return Sighting("press", patch, 0.9, now.time, now.time, controls=(Control("keys", patch, keys),))
    return None


def keys_shown(text: str) -> str:
    """The keys, if the text is nothing else."""
    text = text.translate(str.maketrans(_SYMBOLS)).strip()
    if chord := _CHORD.fullmatch(text):
        modifiers = (MODIFIER_NAMES[each.lower()] for each in re.findall(MODIFIER_PATTERN, chord[1], re.IGNORECASE))
        is_key = len(chord[2]) == 1 or _NAMED_KEY.fullmatch(chord[2])
        return "+".join([*modifiers, chord[2].title()]) if is_key else ""
    return text.title() if _NAMED_KEY.fullmatch(text) else ""
