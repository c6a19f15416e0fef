"""Naming the tool in use, by the icon on its button or the heading of its settings."""

from dataclasses import replace

from kg.concepts import Catalog
from vision.cues import Cue, Sighting
from vision.recognition.examples import Examples
from vision.recognition.scoring import best_cue, top_row
from vision.recognition.vocabulary import LEAST_NAME_CHARACTERS, Vocabulary

LEAST_LIKENESS = 0.55  # the cosine between a button and an example icon
MOST_HEADING_INDENT = 0.2  # share of the panel's width: text further in is more likely a tooltip
LEAST_OPTION_LINES = 2  # of the tool's own options, under its heading
OPTIONS_BONUS = 0.2  # the most that they add to a score


class ToolNamer:
    def __init__(self, catalog: Catalog, examples: Examples) -> None:
        self._catalog, self._examples = catalog, examples
        self._vocabulary = Vocabulary(catalog, catalog.of_type("tool"))

    def from_button(self, sighting: Sighting) -> Cue:
        likeness = self._examples.likeness("tool", sighting.appearance)
        return best_cue(self._catalog, sighting, likeness, {}, LEAST_LIKENESS)

    def from_heading(self, panel: Sighting, in_settings: bool) -> Cue | None:
        """The tool that a panel's heading names, if its options follow or the panel is the one for tool settings.

        A name alone is not enough, because an undo history lists tools too.
        """
        if panel.kind != "panel":
            return None
        body = [word for word in panel.words if len(word.text) >= LEAST_NAME_CHARACTERS]
        for heading in body[: len(top_row(panel)) + 1]:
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
