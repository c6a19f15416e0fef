"""Controls outside any window, gathered into bars: a toolbar, a row of options, a line of a web form."""

from collections.abc import Sequence

from vision.boxes import Box
from vision.cues import BAR, Control, Sighting, Word

ROW_GAP = 6  # between two controls of one bar, in their heights
COLUMN_GAP = 0.6  # the same between icons under one another


def bars_of(controls: Sequence[Control], words: Sequence[Word]) -> list[Sighting]:
    runs: list[list[Control]] = []
    for control in sorted(controls, key=lambda each: each.extent):
        run = next((run for run in runs if _continues(run[-1], control)), None)
        if run is None:
            runs.append([control])
        else:
            run.append(control)
    bars = []
    for run in (run for run in runs if len(run) > 1 or run[0].kind != "icon"):  # a lone icon is part of a picture
        box = run[0].extent
        for control in run:
            box = box.join(control.extent)
        box = box.join(_row_of(run, words, box))
        inside = tuple(word for word in words if box.holds(*word.box.centre))
        bars.append(Sighting(BAR, box, 1.0, words=inside, controls=tuple(run)))
    return bars


def _row_of(run: Sequence[Control], words: Sequence[Word], box: Box) -> Box:
    """The box with the words that go on from it on each side."""
    reach = ROW_GAP * run[0].box.height
    level = (word.box for word in words if run[0].box.y < word.box.centre[1] < run[0].box.bottom)
    for word in sorted(level, key=lambda each: abs(each.centre[0] - box.centre[0])):
        box = box.join(word) if word.touches(box.grow(reach)) else box
    return box


def _continues(last: Control, control: Control) -> bool:
    before, box = last.extent, control.extent
    if last.box.y < control.box.centre[1] < last.box.bottom:
        return box.x - before.right < ROW_GAP * control.box.height
    stacked = last.kind == control.kind in ("icon", "tab") and before.x < box.centre[0] < before.right
    return stacked and max(box.y - before.bottom, before.y - box.bottom) < COLUMN_GAP * box.width
