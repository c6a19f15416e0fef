"""Comparing things by their appearance: thumbnails, and the ResNet that turns them into vectors."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import Pixels
from vision.detection import shrink
from vision.frames import decode_image
from vision.networks import open_network

SIDE = 96  # pixels
JPEG_QUALITY = 88
ICON_SIDE, ICON_BORDER = 32, 5  # pixels
ICON_SCALES = (0.82, 0.91, 1, 1.1, 1.22)
SAME_ICON = 0.75
FOOTER_PARTS = 6  # one of this many parts of a tall panel's thumbnail is taken from its bottom


def square(kind: str, image: Pixels) -> Pixels:
    """Crop a thing to the part that identifies it, and resize that to the square that the network takes."""
    height, width = image.shape[:2]
    if kind == "tab":
        image = image[:, :height]  # the icon comes before the name
    elif kind == "panel" and height > width:
        # A panel's middle stretches; its top and its row of buttons don't.
        footer = width // FOOTER_PARTS
        image = np.vstack([image[: width - footer], image[height - footer :]])
    image = shrink(image, min(1, SIDE / min(image.shape[:2])))
    return np.asarray(cv2.resize(image, (SIDE, SIDE)), np.uint8)


def thumbnail(kind: str, image: Pixels) -> bytes:
    if not image.size:
        return b""
    return cv2.imencode(".jpg", square(kind, image)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def run_resnet(name: str, thumbnails: Sequence[bytes], weights: Path | None = None) -> NDArray[np.float32]:
    """A row for each thumbnail: a unit vector from "appearance", class scores from "tools"."""
    session, _ = open_network(name, weights)
    squares = (cv2.resize(decode_image(data), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) for data in thumbnails)
    images = (each.transpose(2, 0, 1)[None].astype(np.float32) / 255 for each in squares)
    return np.array([session.run(None, {"image": image})[0][0] for image in images], np.float32)


def icon_match(one: bytes, other: bytes) -> float:
    """From 0 to 1: how well the middle of one icon's picture fits the other, a little shifted or scaled."""
    edges, middles = _icon_shapes(one)[0], _icon_shapes(other)[1]
    return max(float(np.abs(cv2.matchTemplate(edges, each, cv2.TM_CCOEFF_NORMED)).max()) for each in middles)


def same_icon(one: bytes, other: bytes) -> bool:
    return icon_match(one, other) >= SAME_ICON


@lru_cache(maxsize=4096)
def _icon_shapes(picture: bytes) -> tuple[Pixels, list[Pixels]]:
    grey = cv2.resize(
        cv2.cvtColor(decode_image(picture), cv2.COLOR_RGB2GRAY), (ICON_SIDE,) * 2, interpolation=cv2.INTER_AREA
    )
    soft = np.asarray(cv2.GaussianBlur(grey, (3, 3), 0), np.uint8)
    middle = soft[ICON_BORDER:-ICON_BORDER, ICON_BORDER:-ICON_BORDER]
    return soft, [np.asarray(cv2.resize(middle, None, fx=scale, fy=scale), np.uint8) for scale in ICON_SCALES]
