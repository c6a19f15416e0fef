"""Seeing one picture: where things are, and what is written on them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np

from vision.appearance import thumbnail
from vision.boxes import Box, Pixels
from vision.cues import SURE, TOOLBOX, Sighting, Word
from vision.detection import Detection, Detector
from vision.menus import highlighted_row
from vision.ocr import TextReader

LEAST_CONFIDENCE = {"dialog": 0.25, "panel": 0.25, "menu": 0.5, "toolbox": 0.3}
LAYERS = ("toolbox", "panel", "dialog", "menu")  # later ones lie over earlier ones
MOST_THINGS = 16


class Eye:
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
        if not framed or whole.width < 1000:
            found += self.detector.close_up(image, whole, 0.6)
        things = [snapped(image, thing) for thing in distinct(found)]
        sure = [each for each in things if each.confidence >= SURE]
        if not any(each.box.iou(whole) > 0.7 for each in things if each.kind == "dialog") and len(sure) < 2:
            things.append(Detection("dialog", whole, 0.0))  # it counts only if its title is a known one
        sightings = [self.read(image, thing, covers(thing, things), thorough=True) for thing in things]
        buttons = [button for thing in things if thing.kind == "toolbox" for button in self.buttons(image, thing.box)]
        return sightings + buttons[:1]

    def find(self, image: Pixels) -> list[Detection]:
        """The things in a recording's frame. A dialog that nearly fills it may well be the program's own window."""
        things = [snapped(image, thing) for thing in distinct(self._detect(image))]
        return [
            thing._replace(confidence=min(thing.confidence, 0.9 * SURE))
            if thing.kind == "dialog" and thing.box.area > 0.75 * Box.of(image).area
            else thing
            for thing in things
        ]

    def read(self, image: Pixels, thing: Detection, over: Sequence[Box], thorough: bool = False) -> Sighting:
        """Text under the boxes in `over` belongs to something else."""
        kind, box, confidence = thing
        if kind == "toolbox":
            return Sighting("panel", box, confidence, title=TOOLBOX)
        unit = pixels_per_point(image)
        scale = min(1.5, max(0.8 / unit, 1200 / image.shape[1])) * (1.25 if thorough else 1)
        # A dialog's box may fall short of its title.
        region = box.join(box.shift(0, -round(30 * unit))) if kind == "dialog" else box
        lines = [
            line
            for line in self.reader.find(image, region.grow(2 * unit), scale)
            if line.inside(region) > 0.6
            and all(line.inside(cover) < 0.5 for cover in over)
            and not (kind == "menu" and line.x > box.centre[0])  # the shortcuts
        ]
        words = self.reader.words(image, lines)
        sighting = Sighting(kind, box, confidence, words=words)
        if kind == "menu":
            grey = np.asarray(cv2.cvtColor(box.crop(image), cv2.COLOR_RGB2GRAY), np.uint8)
            return replace(sighting, highlighted=highlighted_row(grey, box, words))
        sighting = replace(sighting, appearance=thumbnail(kind, box.crop(image)))
        if kind == "dialog":
            return replace(sighting, title=_title(box, words))
        tab = self.front_tab(image, box)
        if tab is None:
            return sighting
        # Neighbouring tabs' names run together into one line, so the front one is read by itself.
        named = tab.width > 1.3 * tab.height
        title = self.reader.read(image, [tab])[0] if named else ""
        return replace(sighting, title=title, icon=thumbnail("tab", tab.crop(image)))

    def front_tab(self, image: Pixels, panel: Box) -> Box | None:
        """Small tabs show best close up, and long ones from afar."""

        def best(found: Sequence[Detection]) -> Detection | None:
            tabs = (each for each in found if each.kind == "tab" and each.box.inside(panel) > 0.5)
            return max(
                (tab for tab in tabs if tab.box.y < panel.y + 0.7 * tab.box.height), key=_confidence, default=None
            )

        top = panel._replace(height=min(panel.height, panel.width * 2 // 3)).grow(8 * pixels_per_point(image))
        near = self.detector.close_up(image, top, min(0.9, 260 / panel.width))
        tab = best(near)
        if tab is None or tab.confidence < SURE:
            tab = best([*near, *self._detect(image)])
        return tab.box if tab else None

    def buttons(self, image: Pixels, toolbox: Box) -> list[Sighting]:
        """Those that look pressed, likeliest first. One under the pointer may be among them."""
        unit = pixels_per_point(image)
        return [
            Sighting("tool", box, confidence, appearance=thumbnail("tool", box.crop(image)))
            for kind, box, confidence in self.detector.close_up(image, toolbox.grow(10 * unit), 0.85 / unit)
            if kind == "tool" and confidence > 0.3 and box.inside(toolbox) > 0.6
        ]


def _confidence(thing: Detection) -> float:
    return thing.confidence


def pixels_per_point(image: Pixels) -> float:
    """A guess: screens wider than 1920 pixels are mostly scaled."""
    return float(max(1, image.shape[1] / 1920))


def distinct(found: Sequence[Detection]) -> list[Detection]:
    """The likely things, each once: of two that claim the same place, the more confident."""
    kept: list[Detection] = []
    for each in sorted(found, key=_confidence, reverse=True):
        if each.confidence >= LEAST_CONFIDENCE.get(each.kind, 2) and not any(_repeats(each, other) for other in kept):
            kept.append(each)
    return _mended(kept[:MOST_THINGS], [each.box for each in found if each.kind == "tab" and each.confidence > 0.3])


def _mended(things: list[Detection], tabs: Sequence[Box]) -> list[Detection]:
    """A tall panel may be seen as two doubtful ones, of which the lower has no tab."""
    for upper, lower in permutations([thing for thing in things if thing.kind == "panel"], 2):
        whole, slack = upper.box.join(lower.box), 0.12 * lower.box.width
        stacked = (
            abs(lower.box.y - upper.box.bottom) < slack and whole.width < min(upper.box.width, lower.box.width) + slack
        )
        tabbed = any(tab.inside(lower.box) > 0.5 and tab.y < lower.box.y + tab.height for tab in tabs)
        if stacked and not tabbed and min(upper.confidence, lower.confidence) < 0.9:
            panel = Detection("panel", whole, max(upper.confidence, lower.confidence))
            return [panel, *(thing for thing in things if thing not in (upper, lower))]
    return things


def _repeats(weaker: Detection, stronger: Detection) -> bool:
    overlap = max(weaker.box.inside(stronger.box), stronger.box.inside(weaker.box))
    if weaker.kind == stronger.kind == "toolbox":
        return True
    if weaker.kind != stronger.kind:
        return weaker.box.iou(stronger.box) > 0.7
    if weaker.kind == "dialog" and weaker.confidence >= SURE:  # one dialog may open over another
        slice_of = overlap > 0.7 and abs(weaker.box.width - stronger.box.width) < 0.04 * stronger.box.width
        return slice_of or weaker.box.iou(stronger.box) > 0.6
    return overlap > 0.7


def snapped(image: Pixels, thing: Detection) -> Detection:
    """Move each side of a window to the straight edge next to it: a few pixels decide whose title a line is."""
    if thing.kind not in ("dialog", "menu"):
        return thing
    box, reach = thing.box, max(5, image.shape[1] // 150)
    rows, columns = image[:, box.x : box.right : 4], image[box.y : box.bottom : 4].swapaxes(0, 1)
    left, right = (_edge(columns, x, reach) for x in (box.x, box.right))
    top, bottom = (_edge(rows, y, reach) for y in (box.y, box.bottom))
    return thing._replace(box=Box.between(left, top, right, bottom)) if min(box[2:]) > 3 * reach else thing


def _edge(lines: Pixels, guess: int, reach: int) -> int:
    first = max(0, guess - reach - 1)
    steps = np.abs(np.diff(lines[first : guess + reach + 1].astype(np.int16), axis=0)).max(axis=2)
    places = first + 1 + np.arange(len(steps))
    straightness = (steps > 8).mean(axis=1) - 0.25 * np.abs(places - guess) / reach
    on_border = guess <= 2 or guess >= len(lines) - 2
    return int(places[straightness.argmax()]) if not on_border and straightness.max() > 0.5 else guess


def covers(thing: Detection, things: Sequence[Detection]) -> list[Box]:
    """The boxes of what probably lies over a thing. Of two dialogs, one well inside the other is on top."""
    return [
        other.box
        for other in things
        if other.confidence >= SURE
        and other.kind in ("dialog", "menu")
        and other.box.clip(thing.box).area
        and other.box.iou(thing.box) < 0.7
        and (
            LAYERS.index(other.kind) > LAYERS.index(thing.kind)
            or (other.kind == thing.kind and other.box.area < thing.box.area and other.box.inside(thing.box) > 0.6)
        )
    ]


def _title(box: Box, words: Sequence[Word]) -> str:
    """The longest text on the top row, if that row is high enough to be a title bar."""
    lettered = [word for word in words if sum(map(str.isalpha, word.text)) > 1 and word.box.inside(box) > 0.45]
    if not lettered or lettered[0].box.y - box.y > 2.2 * lettered[0].box.height:
        return ""
    phrases: list[Word] = []
    for word in sorted((w for w in lettered if w.box.centre[1] < lettered[0].box.bottom), key=lambda w: w.box.x):
        if phrases and word.box.x - phrases[-1].box.right < word.box.height / 2:
            word = Word(f"{phrases[-1].text} {word.text}", phrases.pop().box.join(word.box))
        phrases.append(word)
    return max(phrases, key=lambda word: len(word.text)).text
