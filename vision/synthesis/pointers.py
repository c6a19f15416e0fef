"""Pointers of many shapes and sizes, with the halos that screen recorders add."""

import random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from vision.boxes import Box, Pixels
from vision.synthesis.assets import Assets
from vision.synthesis.canvas import POINTER, any_colour

FINE = 4  # they are drawn this much larger, and shrunk
HAND = [(0, 0), (2, 1), (2, 6), (12, 8), (12, 15), (10, 21), (1, 21), (-5, 11), (-4, 9), (-2, 11), (-2, 1)]
BEAM = [[(0, -8), (0, 8)], [(-3, -8), (3, -8)], [(-3, 8), (3, 8)]]
CROSS = [[(0, -9), (0, 9)], [(-9, 0), (9, 0)]]
HALOS = [(255, 240, 0), (255, 240, 0), (255, 30, 20), (40, 120, 255), (128, 128, 128)]

Shape = tuple[Pixels, tuple[float, float]]  # RGBA, and the hot spot


class Pointers:
    def __init__(self, assets: Assets) -> None:
        captured = [
            (np.asarray(each.open("RGBA")), each.regions[0].box[:2])
            for each in assets.pictures["pointer"]
            for _ in range({"left_ptr": 6, "hand2": 2, "xterm": 3}.get(each.name, 1))
        ]
        inks = [("white", "black"), ("white", "black"), ("black", "white"), ("#d02020", "black")]
        drawn = [_polygon(points, *ink) for points in (POINTER, POINTER, POINTER, HAND) for ink in inks]
        drawn += [_strokes(lines, ink) for lines in (BEAM, BEAM, BEAM, CROSS) for ink in ("black", "white")]
        self._shapes: list[Shape] = [*captured, *drawn * 3]

    def draw(self, image: Pixels, x: float, y: float, scale: float, rng: random.Random) -> bool:
        """Returns whether it can be seen: a thin pointer vanishes on its own colour."""
        if rng.random() < 0.22:
            _halo(image, x + rng.gauss(0, 2), y + rng.gauss(0, 2), scale, rng)
        shape, spot = rng.choice(self._shapes)
        size = scale * rng.choice([1, 1, rng.uniform(0.8, 1.7)])
        shape = np.asarray(Image.fromarray(shape).resize([max(2, round(side * size)) for side in shape.shape[1::-1]]))
        change = _blend(image, shape, round(x - spot[0] * size), round(y - spot[1] * size))
        return change > 1500 * size

    def decoy(self, image: Pixels, x: float, y: float, scale: float, rng: random.Random) -> None:
        """A text caret, or the mark of a click that the pointer has left."""
        if rng.random() < 0.5:
            _halo(image, x, y, scale, rng)
        else:
            caret = Box(round(x), round(y - 7 * scale), max(1, round(scale)), round(15 * scale)).crop(image)
            caret[:] = 255 - caret


def _polygon(points: list[tuple[int, int]], fill: str, outline: str) -> Shape:
    image = Image.new("RGBA", (32 * FINE, 32 * FINE))
    corners = [((x + 8) * FINE, (y + 4) * FINE) for x, y in points]
    ImageDraw.Draw(image).polygon(corners, fill, outline, FINE)
    return np.asarray(image.reduce(FINE)), (8, 4)


def _strokes(lines: list[list[tuple[int, int]]], ink: str) -> Shape:
    image = Image.new("RGBA", (24, 24))
    for line in lines:
        ImageDraw.Draw(image).line([(x + 12, y + 12) for x, y in line], ink)
    return np.asarray(image), (12, 12)


def _halo(image: Pixels, x: float, y: float, scale: float, rng: random.Random) -> None:
    radius = round(rng.uniform(12, 36) * scale)
    alpha = np.zeros((3 * radius, 3 * radius), np.uint8)
    cv2.circle(alpha, (3 * radius // 2,) * 2, radius, rng.randint(70, 200), rng.choice([-1, -1, -1, 3]), cv2.LINE_AA)
    blur = rng.choice([1, 1, radius // 2, radius])
    colour = np.broadcast_to(np.array(rng.choice([*HALOS, any_colour(rng)]), np.uint8), (*alpha.shape, 3))
    _blend(image, np.dstack([colour, cv2.blur(alpha, (blur, blur))]), round(x - 1.5 * radius), round(y - 1.5 * radius))


def _blend(image: Pixels, shape: Pixels, x: int, y: int) -> float:
    """Returns the sum of the changes, in grey levels."""
    place = Box.of(shape).shift(x, y).clip(Box.of(image))
    if not place.area:
        return 0.0
    under, over = place.crop(image), place.shift(-x, -y).crop(shape).astype(np.float32)
    change = (over[..., :3] - under) * over[..., 3:] / 255
    under[:] = under + change
    return float(np.abs(change).sum() / 3)
