"""Seeing one picture: where things are, and what is written on them.

Confidences, overlaps (IoU) and shares run from 0 to 1. A point is a pixel of an unscaled screen.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from kg.text.english import BUTTON_CAPTIONS
from vision.appearance import thumbnail
from vision.boxes import SAME_PLACE_IOU, Box, Pixels
from vision.controls.bars import bars_of
from vision.controls.finding import Line, PartFinder, Parts, Widget
from vision.controls.reading import VALUED, joined, read_controls, texts_needed
from vision.cues import SURE, TOOLBOX, Control, Sighting, Word
from vision.detection import Detection, Detector
from vision.layout import POPUPS, TAB_INSIDE, covers, distinct, place_among, snapped, stacked
from vision.menu_bar import TOP_SHARE, bar_above, entry_at, menu_bar_among, where_menu_bars_are
from vision.menus import highlighted_row
from vision.ocr import TextReader
from vision.titles import dialog_title, outer_tab, panel_heading, without_icon

UNSCALED_WIDTH_PIXELS = 1920

# Finding windows
FULL_SCREENSHOT_PIXELS = 1000  # a narrower picture may be a crop, and is searched close up too
CROP_SCALE = 0.6  # for that search
FULL_SCREENSHOT_THINGS = 2  # with fewer sure detections, the whole picture may be one dialog
MAIN_WINDOW_SHARE = 0.75  # of the frame's area
DOCUMENT_SHARE, CERTAIN = 0.4, 0.8  # a dialog as large as this, and less sure than this, may be a document's page
MAIN_WINDOW_CONFIDENCE = 0.9 * SURE  # so that it counts only if it can be named

# Reading them
LEAST_READING_PIXELS = 1500  # narrower screens are scaled up towards this width
MOST_READING_SCALE = 1.25
TITLE_BAR_POINTS = 30  # also read above a dialog, whose box may fall short of its title
SIDEBAR_POINTS = 300
USUAL_CONTROL_POINTS = 30  # in height. A larger one has its caption further away
CAPTION_POINTS = (340, 300, 40)  # how far left, right and above a control its caption may be
FAR_CAPTION_POINTS = (800, 300, 40)  # when it has none so near: it may share a long neighbour's
STRIP_POINTS = 40  # also searched round a panel, whose box may leave out its tabs
MOST_LINES = 70  # in one window, besides those of its controls
MARGIN_POINTS = 8  # what the network sees round a window

# A panel's front tab
TAB_DROP_HEIGHTS = 0.7  # how far below the panel's top its tab may start, in tab heights
TAB_MARGIN_POINTS = 8
TAB_SEARCH_PIXELS = 260  # the width that a panel is shrunk to
MOST_TAB_SCALE = 0.9

# The toolbox's pressed button
TOOLBOX_MARGIN_POINTS = 10
TOOLBOX_PIXELS_PER_POINT = 0.85
LEAST_BUTTON_CONFIDENCE = 0.3
STATUS_POINTS = 44  # the height of the screen's bottom that is read as a tool is picked
STATUS_ASPECT = 6  # width over height: shorter texts there are measures
BUTTON_INSIDE = 0.6  # share of a button that must lie in the toolbox


class Eye:
    """Turns pixels into sightings, with two networks that find things and one that reads. It needs no pack."""

    def __init__(self, weights: Path | None = None) -> None:
        self.detector = Detector(weights)
        self.finder = PartFinder(weights)
        self.reader = TextReader()
        self._latest: tuple[Pixels, list[Detection]] | None = None
        self._searched: tuple[Pixels, Box, Parts] | None = None

    def parts(self, image: Pixels, region: Box) -> Parts:
        """The text and controls in a region. A part of the region that was searched last is not searched again."""
        region = region.clip(Box.of(image))
        if self._searched is None or self._searched[0] is not image or region.inside(self._searched[1]) < 1:
            around = region.grow(MARGIN_POINTS * pixels_per_point(image))
            self._searched = image, region, self.finder.find(image, around, reading_scale(image))
        return self._searched[2].within(region)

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
        if not filled and len(sure) < FULL_SCREENSHOT_THINGS and not (sure and whole.width >= FULL_SCREENSHOT_PIXELS):
            things.append(Detection("dialog", whole, 0.0))  # it counts only if its title is a known one
        self.parts(image, whole)
        things = stacked(image, things)
        sightings = [self.read(image, thing, covers(thing, things)) for thing in things]
        sightings += self.bars(image, whole, [thing.box for thing in things if thing.confidence >= SURE])
        pressed = (
            (each, thing.box) for thing in things if thing.kind == "toolbox" for each in self.buttons(image, thing.box)
        )
        return sightings + [self.described(image, *each) for each in islice(pressed, 1)]

    def find(self, image: Pixels) -> list[Detection]:
        """The things in a recording's frame, from the back."""
        things, whole = [snapped(image, thing) for thing in distinct(self._detect(image))], Box.of(image)
        sure = (each for each in things if each.confidence >= SURE)
        framed = any(each.kind not in POPUPS or each.box.area > whole.area / 2 for each in sure)
        if not framed and whole.width < FULL_SCREENSHOT_PIXELS and self._is_one_window(image):
            things.append(Detection("panel", whole, SURE))
        return stacked(image, things)

    def popup_at(self, image: Pixels, box: Box) -> Detection | None:
        """What a rectangle that has just appeared is, if it is a dialog or a menu."""
        near = self.detector.close_up(image, box.grow(2 * MARGIN_POINTS), CROP_SCALE / pixels_per_point(image))
        best = next((each for each in near if each.kind != "tab" and each.box.iou(box) > 0.5), None)
        return Detection(best.kind, box, max(SURE, best.confidence)) if best and best.kind in POPUPS else None

    def read(self, image: Pixels, thing: Detection, over: Sequence[Box]) -> Sighting:
        """Read a detection's title, words and controls, leaving out what is under the windows in `over`."""
        kind, box, confidence, level = thing
        region = box.join(box.shift(0, -round(TITLE_BAR_POINTS * pixels_per_point(image)))) if kind == "dialog" else box
        reach = round(STRIP_POINTS * pixels_per_point(image)) * (kind == "panel")
        around = self.parts(
            image, Box.between(region.x - reach, region.y - reach / 2, region.right + reach, region.bottom + reach)
        )
        lines, widgets, _ = around.within(region.join(region.shift(0, -reach // 2)), over)
        lines = [
            self._whole_title(image, each, region) if each.title > 0.2 and kind == "dialog" else each for each in lines
        ]
        if kind == "toolbox":
            icons = read_controls(image, [each for each in widgets if each.kind in ("icon", "button")], ())
            return Sighting("panel", box, confidence, title=TOOLBOX, controls=icons)
        if kind == "menu":
            return self._menu(image, thing, [line.box for line in lines])
        words, chances = self.reader.words(image, _foremost(lines, widgets)), dict(lines)
        controls = read_controls(image, [each for each in widgets if box.holds(*each.box.centre)], words)
        words = tuple(word for word in words if re.search(r"\w", word.text))
        heading = panel_heading(box, words, chances) if kind == "panel" else None
        words = tuple(word for word in words if kind != "panel" or word == heading or word.box.centre[1] > box.y - 2)
        sighting = Sighting(kind, box, confidence, words=words, controls=controls, level=level)
        sighting = replace(sighting, appearance=thumbnail(kind, box.crop(image)))
        if kind == "dialog":
            return replace(sighting, title=dialog_title(box, words, chances))
        if heading:
            return replace(sighting, title=heading.text)
        below = [each.box for each in self._detect(image) if each.kind == "panel" and each.confidence >= SURE]
        others = [each for each in below if each.y > box.centre[1] and each.inside(box) < 0.5]
        strips = around.within(Box.of(image), [*over, *others]).widgets
        tabs = [each for each in strips if each.kind == "tab"]
        if outer := outer_tab(image, box, tabs):
            named = self.reader.words(image, [line.box for line in around.within(outer).lines])
            if sum(map(str.isalpha, joined(named))) > 2 and ":" not in joined(named):
                return replace(sighting, title=joined(named))
        tab = self.front_tab(image, box)
        if tab is None:
            return sighting
        # The names of tabs that touch may have been read as one line.
        row = [word for word in words if tab.y < word.box.centre[1] < tab.bottom and len(word.text) > 1]
        own = [word for word in row if word.box.inside(tab.grow(word.box.height)) == 1 and tab.holds(*word.box.centre)]
        shared = [word.box.clip(tab) for word in row if word.box.clip(tab).width > tab.width / 2]
        title = joined(own or self.reader.words(image, shared))
        return replace(sighting, title=title, icon=thumbnail("tab", tab.crop(image)))

    def _whole_title(self, image: Pixels, line: Line, window: Box) -> Line:
        """A dialog's box may leave out a sidebar, and with it the start of the title."""
        box = line.box
        if box.x - window.x < box.height / 2:
            row = box.join(box.shift(-SIDEBAR_POINTS, 0)).grow(box.height)
            found = (each.box for each in self.finder.find(image, row, reading_scale(image)).lines)
            box = next((each for each in found if box.inside(each) > 0.6 and each.height < 1.4 * box.height), box)
        return line._replace(box=without_icon(image, box))

    def _is_one_window(self, image: Pixels) -> bool:
        """Whether the frame is cropped to a window with a title bar and no menus."""
        lines, widgets, _ = self.parts(image, where_menu_bars_are(Box.of(image)))
        titled = any(each.title > SURE and each.box.y < each.box.height for each in lines)
        return titled and len(widgets) > 2 and not self.menu_bar(image)

    def read_recorded(self, image: Pixels, thing: Detection, over: Sequence[Box]) -> Sighting:
        """In a recording, a dialog that fills the frame may be the program's own window, or one of its panels."""
        seen = self.read(image, thing, over)
        share = MAIN_WINDOW_SHARE if thing.confidence >= CERTAIN else DOCUMENT_SHARE
        if thing.kind != "dialog" or thing.box.area < share * Box.of(image).area:
            return seen
        has_menus = menu_bar_among([word for word in seen.words if word.box.y < TOP_SHARE * image.shape[0]])
        confirmed = any(each.caption.lower() in BUTTON_CAPTIONS for each in seen.controls if each.kind == "button")
        if confirmed and not has_menus and seen.title:
            return seen
        is_cropped = not has_menus and thing.box.area >= MAIN_WINDOW_SHARE * Box.of(image).area
        panel = self.read(image, Detection("panel", Box.of(image), thing.confidence), over) if is_cropped else None
        return panel if panel and panel.title and not panel.icon else replace(seen, confidence=MAIN_WINDOW_CONFIDENCE)

    def bars(self, image: Pixels, region: Box, windows: Sequence[Box]) -> list[Sighting]:
        """The controls in a region that lie in none of the windows."""
        lines, widgets, _ = self.parts(image, region).within(region, windows)
        boxes = [line.box for line in lines]
        needed = set(texts_needed(widgets, boxes))
        # The top rows may be a tool's settings, all of whose words count.
        words = self.reader.words(image, [box for box in boxes if box in needed or box.y < TOP_SHARE * image.shape[0]])
        return bars_of(read_controls(image, widgets, words), words)

    def control(self, image: Pixels, widget: Widget, window: Box) -> Control:
        """Read one control, and no more text than that takes."""
        control = self._control(image, widget, window, CAPTION_POINTS)
        if control.caption or widget.kind not in VALUED:
            return control
        return self._control(image, widget, window, FAR_CAPTION_POINTS)

    def _control(self, image: Pixels, widget: Widget, window: Box, reach: tuple[int, int, int]) -> Control:
        box, unit = widget.box, pixels_per_point(image)
        left, right, beyond = (round(points * max(unit, min(2, box.height / USUAL_CONTROL_POINTS))) for points in reach)
        region = Box.between(box.x - left, box.y - beyond, box.right + right, box.bottom + beyond).clip(
            window.join(box)
        )
        lines, widgets, _ = self.parts(image, region)
        lines = [each for each in lines if each.box.x > region.x or region.x <= window.x]  # the rest are cut off
        level = [each for each in widgets if box.y < each.box.centre[1] < box.bottom and each.box.inside(box) < 0.5]
        others = [each for each in widgets if each.box.inside(box) < 0.5 and box.inside(each.box) < 0.5]
        wanted = [widget, *(each for each in level if each in others and widget.kind in VALUED)]
        words = self.reader.words(image, texts_needed(wanted, [line.box for line in lines], [widget, *others]))
        return max(
            read_controls(image, [widget, *others], words), key=lambda each: (box.inside(each.box), -each.box.area)
        )

    def _menu(self, image: Pixels, thing: Detection, lines: Sequence[Box]) -> Sighting:
        kind, box, confidence, _ = thing
        read = [word for word in self.reader.words(image, lines) if re.search(r"\w", word.text)]
        words = tuple(word for word in read if word.box.x <= box.centre[0])
        shortcuts = tuple(word for word in read if word.box.x > box.centre[0])
        row = highlighted_row(np.asarray(cv2.cvtColor(box.crop(image), cv2.COLOR_RGB2GRAY), np.uint8), box, words)
        title = self._entry_above(image, box, words) if words else ""
        return Sighting(kind, box, confidence, title=title, words=words, highlighted=row, shortcuts=shortcuts)

    def _entry_above(self, image: Pixels, menu: Box, items: Sequence[Word]) -> str:
        strip = bar_above(menu, items)
        return entry_at(self.reader.words(image, [line.box for line in self.parts(image, strip).lines]), menu)

    def menu_bar(self, image: Pixels) -> Sighting | None:
        lines = self.parts(image, where_menu_bars_are(Box.of(image))).lines
        return menu_bar_among(self.reader.words(image, [line.box for line in lines]))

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
            for kind, box, confidence, _ in found
            if kind == "tool" and confidence > LEAST_BUTTON_CONFIDENCE and box.inside(toolbox) > BUTTON_INSIDE
        ]

    def described(self, image: Pixels, button: Sighting, toolbox: Box) -> Sighting:
        """A pressed button with its place in the toolbox, and the words of the status bar."""
        icons = [each.box for each in self.parts(image, toolbox).widgets if each.kind == "icon"]
        screen, height = Box.of(image), round(STATUS_POINTS * pixels_per_point(image))
        lines = self.parts(image, Box(0, screen.bottom - height, screen.width, height)).lines
        words = self.reader.words(
            image, [line.box for line in lines if line.box.width > STATUS_ASPECT * line.box.height]
        )
        return replace(button, place=place_among(button.box, icons), words=words)


def reading_scale(image: Pixels) -> float:
    """The scale at which text and controls are searched for. A small video was mostly shrunk from a larger screen."""
    return min(MOST_READING_SCALE, max(1 / pixels_per_point(image), LEAST_READING_PIXELS / int(image.shape[1])))


def _foremost(lines: Sequence[Line], widgets: Sequence[Widget]) -> list[Box]:
    """Of a long table, only the first rows are read, but every control's text is."""
    boxes = [line.box for line in lines]
    needed = set(texts_needed(widgets, boxes)) if len(boxes) > MOST_LINES else set()
    others = set([box for box in boxes if box not in needed][:MOST_LINES])
    return [box for box in boxes if box in needed or box in others]


def pixels_per_point(image: Pixels) -> float:
    """Guess the display's scaling from its width: wide screens are mostly scaled."""
    return float(max(1, image.shape[1] / UNSCALED_WIDTH_PIXELS))
