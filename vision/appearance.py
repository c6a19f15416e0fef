"""Comparing things by their appearance: thumbnails, and the ResNet that turns them into vectors."""

from collections.abc import Sequence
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
    images = (decode_image(data).transpose(2, 0, 1)[None].astype(np.float32) / 255 for data in thumbnails)
    return np.array([session.run(None, {"image": image})[0][0] for image in images], np.float32)
