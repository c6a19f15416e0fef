"""Whole-pixel points, as the pointer needs them, and the boxes of X windows."""

import re

from vision.boxes import Box

Point = tuple[int, int]


def middle(box: Box) -> Point:
    return box.x + box.width // 2, box.y + box.height // 2


def holds(box: Box, point: Point) -> bool:
    return box.x <= point[0] < box.right and box.y <= point[1] < box.bottom


def window_box(xwininfo: str) -> Box:
    return Box(*map(int, re.findall(r"(?:Absolute upper-left [XY]|Width|Height): +(-?\d+)", xwininfo)))
