"""Which text names a dialog or a panel. Distances are in text heights."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from vision.boxes import Box, Pixels
from vision.controls.finding import Widget
from vision.cues import Word
from vision.menu_bar import is_menu_bar

LEAST_LETTERS = 2
LIKELY = 0.4  # the network's probability from which a line is taken for a title
INSIDE = 0.45  # share of a word that must lie in the dialog
DIALOG_DROP, MARKED_DROP = 2.2, 3.2  # how far below a dialog's top its title may start, and one that looks like it
PANEL_RISE, PANEL_DROP = 2.0, 1.3
ICON_REACH = 1.3
ICON_COLOUR = 35  # levels between a pixel's red, green and blue
JOINING_GAP = 1.5
ODD_LEVELS = 12  # between the colours of two tabs
ACCENT_LEVELS = 400  # of colourfulness, which count as much as the network's certainty
LEAST_FRONT = 0.4
STRIP_REACH = 1.4  # from a panel's edge to the far side of its tabs, in their own thickness
STRIP_RISE = 2.2  # the same at its bottom, where its box may take in a status bar


def without_icon(image: Pixels, line: Box) -> Box:
    """A program's icon before a title may pass for a letter, but is more colourful than one."""
    crop = cv2.blur(line.crop(image), (4, 4)).astype(np.int16)  # so that letters' coloured fringes cancel
    colour = np.ptp(crop - np.median(crop, axis=(0, 1)), axis=2).max(axis=0) if crop.size else np.zeros(0)
    reach = round(ICON_REACH * line.height)
    coloured = np.flatnonzero(colour[:reach] > ICON_COLOUR)
    if len(coloured) < 3 or len(colour) < 2 * reach or np.percentile(colour[reach:], 90) > ICON_COLOUR * 0.7:
        return line
    return Box.between(line.x + int(coloured[-1]) + 2, line.y, line.right, line.bottom)


def dialog_title(box: Box, words: Sequence[Word], chances: Mapping[Box, float]) -> str:
    """The text near the top that looks most like a title, or else the longest on the top row."""
    lettered = [word for word in words if _is_lettered(word)]
    marked = [w for w in lettered if chances.get(w.box, 0) >= LIKELY and w.box.y - box.y < MARKED_DROP * w.box.height]
    top = [w for w in lettered if w.box.inside(box) > INSIDE and w.box.y - box.y < DIALOG_DROP * w.box.height]
    # The box may fall short of the title bar, and then begins with a menu bar or with no words.
    row = [w for w in marked if w.box.inside(box) > INSIDE] or (
        [] if is_menu_bar(" ".join(w.text for w in top)) else top
    )
    first = min(row, key=lambda word: word.box.y, default=None) or max(
        marked, key=lambda word: word.box.y, default=None
    )
    if first is None:
        return ""
    phrases: list[Word] = []
    for word in sorted(
        (w for w in lettered if first.box.y < w.box.centre[1] < first.box.bottom), key=lambda w: w.box.x
    ):
        if phrases and word.box.x - phrases[-1].box.right < JOINING_GAP * word.box.height:
            word = Word(f"{phrases[-1].text} {word.text}", phrases.pop().box.join(word.box))
        phrases.append(word)
    return max(phrases, key=lambda word: (first in marked and first.box.touches(word.box), len(word.text))).text


def panel_heading(box: Box, words: Sequence[Word], chances: Mapping[Box, float]) -> Word | None:
    def rank(word: Word) -> tuple[bool, float]:
        return word.box.bottom > box.y, chances[word.box]

    near = (w for w in words if _is_lettered(w) and -PANEL_RISE < (w.box.y - box.y) / w.box.height < PANEL_DROP)
    return max(
        (w for w in near if chances.get(w.box, 0) >= LIKELY and not w.text.endswith(":")), key=rank, default=None
    )


def outer_tab(image: Pixels, box: Box, tabs: Sequence[Widget]) -> Box | None:
    """The front tab of a strip at a panel's bottom or side. It names the panel, and any at the top a page of that."""

    def at_edge(tab: Box) -> bool:
        if tab.height > 1.2 * tab.width:
            beside = min(abs(tab.centre[0] - box.x), abs(tab.centre[0] - box.right)) < STRIP_REACH * tab.width
            return beside and box.y < tab.centre[1] < box.bottom
        # A strip further down is the next panel's.
        return -STRIP_RISE < (tab.centre[1] - box.bottom) / tab.height < 0.5 and box.x < tab.centre[0] < box.right

    strip = [each for each in tabs if at_edge(each.box)]
    first = min((each.box for each in strip), key=lambda tab: tab.y, default=box)
    strip = [each for each in strip if each.box.height > each.box.width or each.box.y < first.centre[1]]
    if len(strip) < 2:
        return None
    # The front one is the one that the network takes for it, and that looks unlike the others.
    colours = np.array([np.median(each.box.crop(image)[::2, ::2], axis=(0, 1)) for each in strip])
    gaps = np.sort(np.abs(colours[:, None] - colours[None]).max(axis=2), axis=1)[:, 1]
    scores = np.array([each.on for each in strip]) + np.minimum(gaps / ODD_LEVELS, 1) * (len(strip) > 2)
    scores += np.ptp(colours, axis=1) / ACCENT_LEVELS
    return strip[scores.argmax()].box if scores.max() > LEAST_FRONT else None


def _is_lettered(word: Word) -> bool:
    return sum(map(str.isalpha, word.text)) >= LEAST_LETTERS
