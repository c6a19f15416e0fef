"""Geometry over detections: dropping duplicates, aligning edges, and telling what lies over what.

Confidences, overlaps (IoU) and shares run from 0 to 1.
"""

import math
from collections.abc import Sequence
from itertools import pairwise, permutations

import numpy as np

from vision.boxes import SAME_PLACE_IOU, Box, Pixels
from vision.cues import SURE
from vision.detection import Detection

LEAST_CONFIDENCE = {"dialog": 0.25, "panel": 0.25, "menu": 0.5, "toolbox": 0.3}  # other kinds are dropped
LEAST_TAB_CONFIDENCE = 0.3
MOST_THINGS = 16
LEAST_ICONS = 6  # in a toolbox, to tell a button's place


def distinct(found: Sequence[Detection]) -> list[Detection]:
    """Drop unlikely detections, and keep only the more confident of any two duplicates."""
    kept: list[Detection] = []
    for each in sorted(found, key=lambda each: each.confidence, reverse=True):
        likely = each.confidence >= LEAST_CONFIDENCE.get(each.kind, math.inf)
        if likely and not any(_is_duplicate(each, other) for other in kept):
            kept.append(each)
    tabs = [each.box for each in found if each.kind == "tab" and each.confidence > LEAST_TAB_CONFIDENCE]
    return _join_split_panel(kept[:MOST_THINGS], tabs)


TAB_INSIDE = 0.5  # share of a tab that must lie in a panel to belong to it
STACKING_SLACK = 0.12  # share of a panel's width by which its two halves may be out of line
WHOLE_PANEL_CONFIDENCE = 0.9  # two panels that both reach this are never joined


def _join_split_panel(things: list[Detection], tabs: Sequence[Box]) -> list[Detection]:
    """The detector may split a tall panel in two. Join one such pair: stacked, with no tab on the lower half."""
    for upper, lower in permutations([thing for thing in things if thing.kind == "panel"], 2):
        whole, slack = upper.box.join(lower.box), STACKING_SLACK * lower.box.width
        stacked = (
            abs(lower.box.y - upper.box.bottom) < slack and whole.width < min(upper.box.width, lower.box.width) + slack
        )
        tabbed = any(tab.inside(lower.box) > TAB_INSIDE and tab.y < lower.box.y + tab.height for tab in tabs)
        if stacked and not tabbed and min(upper.confidence, lower.confidence) < WHOLE_PANEL_CONFIDENCE:
            panel = Detection("panel", whole, max(upper.confidence, lower.confidence))
            return [panel, *(thing for thing in things if thing not in (upper, lower))]
    return things


DUPLICATE_INSIDE = 0.7  # share of the smaller of two boxes of one kind that lies in the larger
DUPLICATE_DIALOG_IOU = 0.6
SAME_WIDTH_SLACK = 0.04  # share of a dialog's width: a box inside it that is as wide is a slice of it


def _is_duplicate(weaker: Detection, stronger: Detection) -> bool:
    overlap = max(weaker.box.inside(stronger.box), stronger.box.inside(weaker.box))
    if weaker.kind == stronger.kind == "toolbox":
        return True
    if weaker.kind != stronger.kind:
        return weaker.box.iou(stronger.box) > SAME_PLACE_IOU
    if weaker.kind == "dialog" and weaker.confidence >= SURE:  # one dialog may open over another
        as_wide = abs(weaker.box.width - stronger.box.width) < SAME_WIDTH_SLACK * stronger.box.width
        return (overlap > DUPLICATE_INSIDE and as_wide) or weaker.box.iou(stronger.box) > DUPLICATE_DIALOG_IOU
    return overlap > DUPLICATE_INSIDE


LEAST_REACH_PIXELS = 5  # the reach is how far a side may move
REACHES_PER_SCREEN_WIDTH = 150
LEAST_SIDE_IN_REACHES = 3  # smaller windows are left as they are
EDGE_SAMPLING_PIXELS = 4  # between the points tested along a side
EDGE_LEVELS = 8  # the step in colour, out of 255, that marks an edge
LEAST_STRAIGHTNESS = 0.5  # share of a side's points that must show the step
DISTANCE_PENALTY = 0.25  # taken off that share for an edge a whole reach away
BORDER_PIXELS = 2  # a side this near the picture's border stays


def snapped(image: Pixels, thing: Detection) -> Detection:
    """Move each side of a window to the straight edge next to it: a few pixels decide whose title a line is."""
    if thing.kind not in ("dialog", "menu"):
        return thing
    box, reach = thing.box, max(LEAST_REACH_PIXELS, image.shape[1] // REACHES_PER_SCREEN_WIDTH)
    rows = image[:, box.x : box.right : EDGE_SAMPLING_PIXELS]
    columns = image[box.y : box.bottom : EDGE_SAMPLING_PIXELS].swapaxes(0, 1)
    left, right = (_edge(columns, x, reach) for x in (box.x, box.right))
    top, bottom = (_edge(rows, y, reach) for y in (box.y, box.bottom))
    large = min(box[2:]) > LEAST_SIDE_IN_REACHES * reach
    return thing._replace(box=Box.between(left, top, right, bottom)) if large else thing


def _edge(lines: Pixels, guess: int, reach: int) -> int:
    first = max(0, guess - reach - 1)
    steps = np.abs(np.diff(lines[first : guess + reach + 1].astype(np.int16), axis=0)).max(axis=2)
    places = first + 1 + np.arange(len(steps))
    straightness = (steps > EDGE_LEVELS).mean(axis=1) - DISTANCE_PENALTY * np.abs(places - guess) / reach
    on_border = guess <= BORDER_PIXELS or guess >= len(lines) - BORDER_PIXELS
    return int(places[straightness.argmax()]) if not on_border and straightness.max() > LEAST_STRAIGHTNESS else guess


SAME_WINDOW_IOU = 0.9
POPUPS = ("dialog", "menu")
LAYERS = ("toolbox", "panel", "dialog", "menu")  # later ones lie over earlier ones
ON_TOP_INSIDE = 0.6  # share of a menu that must lie in a larger one to be on top of it
EDGE_SLACK_PIXELS = 3


def stacked(image: Pixels, things: Sequence[Detection]) -> list[Detection]:
    """From the back, each dialog with its level. Where two overlap, the sides of the one in front run unbroken."""
    dialogs = [each for each in things if each.kind == "dialog" and each.confidence >= SURE]
    under = {
        front: [back for back in dialogs if back.box.touches(front.box) and _is_over(image, front.box, back.box)]
        for front in dialogs
    }
    levels = dict.fromkeys(dialogs, 0)
    for _ in dialogs[1:]:
        levels = {front: max((levels[back] + 1 for back in under[front]), default=0) for front in dialogs}
    placed = (each._replace(level=levels.get(each, 0)) for each in things)
    return sorted(placed, key=lambda each: (LAYERS.index(each.kind), each.level))


def _is_over(image: Pixels, one: Box, other: Box) -> bool:
    return one != other and (_outline(image, one, other), -one.area) > (_outline(image, other, one), -other.area)


def _outline(image: Pixels, box: Box, within: Box) -> float:
    """The share of a box's sides that shows as an edge, of what lies well within the other box."""
    inner, steps = box.clip(within.grow(-3 * EDGE_SLACK_PIXELS)), []
    rows, columns = image[:, inner.x : inner.right], image[inner.y : inner.bottom].swapaxes(0, 1)
    sides = [(rows, box.y, inner.y), (rows, box.bottom, inner.bottom), (columns, box.x, inner.x)]
    for lines, at, clipped in [*sides, (columns, box.right, inner.right)] if inner.area else ():
        band = lines[max(0, at - EDGE_SLACK_PIXELS) : at + EDGE_SLACK_PIXELS + 1].astype(np.int16)
        if at == clipped and len(band) > 1:
            stepping = np.abs(np.diff(band, axis=0)).max(axis=2) > EDGE_LEVELS
            steps.append(stepping[stepping.mean(axis=1).argmax()])
    return float(np.concatenate(steps).mean()) if steps else LEAST_STRAIGHTNESS


def covers(thing: Detection, things: Sequence[Detection]) -> list[Box]:
    """The boxes of what probably lies over a thing."""

    def is_over(other: Detection) -> bool:
        if other.kind == thing.kind == "menu":
            return other.box.area < thing.box.area and other.box.inside(thing.box) > ON_TOP_INSIDE
        return (LAYERS.index(other.kind), other.level) > (LAYERS.index(thing.kind), thing.level)

    popups = (other for other in things if other.confidence >= SURE and other.kind in POPUPS)
    return [
        other.box
        for other in popups
        if other.box.touches(thing.box) and other.box.iou(thing.box) < SAME_WINDOW_IOU and is_over(other)
    ]


def place_among(button: Box, icons: Sequence[Box]) -> int:
    """Counted from 1 by rows, from where the buttons are, so that an icon that was missed does not shift the rest."""
    alike = [box for box in icons if 0.7 < box.height / button.height < 1.4]
    rows, columns = (_steps([box.centre[axis] for box in (*alike, button)], button[2 + axis]) for axis in (1, 0))
    if len(alike) < LEAST_ICONS:
        return 0
    pitch = float(np.median(np.diff(rows))) if len(rows) > 1 else button.height
    column = int(np.abs(np.array(columns) - button.centre[0]).argmin())
    return round((button.centre[1] - rows[0]) / pitch) * len(columns) + column + 1


def _steps(centres: list[float], size: int) -> list[float]:
    ordered = sorted(centres)
    return [at for before, at in pairwise([-math.inf, *ordered]) if at - before > size / 2]
