"""Reading text with the PP-OCR networks that RapidOCR ships.

They are run directly because its pipeline cannot skip a line that it has read before, as most lines have been.
"""

import math
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from cachetools import FIFOCache

from kg.errors import UnavailableError
from kg.runtime.onnx import Session, open_session
from vision.boxes import Box, Pixels
from vision.cues import Word
from vision.detection import shrink

# Finding lines. The network gives each pixel a heat from 0 to 1, and marks only the core of a line.
FINDER_STRIDE = 32  # pixels: the sides of its input are multiples of this
LEAST_REGION_PIXELS = 8  # on each side
MOST_PIXELS = 600_000  # larger regions are shrunk to this area
CORE_HEAT = 0.25
LEAST_MEAN_HEAT = 0.4  # over a core's box
LEAST_CORE_PIXELS = 2  # in height
LEAST_CORE_ASPECT = 1.5  # width over height: a lone glyph or an icon is not worth reading
CORE_GROWTH = 0.7  # the margin that makes a core a whole line; for a long line, in core heights
LEAST_LINE_PIXELS = 5  # on each side

# Reading them
MOST_LINES = 90  # in one window
MOST_THREADS = 4
LINE_HEIGHT = 48  # pixels: what the recogniser takes
LEAST_LINE_WIDTH, MOST_LINE_WIDTH, LINE_WIDTH_STEP = 16, 1600, 8  # pixels, at that height
WIDENING = 1.15  # without this stretch, narrow letters go missing
LEAST_CERTAINTY = 0.6  # the mean probability of a line's letters

# Remembering lines, by the size of their ink
REMEMBERED_SIZES, REMEMBERED_PER_SIZE = 1500, 6
LEAST_INK_LEVELS = 12  # grey levels between a letter and its background
SAME_INK_TOLERANCE = 0.35  # share of a line's contrast by which any pixel may differ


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
        self._known: FIFOCache[tuple[int, ...], list[tuple[Pixels, str]]] = FIFOCache(REMEMBERED_SIZES)

    def words(self, image: Pixels, boxes: Sequence[Box]) -> tuple[Word, ...]:
        boxes = boxes[:MOST_LINES]
        return tuple(Word(text, box) for text, box in zip(self.read(image, boxes), boxes, strict=True) if text)

    def find(self, image: Pixels, region: Box, scale: float) -> list[Box]:
        """The lines of text in `region`, top first. `scale` should bring letters to about 10 pixels."""
        region = region.clip(Box.of(image))
        if min(region[2:]) < LEAST_REGION_PIXELS:
            return []
        scale = min(scale, math.sqrt(MOST_PIXELS / region.area))
        small = shrink(region.crop(image), scale)
        below, beside = -small.shape[0] % FINDER_STRIDE, -small.shape[1] % FINDER_STRIDE
        padded = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        heat = self._finder.run(None, {"x": _as_input(padded)})[0][0, 0]
        cores = cv2.connectedComponentsWithStats((heat > CORE_HEAT).astype(np.uint8))[2][1:]
        boxes = []
        for x, y, width, height, _ in cores.tolist():
            line_shaped = height >= LEAST_CORE_PIXELS and width > LEAST_CORE_ASPECT * height
            if line_shaped and heat[y : y + height, x : x + width].mean() > LEAST_MEAN_HEAT:
                box = Box(x, y, width, height).grow(CORE_GROWTH * width * height / (width + height) + 0.5)
                box = box._replace(x=box.x - 1, width=box.width + 2)
                boxes.append(box.scale(1 / scale).shift(region.x, region.y).clip(region))
        return sorted((box for box in boxes if min(box[2:]) >= LEAST_LINE_PIXELS), key=lambda box: (box.y, box.x))

    def read(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """The line of text in each box, or "" where nothing is legible."""
        crops = [box.crop(image) for box in boxes]
        inks = [_ink(crop) for crop in crops]
        texts = [self._recall(ink) for ink in inks]
        unread = [number for number, text in enumerate(texts) if text is None]
        unread.sort(key=lambda number: -boxes[number].width)  # longest first, so that the threads finish together
        with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
            for number, text in zip(unread, pool.map(self._recognise, (crops[n] for n in unread)), strict=True):
                texts[number] = text
                self._remember(inks[number], text)
        return [text or "" for text in texts]

    def _recognise(self, crop: Pixels) -> str:
        steps = round(WIDENING * LINE_HEIGHT * crop.shape[1] / crop.shape[0] / LINE_WIDTH_STEP)
        width = min(MOST_LINE_WIDTH, max(LEAST_LINE_WIDTH, steps * LINE_WIDTH_STEP))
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
        tolerance = SAME_INK_TOLERANCE * np.ptp(ink)
        return next((text for other, text in seen if cv2.norm(ink, other, cv2.NORM_INF) < tolerance), None)

    def _remember(self, ink: Pixels, text: str) -> None:
        self._known[ink.shape] = [(ink, text), *self._known.pop(ink.shape, [])][:REMEMBERED_PER_SIZE]


def _as_input(image: np.ndarray) -> np.ndarray:
    return np.asarray(image[..., ::-1].transpose(2, 0, 1)[None] / np.float32(127.5) - 1, np.float32)


def _ink(crop: Pixels) -> Pixels:
    """Crop to the letters, in grey, so that a line compares equal however its box was placed."""
    if not crop.size:
        return crop
    grey = np.asarray(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), np.uint8)
    contrast = np.abs(grey - np.median(grey))
    inked = contrast > max(LEAST_INK_LEVELS, contrast.max() / 2)
    return Box(*cv2.boundingRect(inked.astype(np.uint8))).crop(grey).copy()
