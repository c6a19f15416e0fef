"""Reading text with the PP-OCR networks that RapidOCR ships.

They are run directly because its pipeline cannot skip a line that it has read before, and most lines are such.
"""

import math
import os
import re
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from kg.errors import UnavailableError
from kg.runtime.onnx import Session, open_session
from vision.boxes import Box, Pixels
from vision.cues import Word
from vision.detection import shrink

LINE_HEIGHT = 48  # what the recogniser takes
WIDENING = 1.15  # without it, narrow letters go missing
MOST_PIXELS = 600_000
MOST_LINES = 90
LEAST_CERTAINTY = 0.6
REMEMBERED_SIZES, REMEMBERED_PER_SIZE = 1500, 6


@cache
def _network(task: str, threads: int) -> Session:
    package = find_spec("rapidocr")
    models = sorted(Path(package.origin).parent.glob(f"models/*_{task}_*.onnx")) if package and package.origin else []
    if not models:
        raise UnavailableError("RapidOCR's models are missing. Run: pip install --force-reinstall 'rapidocr~=3.10.0'")
    return open_session(models[-1], threads)


class TextReader:
    def __init__(self) -> None:
        self._finder, self._recogniser = _network("det", 0), _network("rec", 1)
        self._alphabet = ["", *self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
        self._known: OrderedDict[tuple[int, ...], list[tuple[Pixels, str]]] = OrderedDict()

    def words(self, image: Pixels, boxes: Sequence[Box]) -> tuple[Word, ...]:
        boxes = boxes[:MOST_LINES]
        return tuple(Word(text, box) for text, box in zip(self.read(image, boxes), boxes, strict=True) if text)

    def find(self, image: Pixels, region: Box, scale: float) -> list[Box]:
        """The lines of text in `region`, top first. `scale` should bring letters to about 10 pixels."""
        region = region.clip(Box.of(image))
        if min(region[2:]) < 8:
            return []
        scale = min(scale, math.sqrt(MOST_PIXELS / region.area))
        small = shrink(region.crop(image), scale)
        padded = cv2.copyMakeBorder(small, 0, -small.shape[0] % 32, 0, -small.shape[1] % 32, cv2.BORDER_REPLICATE)
        heat = self._finder.run(None, {"x": _as_input(padded)})[0][0, 0]
        boxes = []
        for x, y, width, height, _ in cv2.connectedComponentsWithStats((heat > 0.25).astype(np.uint8))[2][1:].tolist():
            # The network marks only the core of a line. A lone glyph or an icon is not worth reading.
            if height >= 2 and width > 1.5 * height and heat[y : y + height, x : x + width].mean() > 0.4:
                box = Box(x, y, width, height).grow(0.7 * width * height / (width + height) + 0.5)
                box = box._replace(x=box.x - 1, width=box.width + 2)
                boxes.append(box.scale(1 / scale).shift(region.x, region.y).clip(region))
        return sorted((box for box in boxes if min(box[2:]) > 4), key=lambda box: (box.y, box.x))

    def read(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """One line in each box; "" where nothing is legible."""
        crops = [box.crop(image) for box in boxes]
        inks = [_ink(crop) for crop in crops]
        texts = [self._recall(ink) for ink in inks]
        unread = [number for number, text in enumerate(texts) if text is None]
        unread.sort(key=lambda number: -boxes[number].width)  # longest first, so that the threads finish together
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            for number, text in zip(unread, pool.map(self._recognise, (crops[n] for n in unread)), strict=True):
                texts[number] = text
                self._remember(inks[number], text)
        return [text or "" for text in texts]

    def _recognise(self, crop: Pixels) -> str:
        width = min(1600, max(16, round(WIDENING * LINE_HEIGHT * crop.shape[1] / crop.shape[0] / 8) * 8))
        line = cv2.resize(crop, (width, LINE_HEIGHT))
        scores = self._recogniser.run(None, {"x": _as_input(line)})[0][0]  # positions x letters
        letters = scores.argmax(1)
        kept = (letters != 0) & (np.diff(letters, prepend=0) != 0)
        if not kept.any() or scores[kept, letters[kept]].mean() < LEAST_CERTAINTY:
            return ""
        text = "".join(self._alphabet[letter] for letter in letters[kept]).strip()
        return text if re.search(r"\w", text) else ""

    def _recall(self, ink: Pixels) -> str | None:
        if not ink.size:
            return ""
        # Compression changes every pixel a little; another letter changes some a lot.
        seen = self._known.get(ink.shape, [])
        return next((text for other, text in seen if cv2.norm(ink, other, cv2.NORM_INF) < 0.35 * np.ptp(ink)), None)

    def _remember(self, ink: Pixels, text: str) -> None:
        self._known[ink.shape] = [(ink, text), *self._known.pop(ink.shape, [])][:REMEMBERED_PER_SIZE]
        if len(self._known) > REMEMBERED_SIZES:
            self._known.popitem(last=False)


def _as_input(image: np.ndarray) -> np.ndarray:
    return np.asarray(image[..., ::-1].transpose(2, 0, 1)[None] / np.float32(127.5) - 1, np.float32)


def _ink(crop: Pixels) -> Pixels:
    """The letters alone, in grey, so that a line is the same wherever its box fell."""
    if not crop.size:
        return crop
    grey = np.asarray(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), np.uint8)
    contrast = np.abs(grey - np.median(grey))
    return Box(*cv2.boundingRect((contrast > max(12, contrast.max() / 2)).astype(np.uint8))).crop(grey).copy()
