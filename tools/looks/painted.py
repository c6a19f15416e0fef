"""Keeping a layout that Qt or a browser has painted, with the boxes of its text."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from PIL import Image

from tools.looks.layouts import Node
from vision.boxes import Box
from vision.synthesis.assets import AssetWriter, Region

LEAST_CHANGE = 10  # grey levels
WORD_GAP = 0.75  # of the font's size: a wider gap ends a run of text
ROLES = {"program": "scene", "dialog": "dialog", "menu": "menu"}


def keep(
    out: AssetWriter, family: str, node: Node, pictures: Sequence[Image.Image], found: list[Any], font_size: int
) -> None:
    """`pictures` are the layout, and the same with its letters drawn differently."""
    if pictures[0].size != pictures[1].size:
        return
    regions = [Region(kind, Box(*map(round, box)), on=on) for kind, box, on in found]
    headings = [each.box for each in regions if each.kind == "heading"]
    upright = [each.box for each in regions if each.kind == "control tab" and each.box.height > 1.3 * each.box.width]
    regions = [each for each in regions if each.kind != "heading"]
    for box in _text_boxes(pictures[0], pictures[1], font_size, upright):
        regions.append(Region("title" if any(box.inside(each) > 0.8 for each in headings) else "text", box))
    if not node.get("framed"):
        regions.append(Region("window", Box(0, 0, *pictures[0].size)))
    out.add(ROLES[node["is"]], pictures[0], node.get("title", ""), regions, family)


def _text_boxes(one: Image.Image, other: Image.Image, font_size: int, upright: Sequence[Box]) -> list[Box]:
    ink = (cv2.absdiff(np.asarray(one.convert("L")), np.asarray(other.convert("L"))) > LEAST_CHANGE).astype(np.uint8)
    boxes = []
    for tab in upright:
        if tab.crop(ink).any():
            boxes.append(Box(*cv2.boundingRect(np.ascontiguousarray(tab.crop(ink)))).shift(tab.x, tab.y))
            tab.crop(ink)[:] = 0
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, round(WORD_GAP * font_size) | 1), np.uint8))
    runs = [Box(*row) for row in cv2.connectedComponentsWithStats(joined)[2][1:, :4].tolist()]
    # The dot of an i or an underscore is a piece of its own.
    lines = [run for run in runs if run.height >= 0.4 * font_size]
    for piece in (run for run in runs if run.height < 0.4 * font_size):
        near = (at for at, line in enumerate(lines) if piece.grow(3).clip(line).area)
        if (at := max(near, key=lambda at: lines[at].y, default=None)) is not None:
            lines[at] = lines[at].join(piece)
    return boxes + _joined_across(lines, font_size)


def _joined_across(runs: list[Box], font_size: int) -> list[Box]:
    """Large and fixed-width letters have wider spaces."""
    lines: list[Box] = []
    for run in sorted(runs):
        for at, line in enumerate(lines):
            level = abs(run.centre[1] - line.centre[1]) < 0.35 * max(run.height, line.height)
            if level and run.x - line.right < max(0.9 * font_size, 0.8 * max(run.height, line.height)):
                lines[at] = line.join(run)
                break
        else:
            lines.append(run)
    return lines
