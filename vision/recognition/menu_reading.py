"""A second look at open menus, for what naming them does not need: the entry they hang from, and their shortcuts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import median

import numpy as np

from kg.errors import CuegraphError
from vision.boxes import Box, Pixels
from vision.cues import Sighting, Word
from vision.frames import frame_at
from vision.ocr import TextReader

ALIKE = 0.6  # the share of their rows that two readings of one menu have in common
INK = 40
TOGETHER = 0.3  # seconds


class MenuReader:
    """Reads each of an app's menus once, however many videos open it."""

    def __init__(self) -> None:
        self._read: list[tuple[set[str], str, dict[str, str]]] = []

    def complete(self, menu: Sighting, others: Sequence[Sighting], path: Path | None) -> Sighting:
        """The menu with its title, and with each row's shortcut as one more word."""
        opener = _opener(menu, others)
        rows = {word.text for word in menu.words}
        known = next((each for each in self._read if len(rows & each[0]) > ALIKE * len(rows | each[0])), None)
        if known is None and path and rows:
            try:
                frame = frame_at(path, (menu.begin + menu.end) / 2)
            except CuegraphError:
                return menu  # the file's absence is reported with the pictures
            known = (rows, "" if opener else self._bar_entry(frame, menu), self._shortcuts(frame, menu))
            self._read += [known] if opener or known[1] else []
        _, title, shortcuts = known or (rows, "", {})
        keys = [
            Word(shortcuts[word.text], word.box._replace(x=menu.box.right - 1, width=1))
            for word in menu.words
            if shortcuts.get(word.text)
        ]
        return replace(menu, title=menu.title or (opener.text if opener else title), words=(*menu.words, *keys))

    @cached_property
    def _reader(self) -> TextReader:
        return TextReader()

    def _bar_entry(self, frame: Pixels, menu: Sighting) -> str:
        """A menu's left edge is its entry's. A context menu has no row of such words above it."""
        height = round(1.35 * median(word.box.height for word in menu.words))
        strip = Box(menu.box.x, menu.box.y - height, 12 * height, height)
        bar = strip.join(strip.shift(-6 * height, 0))
        if strip.y < -height / 4:
            return ""
        entry, whole = self._reader.read(frame, [each.clip(Box.of(frame)) for each in (strip, bar)])
        names = re.compile(r"[^\W\d_][^\WA-Z\d_]+")
        first = names.search(entry)
        return first[0] if first and sum(name.istitle() for name in names.findall(whole)) >= 3 else ""

    def _shortcuts(self, frame: Pixels, menu: Sighting) -> dict[str, str]:
        boxes = {}
        for word in menu.words:
            right = max(each.box.right for each in menu.words if word.box.y < each.box.centre[1] < word.box.bottom)
            rest = Box.between(right + word.box.height, word.box.y, menu.box.right - 5, word.box.bottom)
            grey = rest.crop(frame).mean(axis=2)
            inked = np.flatnonzero((np.abs(grey - np.median(grey)) > INK).any(axis=0)) if grey.size else np.empty(0)
            if inked.size and right == word.box.right:
                margin = word.box.height // 3
                boxes[word.text] = Box.between(
                    rest.x + inked[0] - margin, rest.y, rest.x + inked[-1] + margin, rest.bottom
                )
        return dict(zip(boxes, self._reader.read(frame, list(boxes.values())), strict=True))


def _opener(menu: Sighting, others: Sequence[Sighting]) -> Word | None:
    """The row of an earlier, still open menu beside this one: highlighted as both closed, or level with its top."""
    for other in sorted(others, key=lambda other: -other.begin):
        gap = min(abs(menu.box.x - other.box.right), abs(menu.box.right - other.box.x))
        if other.begin < menu.begin < other.end and other.words and gap < 0.15 * other.box.width:
            if other.highlighted and abs(other.end - menu.end) < TOGETHER:
                return other.highlighted
            top = min(menu.words, key=lambda word: word.box.y).box if menu.words else menu.box
            return min(other.words, key=lambda word: abs(word.box.centre[1] - top.centre[1]))
    return None
