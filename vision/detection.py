"""Finding dialogs, panels, menus and the toolbox with the YOLO network."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vision.boxes import Box, Pixels
from vision.networks import open_network

CLASSES = ("dialog", "panel", "menu", "tool", "toolbox", "tab")  # tool: the pressed button; tab: a panel's front tab
FRAME = (768, 448)  # what the network is trained on; it runs on any multiple of STRIDE
STRIDE = 32  # pixels
PADDING = 114  # the grey level around a picture
MARGIN = 16  # pixels of padding on each side of a close-up
SCREEN_SHARE = 0.964  # of FRAME's area: what a 16:9 screen fills
CLOSE_UP_SHARE = 0.6  # of FRAME's area: the most that a close-up fills
LEAST_CONFIDENCE = 0.1
SUPPRESSION_IOU = 0.5  # of two boxes of one class that overlap more, the weaker is dropped
LEAST_BOX_PIXELS = 4  # on each side


class Detection(NamedTuple):
    kind: str
    box: Box
    confidence: float
    level: int = 0  # of a dialog: how many others lie under it


class Detector:
    def __init__(self, weights: Path | None = None) -> None:
        self._session, _ = open_network("detector", weights)

    def screen(self, image: Pixels) -> list[Detection]:
        """Everything on a whole screen, most confident first."""
        height, width = image.shape[:2]
        # Wide and tall screens get as many pixels as a 16:9 one.
        return self._detect(image, min(1, (FRAME[0] * FRAME[1] * SCREEN_SHARE / (width * height)) ** 0.5), 0)

    def close_up(self, image: Pixels, region: Box, scale: float) -> list[Detection]:
        """Everything in `region`, which is cut out and shrunk by `scale`, or further if it is large."""
        region = region.clip(Box.of(image))
        if not region.area:
            return []
        by_side = (FRAME[0] - 2 * MARGIN) / max(region[2:])
        by_area = (CLOSE_UP_SHARE * FRAME[0] * FRAME[1] / region.area) ** 0.5
        scale = min(scale, by_side, by_area)
        found = self._detect(region.crop(image), scale, MARGIN)
        return [each._replace(box=each.box.shift(region.x, region.y)) for each in found]

    def _detect(self, image: Pixels, scale: float, margin: int) -> list[Detection]:
        small = shrink(image, scale)
        height, width = small.shape[:2]
        shape = [-(-(side + 2 * margin) // STRIDE) * STRIDE for side in (height, width)]
        frame = np.full((1, 3, *shape), PADDING, np.float32)
        frame[0, :, margin : margin + height, margin : margin + width] = small.transpose(2, 0, 1)
        rows = self._session.run(None, {"image": frame / 255})[0][0].T  # anchors x (centre, size, class scores)
        found = []
        for number, kind in enumerate(CLASSES):
            likely = rows[rows[:, 4 + number] > LEAST_CONFIDENCE]
            scores = likely[:, 4 + number]
            boxes = np.hstack([likely[:, :2] - likely[:, 2:4] / 2 - margin, likely[:, 2:4]]) / scale
            for kept in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), LEAST_CONFIDENCE, SUPPRESSION_IOU):
                x, y, w, h = boxes[kept].tolist()
                box = Box.between(x, y, x + w, y + h).clip(Box.of(image))
                if min(box[2:]) >= LEAST_BOX_PIXELS:
                    found.append(Detection(kind, box, float(scores[kept])))
        return sorted(found, key=lambda each: -each.confidence)


def shrink(image: Pixels, scale: float) -> Pixels:
    """Resize without aliasing. Halving and then interpolating is several times quicker than averaging areas."""
    size = (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        half = (image.shape[1] // 2, image.shape[0] // 2)
        image = np.asarray(cv2.resize(image, half, interpolation=cv2.INTER_LINEAR), np.uint8)
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR), np.uint8)
