"""Naming sightings from an app's words and example images. Nothing here is trained on the app."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from kg.concepts import Catalog
from vision.cues import ACTIONS, BAR, SURE, TOOLBOX, Cue, Sighting
from vision.recognition.controls import ControlNamer
from vision.recognition.examples import Examples
from vision.recognition.intervals import overlay, smooth
from vision.recognition.menus import MenuNamer
from vision.recognition.steps import StepNamer
from vision.recognition.tools import ToolNamer
from vision.recognition.tooltips import Tooltips
from vision.recognition.views import Views
from vision.recognition.windows import WindowNamer
from vision.spans import Spans
from vision.steps.step import Step

SETTINGS_ROWS = 5  # a tool's settings lie within this many of a bar's heights from the top of the screen


class Reading(NamedTuple):
    """All that one screenshot or one recording shows, each in order of appearance."""

    cues: list[Cue]
    surfaces: list[Cue]  # each state of each window and bar, with its controls
    steps: list[Step]

    def in_frame(self, views: Views) -> "Reading":
        """With the boxes where a zoomed or panned frame has them."""
        cues, surfaces = (
            sorted((p for cue in each for p in views.cues(cue)), key=lambda cue: cue.begin) for each in self[:2]
        )
        steps = [replace(step, box=step.box and views.box_at(step.box, step.begin)) for step in self.steps]
        return Reading(cues, surfaces, steps)


class Recogniser:
    def __init__(
        self, catalog: Catalog, images: Mapping[str, Sequence[bytes]] | None = None, weights: Path | None = None
    ) -> None:
        examples = Examples(catalog, images or {}, weights)
        self._windows = WindowNamer(catalog, examples)
        self._tools = ToolNamer(catalog, examples)
        self._controls = ControlNamer(catalog, examples)
        self._menus, self._steps = MenuNamer(catalog), StepNamer(catalog)

    def name(self, sightings: Iterable[Sighting]) -> list[Cue]:
        """The cues of one screenshot or one recording, in order of appearance."""
        return self.read(sightings).cues

    def read(self, sightings: Iterable[Sighting]) -> Reading:
        seen = list(sightings)
        return self.read_steady(seen).in_frame(Views(seen))

    def read_steady(self, seen: Sequence[Sighting]) -> Reading:
        """With the boxes where the sightings have them."""
        tooltips = Tooltips(seen)
        windows, headings = self._name_windows(seen)
        buttons = [each for each in seen if each.kind == "tool"]
        pressed = [self._tools.from_button(each, tooltips) for each in buttons]
        tools = list(overlay(pressed, headings or list(self._from_bars(seen, Spans(buttons), Spans(pressed)))))
        in_use = Spans(cue for cue in tools if cue.name)
        bars = [
            (Cue(BAR, None, each.begin, each.end, each.box, words=each.words), each)
            for each in seen
            if each.kind == BAR
        ]
        surfaces = []
        for cue, sighting in [*windows, *bars]:
            tool = max(in_use.touching(cue.begin, cue.end), key=partial(_overlap, cue), default=None)
            surfaces.append(
                self._controls.named(cue, sighting, tool.name if tool else None, tooltips, sighting.title == TOOLBOX)
            )
        menus = [cue for each in seen if each.kind == "menu" for cue in self._menus.name(each)]
        cues = smooth([*(cue for cue in surfaces if cue.type != BAR), *menus, *tools])
        spans, name_control = (Spans(cues), Spans(surfaces)), partial(self._controls.control, tooltips=tooltips)
        steps = [self._steps.name(each, *spans, name_control) for each in seen if each.kind in ACTIONS]
        # A click on what has no name and opens nothing is mostly the pointer at rest while the screen changes.
        steps = [step for step in steps if step.target or step.action != "click"]
        return Reading(cues, sorted(surfaces, key=lambda cue: cue.begin), steps)

    def _name_windows(self, seen: Sequence[Sighting]) -> tuple[list[tuple[Cue, Sighting]], list[Cue]]:
        """Each window's cue, and the tools that the headings in them name."""
        windows: list[tuple[Cue, Sighting]] = []
        headings: list[Cue] = []
        for sighting in (each for each in seen if each.kind in ("dialog", "panel")):
            heading = self._tools.from_heading(sighting, in_settings=False)
            cue = self._windows.name(sighting, holds_settings=heading is not None)
            if cue.name in self._windows.settings_panels:
                heading = heading or self._tools.from_heading(sighting, in_settings=True)
            headings += filter(None, [heading])
            windows += [(cue, sighting)] if cue.name or sighting.confidence >= SURE else []
        return windows, headings

    def _from_bars(self, seen: Sequence[Sighting], buttons: Spans[Sighting], pressed: Spans[Cue]) -> Iterator[Cue]:
        """The tools that the rows along the top name, wherever a button's icon or tooltip does not."""
        rows = [
            each for each in seen if each.kind == BAR and each.words and each.box.y < SETTINGS_ROWS * each.box.height
        ]
        bars, times = (
            Spans(rows),
            sorted({t for each in (*rows, *buttons.touching(0, float("inf"))) for t in (each.begin, each.end)}),
        )
        for begin, end in pairwise(times * 2 if len(times) == 1 else times):
            known = any(cue.name and cue.confidence > 0.7 for cue in pressed.throughout(begin, end))
            shown = bars.throughout(begin, end)
            if (
                shown
                and not known
                and (cue := self._tools.from_bar(shown, next(iter(buttons.throughout(begin, end)), None)))
            ):
                yield replace(cue, begin=begin, end=end)


def _overlap(one: Cue, other: Cue) -> float:
    return min(one.end, other.end) - max(one.begin, other.begin)
