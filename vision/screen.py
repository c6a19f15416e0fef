"""Seeing one picture: where things are, and what is written on them.

Confidences, overlaps (IoU) and shares run from 0 to 1. A point is a pixel of an unscaled screen.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from vision.appearance import thumbnail
from vision.boxes import SAME_PLACE_IOU, Box, Pixels
from vision.cues import SURE, TOOLBOX, Sighting, Word
from vision.detection import Detection, Detector
from vision.layout import TAB_INSIDE, covers, distinct, snapped
from vision.menu_bar import entry_above, read_menu_bar
from vision.menus import highlighted_row
from vision.ocr import TextReader

UNSCALED_WIDTH_PIXELS = 1920

# Finding windows
FULL_SCREENSHOT_PIXELS = 1000  # a narrower picture may be a crop, and is searched close up too
CROP_SCALE = 0.6  # for that search
FULL_SCREENSHOT_THINGS = 2  # with fewer sure detections, the whole picture may be one dialog
MAIN_WINDOW_SHARE = 0.75  # of the frame's area: a larger dialog may be the program's own window
MAIN_WINDOW_CONFIDENCE = 0.9 * SURE  # so that it counts only if it can be named

# Reading them
TEXT_PIXELS_PER_POINT = 0.8  # the scale at which lines of text are searched for
LEAST_TEXT_SEARCH_PIXELS = 1200  # narrower screens are scaled up to this width
MOST_TEXT_SCALE = 1.5
THOROUGH_ZOOM = 1.25
TITLE_BAR_POINTS = 30  # also read above a dialog, whose box may fall short of its title
TEXT_MARGIN_POINTS = 2
LINE_INSIDE = 0.6  # share of a line that must lie in the window
LINE_COVERED = 0.5  # share of a line under another window at which it is that window's

# A panel's front tab
NAMED_TAB_ASPECT = 1.3  # width over height: a narrower tab shows only an icon
TAB_DROP_HEIGHTS = 0.7  # how far below the panel's top its tab may start, in tab heights
TAB_MARGIN_POINTS = 8
TAB_SEARCH_PIXELS = 260  # the width that a panel is shrunk to
MOST_TAB_SCALE = 0.9

# The toolbox's pressed button
TOOLBOX_MARGIN_POINTS = 10
TOOLBOX_PIXELS_PER_POINT = 0.85
LEAST_BUTTON_CONFIDENCE = 0.3
BUTTON_INSIDE = 0.6  # share of a button that must lie in the toolbox


class Eye:
    """Turns pixels into sightings, with the detector and the text reader. It needs no pack."""

    def __init__(self, weights: Path | None = None) -> None:
        self.detector = Detector(weights)
        self.reader = TextReader()
        self._latest: tuple[Pixels, list[Detection]] | None = None

    def _detect(self, image: Pixels) -> list[Detection]:
        if self._latest is None or self._latest[0] is not image:
            self._latest = image, self.detector.screen(image)
        return list(self._latest[1])

    def see(self, image: Pixels) -> list[Sighting]:
        """Everything in a screenshot, which may be cropped to a single dialog."""
        whole = Box.of(image)
        found = self._detect(image)
        framed = any(each.kind in ("panel", "toolbox") and each.confidence >= SURE for each in found)
        if not framed or whole.width < FULL_SCREENSHOT_PIXELS:
            found += self.detector.close_up(image, whole, CROP_SCALE)
        things = [snapped(image, thing) for thing in distinct(found)]
        sure = [each for each in things if each.confidence >= SURE]
        filled = any(each.box.iou(whole) > SAME_PLACE_IOU for each in things if each.kind == "dialog")
        if not filled and len(sure) < FULL_SCREENSHOT_THINGS:
            things.append(Detection("dialog", whole, 0.0))  # it counts only if its title is a known one
        sightings = [self.read(image, thing, covers(thing, things), thorough=True) for thing in things]
        buttons = [button for thing in things if thing.kind == "toolbox" for button in self.buttons(image, thing.box)]
        return sightings + buttons[:1]

    def find(self, image: Pixels) -> list[Detection]:
        """The things in a recording's frame. A dialog that nearly fills it may well be the program's own window."""
        things = [snapped(image, thing) for thing in distinct(self._detect(image))]
        return [
            thing._replace(confidence=min(thing.confidence, MAIN_WINDOW_CONFIDENCE))
            if thing.kind == "dialog" and thing.box.area > MAIN_WINDOW_SHARE * Box.of(image).area
            else thing
            for thing in things
        ]

    def read(self, image: Pixels, thing: Detection, over: Sequence[Box], thorough: bool = False) -> Sighting:
        """Read a detection's title and words, leaving out text under the windows in `over`."""
        kind, box, confidence = thing
        if kind == "toolbox":
            return Sighting("panel", box, confidence, title=TOOLBOX)
        unit = pixels_per_point(image)
        scale = text_scale(image) * (THOROUGH_ZOOM if thorough else 1)
        region = box.join(box.shift(0, -round(TITLE_BAR_POINTS * unit))) if kind == "dialog" else box
        lines = [
            line
            for line in self.reader.find(image, region.grow(TEXT_MARGIN_POINTS * unit), scale)
            if line.inside(region) > LINE_INSIDE and all(line.inside(cover) < LINE_COVERED for cover in over)
        ]
        if kind == "menu":
            return self._menu(image, thing, lines)
        words = self.reader.words(image, lines)
        sighting = Sighting(kind, box, confidence, words=words, appearance=thumbnail(kind, box.crop(image)))
        if kind == "dialog":
            return replace(sighting, title=_title(box, words))
        tab = self.front_tab(image, box)
        if tab is None:
            return sighting
        # Neighbouring tabs' names run together into one line, so the front one is read by itself.
        named = tab.width > NAMED_TAB_ASPECT * tab.height
        title = self.reader.read(image, [tab])[0] if named else ""
        return replace(sighting, title=title, icon=thumbnail("tab", tab.crop(image)))

    def _menu(self, image: Pixels, thing: Detection, lines: Sequence[Box]) -> Sighting:
        kind, box, confidence = thing
        words = self.reader.words(image, [line for line in lines if line.x <= box.centre[0]])
        shortcuts = self.reader.words(image, [line for line in lines if line.x > box.centre[0]])
        title = entry_above(self.reader, image, box, words) if words else ""
        row = highlighted_row(np.asarray(cv2.cvtColor(box.crop(image), cv2.COLOR_RGB2GRAY), np.uint8), box, words)
        return Sighting(kind, box, confidence, title=title, words=words, highlighted=row, shortcuts=shortcuts)

    def menu_bar(self, image: Pixels) -> Sighting | None:
        return read_menu_bar(self.reader, image, text_scale(image))

    def front_tab(self, image: Pixels, panel: Box) -> Box | None:
        """The box of a panel's selected tab. Small tabs are found best close up, long ones on the whole screen."""

        def best(found: Sequence[Detection]) -> Detection | None:
            tabs = (each for each in found if each.kind == "tab" and each.box.inside(panel) > TAB_INSIDE)
            at_top = (tab for tab in tabs if tab.box.y < panel.y + TAB_DROP_HEIGHTS * tab.box.height)
            return max(at_top, key=lambda tab: tab.confidence, default=None)

        top = panel._replace(height=min(panel.height, panel.width * 2 // 3))
        top = top.grow(TAB_MARGIN_POINTS * pixels_per_point(image))
        near = self.detector.close_up(image, top, min(MOST_TAB_SCALE, TAB_SEARCH_PIXELS / panel.width))
        tab = best(near)
        if tab is None or tab.confidence < SURE:
            tab = best([*near, *self._detect(image)])
        return tab.box if tab else None

    def buttons(self, image: Pixels, toolbox: Box) -> list[Sighting]:
        """The tool buttons that look pressed, likeliest first. One that is only hovered over may be among them."""
        unit = pixels_per_point(image)
        found = self.detector.close_up(
            image, toolbox.grow(TOOLBOX_MARGIN_POINTS * unit), TOOLBOX_PIXELS_PER_POINT / unit
        )
        return [
            Sighting("tool", box, confidence, appearance=thumbnail("tool", box.crop(image)))
            for kind, box, confidence in found
            if kind == "tool" and confidence > LEAST_BUTTON_CONFIDENCE and box.inside(toolbox) > BUTTON_INSIDE
        ]


def text_scale(image: Pixels) -> float:
    """The scale at which lines of text are searched for."""
    return min(
        MOST_TEXT_SCALE,
        max(TEXT_PIXELS_PER_POINT / pixels_per_point(image), LEAST_TEXT_SEARCH_PIXELS / int(image.shape[1])),
    )


def pixels_per_point(image: Pixels) -> float:
    """Guess the display's scaling from its width: wide screens are mostly scaled."""
    return float(max(1, image.shape[1] / UNSCALED_WIDTH_PIXELS))


LEAST_TITLE_LETTERS = 2
TITLE_INSIDE = 0.45  # share of a word that must lie in the dialog
TITLE_DROP_HEIGHTS = 2.2  # how far below the dialog's top its title may start, in text heights


def _title(box: Box, words: Sequence[Word]) -> str:
    """The longest text on the top row, if that row is high enough to be a title bar."""
    lettered = [
        word
        for word in words
        if sum(map(str.isalpha, word.text)) >= LEAST_TITLE_LETTERS and word.box.inside(box) > TITLE_INSIDE
    ]
    if not lettered or lettered[0].box.y - box.y > TITLE_DROP_HEIGHTS * lettered[0].box.height:
        return ""
    phrases: list[Word] = []
    for word in sorted((w for w in lettered if w.box.centre[1] < lettered[0].box.bottom), key=lambda w: w.box.x):
        if phrases and word.box.x - phrases[-1].box.right < word.box.height / 2:
            word = Word(f"{phrases[-1].text} {word.text}", phrases.pop().box.join(word.box))
        phrases.append(word)
    return max(phrases, key=lambda word: len(word.text)).text
