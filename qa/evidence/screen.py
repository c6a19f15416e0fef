"""What the screen says about each concept, at one time."""

import math
from collections.abc import Sequence

import numpy as np

from kg.concepts import Catalog
from qa.query import Floats, Query
from tutorials.video import Box

ROWS = ("visible", "was_visible", "will_be_visible", "fresh", "located", "placed", "pointed")
DIRECTIONS = {
    "left": (-1, 0), "right": (1, 0), "top": (0, -1), "upper": (0, -1), "bottom": (0, 1), "lower": (0, 1),
    "leftmost": (-1, 0), "rightmost": (1, 0), "topmost": (0, -1),
}  # fmt: skip
MIDDLE = frozenset({"middle", "center"})
LOOK_SECONDS = 60


def place_asked(words: Sequence[str]) -> tuple[float | None, float | None]:
    """Where a question looks, from -1 to 1 across and down, with None for an axis that it leaves open."""
    following = [*words[1:], ""]
    steps = [
        DIRECTIONS[word]
        for word, after in zip(words, following, strict=False)
        if word in DIRECTIONS and not after.startswith(("now", "click", "bracket", "after", "before", "there", "here"))
    ]
    across, down = (next((float(step[axis]) for step in steps if step[axis]), None) for axis in (0, 1))
    if not MIDDLE.isdisjoint(words):
        return across or 0.0, down or 0.0
    return across, down


def read_screen(query: Query, words: Sequence[str], catalog: Catalog) -> tuple[dict[str, Floats], list[float]]:
    """A row over the concepts for each of ROWS, and facts about the screen as a whole."""
    rows = {name: np.zeros(len(catalog), np.float32) for name in ROWS}
    video, t, place = query.video, query.t, place_asked(words)
    frame = (0, 0, video.width or 1, video.height or 1)

    def note(row: str, name: str | None, value: float) -> None:
        if name in catalog.positions:
            rows[row][catalog.positions[name]] = max(rows[row][catalog.positions[name]], value)

    for cue in video.cues:
        if 0 <= t - cue.end < LOOK_SECONDS:
            note("was_visible", cue.name, math.exp((cue.end - t) / 8))
        elif 0 < cue.begin - t < LOOK_SECONDS:
            note("will_be_visible", cue.name, math.exp((t - cue.begin) / 4))
    shown = video.cues_at(t)
    for cue in shown:
        note("visible", cue.name, 1)
        note("fresh", cue.name, math.exp((cue.begin - t) / 10) if cue.begin > 1 else 0)
        if cue.box:
            note("placed", cue.name, nearness(place, cue.box, frame))
        for name, box in cue.options.items():
            note("located", name, 1)
            note("placed", name, nearness(place, box, cue.box or frame))
    pointed = pointed_at(query, catalog)
    for depth, name in enumerate(pointed):
        note("pointed", name, 0.5**depth)
    facts = [bool(video.cues), place != (None, None), query.box is not None, pointed[:1] == [None]]
    for kind in ("dialog", "tool", "menu"):
        facts += [any(cue.type == kind and bool(cue.name) == known for cue in shown) for known in (True, False)]
    return rows, [float(fact) for fact in facts]


def pointed_at(query: Query, catalog: Catalog) -> list[str | None]:
    """What lies under the viewer's point or box, innermost first: an option, then the dialog or panel that holds it."""
    if query.box is None:
        return []
    x, y, width, height = query.box
    x, y = x + width // 2, y + height // 2

    def holds(box: Box, reach: int = 0) -> bool:
        return box[0] - reach <= x <= box[0] + box[2] + reach and box[1] - reach <= y <= box[1] + box[3] + reach

    under = [cue for cue in query.video.cues_at(query.t) if cue.box and holds(cue.box)]
    if not under:
        return []
    # Menus are drawn over dialogs, and dialogs over the rest.
    top = min(under, key=lambda cue: ({"menu": 0, "dialog": 1}.get(cue.type, 2), _area(cue.box)))
    options = [name for name, box in top.options.items() if holds(box, box[3] // 2) and width * height < 6 * _area(box)]
    known = sorted((name for name in options if name in catalog), key=lambda name: _area(top.options[name]))
    return [*known[:1], top.name]


def _area(box: Box | None) -> int:
    return box[2] * box[3] if box else 0


def nearness(place: tuple[float | None, float | None], box: Box, within: Box) -> float:
    """1 where the box lies just where the question looks, falling to 0."""
    centre = [2 * (box[axis] + box[axis + 2] / 2 - within[axis]) / max(within[axis + 2], 1) - 1 for axis in (0, 1)]
    gaps = [(wanted - found) ** 2 for wanted, found in zip(place, centre, strict=True) if wanted is not None]
    return math.exp(-sum(gaps) / 1.2) if gaps else 0.0
