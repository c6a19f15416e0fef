"""Where on the screen a question looks: by position words, by order, beside something else, or by pointing."""

import math
from collections.abc import Sequence

from kg.concepts import Catalog
from vision.boxes import Box
from vision.cues import Cue

Place = tuple[float | None, float | None]
DIRECTIONS = {
    "left": (-1, 0), "right": (1, 0), "top": (0, -1), "upper": (0, -1), "bottom": (0, 1), "lower": (0, 1),
    "leftmost": (-1, 0), "rightmost": (1, 0), "topmost": (0, -1),
}  # fmt: skip
MIDDLE = frozenset({"middle", "center"})
ORDINALS = {"first": 0, "1st": 0, "top": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1, "bottom": -1}
VERTICAL = {"below": 1, "under": 1, "beneath": 1, "underneath": 1, "above": -1}
NOT_A_PLACE_BEFORE = ("now", "click", "bracket", "after", "before", "there", "here", "above", "under", "below", "next")
NEARNESS_SCALE = 1.2  # the squared distance at which nearness falls to 1/e; a frame is 2 across and 2 down
MAX_ROW_OFFSET = 20  # pixels; a box that starts further above or below another is in another row, however tall they are
MAX_POINTER_AREAS = 6  # a box this many times an option's area means the whole window, not the option


def place_asked(words: Sequence[str]) -> Place:
    """The place that words such as "top left" name: x and y from -1 to 1, or None for an axis that they leave open."""
    steps = [
        DIRECTIONS[word]
        for word, after in zip(words, [*words[1:], ""], strict=False)
        if word in DIRECTIONS and not after.startswith(NOT_A_PLACE_BEFORE)
    ]
    across, down = (next((float(step[axis]) for step in steps if step[axis]), None) for axis in (0, 1))
    if not MIDDLE.isdisjoint(words):
        return across or 0.0, down or 0.0
    return across, down


def nearness(place: Place, box: Box, within: Box) -> float:
    """How near a box's centre is to a place in `within`: 1 on the spot, falling towards 0."""
    centre = [2 * (box[axis] + box[axis + 2] / 2 - within[axis]) / max(within[axis + 2], 1) - 1 for axis in (0, 1)]
    gaps = [(wanted - found) ** 2 for wanted, found in zip(place, centre, strict=True) if wanted is not None]
    return math.exp(-sum(gaps) / NEARNESS_SCALE) if gaps else 0.0


def in_order(boxes: dict[str, Box], ordinal: int) -> str | None:
    """The name of the box at this index, counting from the top and then from the left."""
    names = sorted(boxes, key=lambda name: (boxes[name][1], boxes[name][0]))
    return names[ordinal] if ordinal < len(names) else None


def beside(boxes: dict[str, Box], anchor: str, downwards: int) -> str | None:
    """The nearest box in the anchor's column: below it if `downwards` is 1, above it if -1."""
    x, y, width, height = boxes[anchor]
    gaps = {name: (box[1] - y) * downwards for name, box in boxes.items() if box[0] < x + width and x < box[0] + box[2]}
    return min(
        (name for name, gap in gaps.items() if gap > min(height / 2, MAX_ROW_OFFSET)),
        key=gaps.__getitem__,
        default=None,
    )


def pointed_at(pointer: Box, shown: Sequence[Cue], catalog: Catalog) -> list[str | None]:
    """What lies under the viewer's point or box, innermost first: an option, then the dialog or panel that holds it."""
    x, y = pointer[0] + pointer[2] // 2, pointer[1] + pointer[3] // 2

    def holds(box: Box, reach: int = 0) -> bool:
        return box[0] - reach <= x <= box[0] + box[2] + reach and box[1] - reach <= y <= box[1] + box[3] + reach

    under = [cue for cue in shown if cue.box and holds(cue.box)]
    if not under:
        return []
    # Menus are drawn over dialogs, dialogs over the rest, and a newer dialog over an older one.
    top = min(
        under,
        key=lambda cue: {"menu": (0, _area(cue.box)), "dialog": (1, -cue.begin)}.get(cue.type, (2, _area(cue.box))),
    )
    options = [
        name
        for name, box in top.options.items()
        if name in catalog and holds(box, box[3] // 2) and _area(pointer) < MAX_POINTER_AREAS * _area(box)
    ]
    return [*sorted(options, key=lambda name: _area(top.options[name]))[:1], top.name]


def _area(box: Box | None) -> float:
    return box[2] * box[3] if box else 0
