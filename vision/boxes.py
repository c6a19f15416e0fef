"""Rectangles in pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # height x width x RGB

SAME_PLACE_IOU = 0.7  # boxes that overlap more than this mark the same thing


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def point(cls, x: float, y: float) -> "Box":
        return cls(round(x), round(y), 0, 0)

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        x, y = round(left), round(top)
        return cls(x, y, max(0, round(right) - x), max(0, round(bottom) - y))

    @classmethod
    def of(cls, image: Pixels) -> "Box":
        return cls(0, 0, image.shape[1], image.shape[0])

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def clip(self, other: "Box") -> "Box":
        return Box.between(
            max(self.x, other.x), max(self.y, other.y), min(self.right, other.right), min(self.bottom, other.bottom)
        )

    def join(self, other: "Box") -> "Box":
        return Box.between(
            min(self.x, other.x), min(self.y, other.y), max(self.right, other.right), max(self.bottom, other.bottom)
        )

    def touches(self, other: "Box") -> bool:
        """Whether they share a pixel."""
        x, y, width, height = self
        return x < other.right and other.x < x + width and y < other.bottom and other.y < y + height

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def iou(self, other: "Box") -> float:
        """Intersection over union: 0 for boxes that are apart, 1 for equal ones."""
        shared = self.clip(other).area
        return shared / max(1, self.area + other.area - shared)

    def inside(self, other: "Box") -> float:
        """The share of this box that lies in the other."""
        return self.clip(other).area / max(1, self.area)

    def grow(self, margin: float) -> "Box":
        return Box.between(self.x - margin, self.y - margin, self.right + margin, self.bottom + margin)

    def shift(self, x: int, y: int) -> "Box":
        return Box(self.x + x, self.y + y, self.width, self.height)

    def scale(self, factor: float) -> "Box":
        return Box.between(self.x * factor, self.y * factor, self.right * factor, self.bottom * factor)

    def crop(self, image: Pixels) -> Pixels:
        return image[max(0, self.y) : max(0, self.bottom), max(0, self.x) : max(0, self.right)]
