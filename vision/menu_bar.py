"""The program's menu bar, and the entry of it that an open menu hangs from."""

import re
from collections.abc import Sequence
from statistics import median

from vision.boxes import Box, Pixels
from vision.cues import MENU_BAR, Sighting, Word
from vision.ocr import TextReader

USUAL_ENTRIES = frozenset(
    {"File", "Edit", "View", "Help", "Window", "Windows", "Tools", "Settings", "Insert", "Format"}
)
LEAST_USUAL_ENTRIES = 2  # the desktop's own bar has none of them
LEAST_ENTRIES = 3
TOP_SHARE = 0.12  # of the frame's height, in which the bar is looked for
TOP_WIDTH_SHARE = 0.7  # of its width
ENTRY_HEIGHTS = 1.35  # the bar's height, in the heights of a menu's text
ENTRY_REACH = 12  # how far right of a menu's edge its entry is read, in the bar's heights

_ENTRY = re.compile(r"[^\W\d_][^\WA-Z\d_]+")


def entries_in(text: str) -> list[str]:
    """OCR runs a bar's entries together, so a capital starts a new one."""
    return [entry for entry in _ENTRY.findall(text) if entry.istitle()]


def is_menu_bar(text: str) -> bool:
    entries = entries_in(text)
    return len(USUAL_ENTRIES.intersection(entries)) >= LEAST_USUAL_ENTRIES and len(entries) >= LEAST_ENTRIES


def read_menu_bar(reader: TextReader, image: Pixels, scale: float) -> Sighting | None:
    """Its words are the bar's, and its title is the window's, if that is on the row above."""
    top = Box(0, 0, round(TOP_WIDTH_SHARE * image.shape[1]), round(TOP_SHARE * image.shape[0]))
    words = reader.words(image, reader.find(image, top, scale))
    for word in words:
        row = [each for each in words if word.box.y < each.box.centre[1] < word.box.bottom]
        if is_menu_bar(" ".join(each.text for each in row)):
            row.sort(key=lambda each: each.box.x)
            above = (each.text for each in words if each.box.centre[1] < word.box.y)
            box = row[0].box.join(row[-1].box)
            return Sighting(MENU_BAR, box, 1.0, title=max(above, key=len, default=""), words=tuple(row))
    return None


def entry_above(reader: TextReader, image: Pixels, menu: Box, words: Sequence[Word]) -> str:
    """A menu's left edge is its entry's. A context menu has no row of such words above it."""
    height = round(ENTRY_HEIGHTS * median(word.box.height for word in words))
    strip = Box(menu.x, menu.y - height, ENTRY_REACH * height, height)
    if strip.y < -height / 4:
        return ""
    bar = strip.join(strip.shift(-strip.width // 2, 0))
    entry, whole = reader.read(image, [each.clip(Box.of(image)) for each in (strip, bar)])
    first = _ENTRY.search(entry)
    return first[0] if first and len(entries_in(whole)) >= LEAST_ENTRIES else ""
