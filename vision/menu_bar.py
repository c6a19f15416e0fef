"""The program's menu bar, and the entry of it that an open menu hangs from."""

import re
from collections.abc import Sequence
from statistics import median

from vision.boxes import Box
from vision.cues import MENU_BAR, Sighting, Word

USUAL_ENTRIES = frozenset(
    {"File", "Edit", "View", "Help", "Window", "Windows", "Tools", "Settings", "Insert", "Format"}
)
LEAST_USUAL_ENTRIES = 2  # the desktop's own bar has none of them
LEAST_ENTRIES = 3
TOP_SHARE = 0.12  # of the frame's height, in which the bar is looked for
TOP_WIDTH_SHARE = 0.7  # of its width
ENTRY_HEIGHTS = 1.7  # the bar's height, in the heights of a menu's text
ENTRY_REACH = 7  # how far to each side of a menu's edge the bar is read, in the bar's heights
ENTRY_INDENT = 1.5  # from a menu's edge to its entry, in text heights

_ENTRY = re.compile(r"[^\W\d_][^\WA-Z\d_]+")


def entries_in(text: str) -> list[str]:
    """OCR runs a bar's entries together, so a capital starts a new one."""
    return [entry for entry in _ENTRY.findall(text) if entry.istitle()]


def is_menu_bar(text: str) -> bool:
    entries = entries_in(text)
    return len(USUAL_ENTRIES.intersection(entries)) >= LEAST_USUAL_ENTRIES and len(entries) >= LEAST_ENTRIES


def where_menu_bars_are(screen: Box) -> Box:
    return Box(0, 0, round(TOP_WIDTH_SHARE * screen.width), round(TOP_SHARE * screen.height))


def menu_bar_among(words: Sequence[Word]) -> Sighting | None:
    """Its words are the bar's, and its title is the window's, if that is on the row above."""
    for word in words:
        row = [each for each in words if word.box.y < each.box.centre[1] < word.box.bottom]
        if is_menu_bar(" ".join(each.text for each in row)):
            row.sort(key=lambda each: each.box.x)
            above = (each.text for each in words if each.box.centre[1] < word.box.y)
            box = row[0].box.join(row[-1].box)
            return Sighting(MENU_BAR, box, 1.0, title=max(above, key=len, default=""), words=tuple(row))
    return None


def bar_above(menu: Box, items: Sequence[Word]) -> Box:
    height = round(ENTRY_HEIGHTS * median(word.box.height for word in items))
    return Box(menu.x - ENTRY_REACH * height, menu.y - height, 2 * ENTRY_REACH * height, height)


def entry_at(bar: Sequence[Word], menu: Box) -> str:
    """A menu's left edge is its entry's. A context menu has no row of such words above it."""
    entries = [
        (word.box.x + word.box.width * match.start() / len(word.text) - menu.x, word.box.height, match[0])
        for word in bar
        for match in _ENTRY.finditer(word.text)
        if match[0].istitle()
    ]
    near = [(abs(x - height / 3), text) for x, height, text in entries if abs(x - height / 3) < ENTRY_INDENT * height]
    return min(near)[1] if near and len(entries) >= LEAST_ENTRIES else ""
