"""The pointer and the keyboard, at a person's pace."""

import math
import random
from collections.abc import Sequence

from tools.desktop import Desktop
from tools.desktop.places import Point, middle
from tools.record.camera import Camera
from tools.record.truth import FPS
from vision.boxes import Box

MOVES_PER_FRAME = 3  # so that a brush draws a curve


def glide(start: Point, end: Point, bow: float, seconds: float) -> list[Point]:
    """Points along an arc, slow at both ends. `bow` is its height as a share of its length."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    count = max(1, round(seconds * FPS)) * MOVES_PER_FRAME
    points = []
    for index in range(1, count + 1):
        along = (1 - math.cos(math.pi * index / count)) / 2
        aside = bow * math.sin(math.pi * along)
        points.append((round(start[0] + dx * along - dy * aside), round(start[1] + dy * along + dx * aside)))
    return points


class InputDevices:
    """Moves the pointer and types. No frame is filmed after a press or release, so the caller can await its effect."""

    def __init__(self, desktop: Desktop, camera: Camera, seed: str) -> None:
        self.desktop = desktop
        self.camera = camera
        self.random = random.Random(seed)
        self.at = desktop.pointer()

    def aim(self, box: Box) -> Point:
        """A point near the middle of `box`."""
        reach = min(box.width / 5, 14)
        return middle(box)[0] + round(self.random.uniform(-reach, reach)), middle(box)[1]

    def move(self, end: Point, straight: bool = False, slowness: float = 1) -> None:
        seconds = slowness * (0.15 + math.sqrt(math.dist(self.at, end)) / 45)
        points = glide(self.at, end, 0 if straight else self.random.uniform(-0.08, 0.08), seconds)
        for first in range(0, len(points), MOVES_PER_FRAME):
            moves = (("mousemove", *point) for point in points[first : first + MOVES_PER_FRAME])
            self.desktop.xdotool(*(word for move in moves for word in move))
            self.camera.frame()
        self.at = end

    def click(self, point: Point, straight: bool = False) -> None:
        self.move(point, straight)
        self.camera.hold(0.2)
        self.desktop.click()

    def drag(self, points: Sequence[Point]) -> None:
        self.move(points[0])
        self.camera.hold(0.1)
        self.desktop.xdotool("mousedown", 1)
        self.camera.observer.await_idle()
        for point in points[1:]:
            self.move(point, straight=len(points) == 2, slowness=1.8 if len(points) == 2 else 1)
        self.desktop.xdotool("mouseup", 1)

    def type(self, text: str) -> None:
        for character in text:
            self.desktop.type(character, delay_ms=12)
            self.camera.hold(self.random.choice((0.1, 0.1, 0.2)))
