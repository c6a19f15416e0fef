"""Captions that a widget paints inside itself, which AT-SPI does not report. They are read from the pixels."""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps
from rapidfuzz import fuzz, process

INK = 5  # grey levels between text and its background
GAP = 11  # pixels; wider than a space
CLOSE_ENOUGH = 84


def caption_strip(widget: Image.Image) -> Image.Image | None:
    """The leftmost run of text as black on white, if the widget has more to its right."""
    grey = np.asarray(widget.convert("L"), dtype=np.float32)
    top = max(2, (widget.height - 16) // 2)
    band = grey[top : widget.height - top + 1, 2:-2]
    # Each column has its own background, because a slider's bar runs under the text.
    ink = np.abs(band - band[0])[1:-1]
    ink[ink < INK] = 0
    for background in np.unique(band[0]):  # disabled text is faint on one background and bright on the other
        part = band[0] == background
        ink[:, part] /= ink[:, part].max(initial=1)
    columns = np.flatnonzero(ink.max(axis=0, initial=0) > 0.2)
    gaps = np.flatnonzero(np.diff(columns) > GAP)
    if not len(gaps):
        return None
    text = ink[:, columns[0] : columns[gaps[0]] + 1]
    return ImageOps.expand(Image.fromarray((255 - 255 * text).astype(np.uint8)), (6, 3), 255)


class PaintedCaptions:
    """Reads captions by OCR, and accepts only those that the app's own programs contain."""

    def __init__(self, programs: list[str], cache: Path) -> None:
        self._programs = [path for pattern in programs for path in sorted(Path("/").glob(pattern.lstrip("/")))]
        self._cache = cache
        self._readings: dict[str, str] = json.loads(cache.read_text()) if cache.is_file() else {}

    def read(self, widget: Image.Image) -> str:
        if not self._programs or (strip := caption_strip(widget)) is None:
            return ""
        key = hashlib.sha256(strip.tobytes()).hexdigest()[:16]
        if key not in self._readings:
            enlarged = strip.convert("RGB").resize((strip.width * 3, strip.height * 3), Image.Resampling.BICUBIC)
            result = self._ocr(np.asarray(enlarged), use_det=False, use_cls=False)
            self._readings[key] = " ".join(result.txts or ()).strip()
            self._cache.write_text(json.dumps(self._readings))
        return self.confirm(self._readings[key])

    def confirm(self, reading: str) -> str:
        """The string of the app's that `reading` stands for, or ""."""
        if not re.search("[A-Za-z]", reading):
            return ""
        # The linker stores a string that ends another only once.
        if reading[0].isupper() and f"{reading}\n" in self._text:
            return reading
        best = process.extractOne(reading, self._strings, scorer=fuzz.ratio, score_cutoff=CLOSE_ENOUGH)
        return best[0] if best else ""

    @cached_property
    def _strings(self) -> list[str]:
        found = {text for path in self._programs for text in re.findall(rb"([ -~]+)\0", path.read_bytes())}
        return sorted({text.decode().replace("_", "").rstrip(":") for text in found})

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._strings) + "\n"

    @cached_property
    def _ocr(self) -> Any:
        from rapidocr import RapidOCR

        return RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
