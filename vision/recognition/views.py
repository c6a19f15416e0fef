"""Putting what was seen on the steady screen back where a zoomed or panned frame shows it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from vision.boxes import Box
from vision.cues import VIEW, Cue, Sighting
from vision.spans import Spans

LEAST_IN_VIEW = 0.15  # share of a window


class Views:
    def __init__(self, sightings: Iterable[Sighting]) -> None:
        self._views = Spans(each for each in sightings if each.kind == VIEW)

    def box_at(self, box: Box, t: float) -> Box:
        view = next((each for each in self._views.touching(t, t) if t < each.end), None)
        return _in_frame(view, box) if view else box

    def cues(self, cue: Cue) -> Iterator[Cue]:
        """A piece for each view."""
        views = self._views.touching(cue.begin, cue.end)
        if not views or not cue.box:
            yield cue
            return
        cuts = {t for view in views for t in (view.begin, view.end) if cue.begin < t < cue.end}
        for begin, end in pairwise(sorted({cue.begin, cue.end, *cuts})):
            view = next((each for each in views if each.begin <= begin < each.end), None)
            piece = replace(cue, begin=begin, end=end)
            if view is None or cue.box.inside(view.box) >= LEAST_IN_VIEW:
                yield piece.moved(partial(_in_frame, view)) if view else piece
            elif cue.type == "tool":
                yield replace(piece, box=None)


def _in_frame(view: Sighting, box: Box) -> Box:
    frame = view.frame or view.box
    return box.shift(-view.box.x, -view.box.y).scale(frame.width / view.box.width).clip(frame)
