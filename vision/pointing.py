"""What lies under a viewer's point or box."""

from collections.abc import Sequence

from vision.boxes import Box
from vision.cues import Control, Cue

SLACK_PIXELS = 2
TICK_ROW = 12  # its length, in its heights
MOST_POINTER_AREAS = 6  # a box this many times a control's area means the whole window, not the control


def foremost(pointer: Box, shown: Sequence[Cue]) -> Cue | None:
    """Menus are drawn over dialogs, and dialogs over the rest."""

    def depth(cue: Cue) -> tuple[int, float, float]:
        if cue.type == "dialog":
            return 1, -cue.level, -cue.begin
        return 0 if cue.type == "menu" else 2, cue.box.area if cue.box else 0, 0

    return min((cue for cue in shown if cue.box and cue.box.grow(1).holds(*pointer.centre)), key=depth, default=None)


def control_at(pointer: Box, surfaces: Sequence[Cue], cues: Sequence[Cue]) -> Control | None:
    """The control there, or whose caption is. Both lists are of what is on screen."""
    top, (x, y) = foremost(pointer, [*surfaces, *(cue for cue in cues if cue.type == "menu")]), pointer.centre
    sized = [each for each in top.controls if pointer.area < MOST_POINTER_AREAS * each.box.area] if top else []
    under = (
        each for each in sized if any(box and box.grow(SLACK_PIXELS).holds(x, y) for box in (each.box, each.label))
    )
    # Most toolkits let a tick be clicked anywhere in its row.
    ticks = (each for each in sized if each.kind == "tick" and each.box.y <= y <= each.box.bottom)
    before = max((each for each in ticks if 0 < x - each.box.x < TICK_ROW * each.box.height), key=_left, default=None)
    return min(under, key=lambda each: (not each.box.holds(x, y), each.box.area), default=before)


def _left(control: Control) -> int:
    return control.box.x


def names_at(pointer: Box, surfaces: Sequence[Cue], cues: Sequence[Cue]) -> list[str | None]:
    """Innermost first: an option, then the dialog or panel that holds it. None is something that has no concept."""
    top, control = foremost(pointer, cues), control_at(pointer, surfaces, cues)
    if top and top.type == "tool" and top.name:
        return [top.name]
    options = top.options if top else {}
    near = [
        name
        for name, box in options.items()
        if box.grow(min(box.height, 20) / 2).holds(*pointer.centre) and pointer.area < MOST_POINTER_AREAS * box.area
    ]
    if control and (control.name or not near):
        return [control.name, *([top.name] if top and top.type != "tool" else [])]
    return [*sorted(near, key=lambda name: options[name].area)[:1], top.name] if top else []
