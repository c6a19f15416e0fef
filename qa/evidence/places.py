"""Where on the screen a question looks: by position words, by order, beside something else, or by pointing."""

import math
from collections.abc import Sequence

from kg.concepts import Catalog
from tutorials.video import Video
from vision.boxes import Box
from vision.pointing import names_at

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


def pointed_at(pointer: Box, video: Video, t: float, catalog: Catalog) -> list[str | None]:
    """What lies under the viewer's point or box, innermost first. None is something that has no concept."""
    return [name if name in catalog else None for name in names_at(pointer, video.surfaces_at(t), video.cues_at(t))]
