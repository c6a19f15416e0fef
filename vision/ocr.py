"""Reading lines of text with the PP-OCR recogniser that RapidOCR ships.

It is run directly because RapidOCR's pipeline cannot skip a line that it has read before, as most lines have been.
"""

import os
import re
from collections import Counter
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
from kg.text.interface import is_interface_word, program_counts
from vision.boxes import Box, Pixels
from vision.cues import Word

UPRIGHT_ASPECT = 1.6  # height over width, from which a line is taken to run up or down
MOST_THREADS = 4
LINE_HEIGHT = 48  # pixels: what the recogniser takes
LEAST_LINE_WIDTH, MOST_LINE_WIDTH, LINE_WIDTH_STEP = 16, 1600, 8  # pixels, at that height
WIDENING = 1.15  # without this stretch, narrow letters go missing
CARET_HEIGHT, CARET_LEAD = 0.7, 0.85  # a caret's share of the line's height, and the tallest letter's share of that
LEAST_CERTAINTY = 0.6  # the mean probability of a line's letters
WAVERING, LEAST_RUNNER_UP, MOST_WAVERINGS = 0.97, 0.02, 12  # the probabilities of a letter and of its rival; in a line
_BROKEN = re.compile(r"\b([A-Za-z][a-z]{3,}) ([a-z]{1,3})\b")  # by a space that is not there
_WORD = re.compile(r"([A-Za-z][a-z]{3,})[:.…]*")

# Remembering lines, by the size of their ink
REMEMBERED_SIZES, REMEMBERED_PER_SIZE = 1500, 6
LEAST_INK_LEVELS = 12  # grey levels between a letter and its background
SAME_INK_TOLERANCE = 0.35  # share of a line's contrast by which any pixel may differ


@cache
def _recogniser() -> Session:
    package = find_spec("rapidocr")
    models = sorted(Path(package.origin).parent.glob("models/*_rec_*.onnx")) if package and package.origin else []
    if not models:
        raise UnavailableError("RapidOCR's models are missing. Run: pip install --force-reinstall 'rapidocr~=3.10.0'")
    return open_session(models[-1], 1)


class TextReader:
    def __init__(self) -> None:
        self._recogniser = _recogniser()
        self._alphabet = ["", *self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
        self._known: FIFOCache[tuple[int, ...], list[tuple[Pixels, str]]] = FIFOCache(REMEMBERED_SIZES)

    def words(self, image: Pixels, boxes: Sequence[Box]) -> tuple[Word, ...]:
        return tuple(Word(text, box) for text, box in zip(self.read(image, boxes), boxes, strict=True) if text)

    def read(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """The line of text in each box, or "" where nothing is legible."""
        crops = [_without_caret(box.crop(image)) for box in boxes]
        inks = [_ink(crop) for crop in crops]
        texts = [self._recall(ink) for ink in inks]
        unread = [number for number, text in enumerate(texts) if text is None]
        unread.sort(key=lambda number: -boxes[number].width)  # longest first, so that the threads finish together
        with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
            for number, text in zip(unread, pool.map(self._recognise, (crops[n] for n in unread)), strict=True):
                texts[number] = text
                self._remember(inks[number], text)
        return [_BROKEN.sub(_rejoined, text or "") for text in texts]

    def _recognise(self, crop: Pixels) -> str:
        turns = (1, -1) if crop.shape[0] > UPRIGHT_ASPECT * crop.shape[1] and crop.shape[0] > LINE_HEIGHT / 2 else (0,)
        certainty, text = max(self._letters(np.ascontiguousarray(np.rot90(crop, each))) for each in turns)
        return text if certainty >= LEAST_CERTAINTY else ""

    def _letters(self, crop: Pixels) -> tuple[float, str]:
        steps = round(WIDENING * LINE_HEIGHT * crop.shape[1] / crop.shape[0] / LINE_WIDTH_STEP)
        width = min(MOST_LINE_WIDTH, max(LEAST_LINE_WIDTH, steps * LINE_WIDTH_STEP))
        line = cv2.resize(crop, (width, LINE_HEIGHT))
        scores = self._recogniser.run(None, {"x": _as_input(line)})[0][0]  # positions x letters
        letters = scores.argmax(1)
        kept = _written(letters)
        return float(scores[kept, letters[kept]].mean()) if kept.any() else 0.0, self._likeliest(scores, letters)

    def _likeliest(self, scores: np.ndarray, letters: np.ndarray) -> str:
        """Where the network wavered between two letters, the one that makes a word of programs' captions wins."""
        text, best = self._spelled(letters), scores.max(1)
        for at in np.flatnonzero(best < WAVERING)[:MOST_WAVERINGS]:
            other = letters.copy()
            other[at] = np.argpartition(scores[at], -2)[-2]
            if scores[at, other[at]] > LEAST_RUNNER_UP and _is_better(mended := self._spelled(other), text):
                text, letters = mended, other
        return text

    def _spelled(self, letters: np.ndarray) -> str:
        return "".join(self._alphabet[letter] for letter in letters[_written(letters)]).strip()

    def _recall(self, ink: Pixels) -> str | None:
        if not ink.size:
            return ""
        # Compression changes every pixel a little; another letter changes some a lot.
        seen = self._known.get(ink.shape, [])
        tolerance = SAME_INK_TOLERANCE * np.ptp(ink)
        return next((text for other, text in seen if cv2.norm(ink, other, cv2.NORM_INF) < tolerance), None)

    def _remember(self, ink: Pixels, text: str) -> None:
        self._known[ink.shape] = [(ink, text), *self._known.pop(ink.shape, [])][:REMEMBERED_PER_SIZE]


def _rejoined(found: re.Match[str]) -> str:
    whole, known = found[1] + found[2], program_counts()
    return whole if whole.lower() in known and found[1].lower() not in known else found[0]


def _written(letters: np.ndarray) -> np.ndarray:
    """The positions that are neither blank nor the last one's letter again."""
    return np.asarray((letters != 0) & (np.diff(letters, prepend=0) != 0))


def _is_better(mended: str, text: str) -> bool:
    """Whether it only puts a known word in the place of unknown ones. Names of files and fields are left alone."""
    new, old = (Counter(one.split()) - Counter(other.split()) for one, other in ((mended, text), (text, mended)))
    word = _WORD.fullmatch(next(iter(new))) if len(new) == 1 else None
    was_known = all((found := _WORD.fullmatch(each)) and is_interface_word(found[1]) for each in old)
    return bool(word and is_interface_word(word[1]) and not was_known and not any(map(str.isdigit, "".join(old))))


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


def _without_caret(crop: Pixels) -> Pixels:
    """A caret would be read as an l, or spoil a letter. It is thin, taller than any, and reaches below the line."""
    if crop.shape[1] < crop.shape[0] * 0.7 or not crop.size:
        return crop
    contrast = np.abs(crop[..., 1] - np.median(crop[..., 1]))
    inked = contrast > max(LEAST_INK_LEVELS, contrast.max() / 3)
    heights, below = inked.sum(axis=0), inked[::-1].argmax(axis=0)
    tall = np.flatnonzero(heights > max(CARET_HEIGHT * len(inked), CARET_LEAD * heights.max()))
    if not len(tall) or np.ptp(tall) > 2 or tall[0] < len(inked) / 3:
        return crop
    if below[tall].min() >= np.percentile(below[heights > 0], 40):
        return crop
    first, last = tall[0] - (heights[tall[0] - 1] > len(inked) / 2), min(tall[-1] + 1, crop.shape[1] - 1)
    cleared = crop.copy()
    cleared[:, first : tall[-1] + 1] = crop[:, last : last + 1] if last > tall[-1] else np.median(crop, axis=(0, 1))
    return cleared
