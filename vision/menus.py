"""Which row of a menu is highlighted, and which was chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from vision.boxes import Box, Pixels
from vision.cues import Sighting, Word
from vision.spans import Spans

LEAST_HIGHLIGHT = 6  # grey levels between a highlighted row and the rest of its menu
HIGHLIGHT_PERCENTILE = 30  # of the contrasts along a word's height: most of it must be highlighted
LEAST_WORDS = 2
LEAST_MENU_PIXELS = 8  # on each side
ICON_COLUMN_PARTS = 8  # the first of this many parts of a menu's width holds icons, and is skipped
LEAST_ITEM_CHARACTERS = 2

SUBMENU_GAP = 0.15  # between a menu and its submenu, as a share of the menu's width
TOGETHER = 0.35  # seconds within which menus count as closing at once
STILL_OPEN_CONFIDENCE = 0.7  # a menu this sure that stays open means that nothing was chosen


def highlighted_row(grey: Pixels, box: Box, words: Sequence[Word], before: Word | None = None) -> Word | None:
    """The leftmost text of the menu row whose background differs from the rest. `grey` is the menu, at any size."""
    if len(words) < LEAST_WORDS or min(grey.shape) < LEAST_MENU_PIXELS:
        return None
    shrunk = grey.shape[0] / box.height
    tones = np.median(grey[:, grey.shape[1] // ICON_COLUMN_PARTS : -2 : 2], axis=1)
    unusual = np.abs(tones - np.median(tones))

    def contrast(word: Word) -> float:
        rows = unusual[max(0, int((word.box.y - box.y) * shrunk)) : int((word.box.bottom - box.y) * shrunk) + 1]
        return float(np.percentile(rows, HIGHLIGHT_PERCENTILE)) if rows.size else 0.0

    # A tooltip that opens over other rows may stand out more than the row that it is about.
    if before and contrast(before) >= LEAST_HIGHLIGHT:
        return before
    lit = max(words, key=contrast)
    row = [
        word
        for word in words
        if lit.box.y <= word.box.centre[1] <= lit.box.bottom and len(word.text) >= LEAST_ITEM_CHARACTERS
    ]
    return min(row, key=lambda word: word.box.x) if row and contrast(lit) >= LEAST_HIGHLIGHT else None


def opening_row(menu: Sighting, other: Sighting) -> Word | None:
    """The row of an earlier, still open menu beside this one: highlighted as both closed, or level with its top."""
    gap = min(abs(menu.box.x - other.box.right), abs(menu.box.right - other.box.x))
    if not (other.begin <= menu.begin < other.end and other.words and gap < SUBMENU_GAP * other.box.width):
        return None
    if other.highlighted and abs(other.end - menu.end) < TOGETHER:
        return other.highlighted
    top = min(menu.words, key=lambda word: word.box.y).box
    return min(other.words, key=lambda word: abs(word.box.centre[1] - top.centre[1]))


def with_choices(sightings: Sequence[Sighting]) -> Iterator[Sighting]:
    """Keep `chosen_at` only where all open menus closed together, and only on the row highlighted last."""
    menus = Spans(each for each in sightings if each.kind == "menu" and each.end - each.begin > TOGETHER / 2)
    for sighting in sightings:
        if sighting.chosen_at is not None:
            others = menus.touching(sighting.end - TOGETHER, sighting.end)
            stays = any(
                menu.end > sighting.end + TOGETHER and menu.confidence > STILL_OPEN_CONFIDENCE for menu in others
            )
            later = any((menu.chosen_at or 0, menu.begin) > (sighting.chosen_at, sighting.begin) for menu in others)
            if stays or later:
                sighting = replace(sighting, chosen_at=None)
        yield sighting
