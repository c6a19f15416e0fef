"""Naming the tool in use: by the heading or the words of its settings, and by its button."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from kg.concepts import Catalog, Concept
from kg.text.terms import terms
from vision.cues import Cue, Sighting
from vision.recognition.examples import Examples
from vision.recognition.scoring import best_cue, top_row
from vision.recognition.tooltips import Tooltips
from vision.recognition.vocabulary import LEAST_NAME_CHARACTERS, WIDGET, Vocabulary

MOST_HEADING_INDENT = 0.2  # share of the panel's width: text further in is more likely a tooltip
HEADING_PLACES = 3  # among the lines after the top row, where a tab's name may be too
LEAST_OPTION_LINES = 2  # of the tool's own options, under its heading
OPTIONS_BONUS = 0.2  # the most that they add to a score
# A row of settings along the top of the screen, with no heading
WORDED = ("Check Box", "Text Box", "Slider", "Dropdown List")  # options of these kinds have a caption on screen
MOST_CAPTION_WORDS = 4  # a longer caption is a tooltip's
LEAST_BAR_LINES = 2
MISSING_PENALTY = 0.3  # for each of a tool's captions that does not show, against 1 for each that does
PLACE_BONUS = 1.5  # for a tool whose place in the toolbox is that of the pressed button
PLACE_SLACK = 0.15  # the share of the places before it that another version of the toolbox may add
STATUS_SCORE = 0.6  # for a tool whose name is in the status bar
_ADVICE = re.compile(r"^(click|drag)|\btool\b", re.IGNORECASE)


class ToolNamer:
    def __init__(self, catalog: Catalog, examples: Examples) -> None:
        self._catalog, self._examples = catalog, examples
        self._vocabulary = Vocabulary(catalog, catalog.of_type("tool"))

    def from_button(self, sighting: Sighting, tooltips: Tooltips) -> Cue:
        """By its tooltip, or else its icon, its place in the toolbox, or what the status bar said as it was pressed."""
        tip = tooltips.about(sighting.box, sighting.appearance)
        scores = self._vocabulary.titled(tip) if tip else {}
        scores = scores or self._examples.icon_scores(("tool",), sighting.appearance, True)
        scores = scores or self._in_status(sighting) or dict.fromkeys(self._at_place(sighting)[:1], STATUS_SCORE)
        return replace(best_cue(self._catalog, sighting, scores, {}, 0), title=tip)

    def from_bar(self, bars: Sequence[Sighting], button: Sighting | None) -> Cue | None:
        """The tool whose captions a row of settings shows, and no others. The pressed button tells twins apart."""
        words = [word for bar in bars for word in bar.words]
        matches, placed = self._vocabulary.evidence(words), self._at_place(button) if button else []
        scores = {
            name: found.lines
            - MISSING_PENALTY * len(self._worded[name] - found.options.keys())
            + (PLACE_BONUS - placed.index(name) / 100 if name in placed else 0)
            for name, found in matches.items()
            if found.lines >= LEAST_BAR_LINES - (name in placed)
        }
        best = max(scores, key=lambda name: (scores[name], -len(name)), default=None)
        if best is None or scores[best] < 1:
            return None
        rivals = sum(score > scores[best] - MISSING_PENALTY for score in scores.values())
        cue = best_cue(self._catalog, replace(bars[0], title=""), {best: 0.5 + 0.5 / rivals}, matches, 0)
        return replace(cue, box=None)

    @cached_property
    def _worded(self) -> dict[str, set[str]]:
        def shows(option: Concept) -> bool:
            return option.caption.endswith(WORDED) and len(WIDGET.sub("", option.caption).split()) <= MOST_CAPTION_WORDS

        tools = self._catalog.of_type("tool")
        return {tool.name: {each.name for each in self._catalog.children(tool.name) if shows(each)} for tool in tools}

    def _at_place(self, button: Sighting) -> list[str]:
        """The tools that the pack puts on this button of the toolbox, or just before it, likeliest first."""
        tools = (each for each in self._catalog.of_type("tool") if each.place)
        places = {each.name: [int(part) for part in f"{each.place}.1".split(".")[:2]] for each in tools}
        near = [
            (button.place - at, inner, name)
            for name, (at, inner) in places.items()
            if 0 <= button.place - at <= PLACE_SLACK * at
        ]
        return [name for *_, name in sorted(near)]

    def _in_status(self, button: Sighting) -> dict[str, float]:
        # The status bar also describes what is selected, which may be called as a tool is.
        said = set(terms(" ".join(word.text for word in button.words if _ADVICE.search(word.text))))
        named = (
            {each.name: set(terms(each.caption)) - {"tool"} for each in self._catalog.of_type("tool")} if said else {}
        )
        found = [name for name, own in named.items() if own and own <= said]
        return dict.fromkeys(found, STATUS_SCORE) if len(found) == 1 else {}

    def from_heading(self, panel: Sighting, in_settings: bool) -> Cue | None:
        """The tool that a panel's heading names, if its options follow or the panel is the one for tool settings.

        A name alone is not enough, because an undo history lists tools too.
        """
        if panel.kind != "panel":
            return None
        body = [word for word in panel.words if len(word.text) >= LEAST_NAME_CHARACTERS]
        for heading in body[: len(top_row(panel)) + HEADING_PLACES]:
            indented = heading.box.x > panel.box.x + MOST_HEADING_INDENT * panel.box.width
            if not indented and (titled := self._vocabulary.titled(heading.text)):
                matches = self._vocabulary.evidence(word for word in body if word.box.y > heading.box.centre[1])
                scores = {
                    name: score + OPTIONS_BONUS * matches[name].strength
                    for name, score in titled.items()
                    if matches[name].lines >= LEAST_OPTION_LINES or (in_settings and heading not in top_row(panel))
                }
                if scores:
                    cue = best_cue(self._catalog, replace(panel, title=heading.text), scores, matches, 0)
                    return replace(cue, box=None)
        return None
