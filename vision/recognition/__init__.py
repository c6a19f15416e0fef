"""Naming sightings from a pack's words and example images. Nothing here is trained on the pack."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kg.concepts import Catalog
from vision.cues import MENU_BAR, SURE, Cue, Sighting
from vision.recognition.examples import Examples
from vision.recognition.intervals import overlay, smooth
from vision.recognition.menus import MenuNamer
from vision.recognition.tools import ToolNamer
from vision.recognition.windows import WindowNamer


class Recogniser:
    def __init__(
        self, catalog: Catalog, images: Mapping[str, Sequence[bytes]] | None = None, weights: Path | None = None
    ) -> None:
        examples = Examples(catalog, images or {}, weights)
        self._windows = WindowNamer(catalog, examples)
        self._tools = ToolNamer(catalog, examples)
        self._menus = MenuNamer(catalog)

    def name(self, sightings: Iterable[Sighting]) -> list[Cue]:
        """The cues of one screenshot or one recording, in order of appearance."""
        cues: list[Cue] = []
        buttons: list[Cue] = []
        headings: list[Cue] = []
        for sighting in sightings:
            if sighting.kind == "tool":
                buttons.append(self._tools.from_button(sighting))
            elif sighting.kind == "menu":
                cues += self._menus.name(sighting)
            elif sighting.kind != MENU_BAR:
                heading = self._tools.from_heading(sighting, in_settings=False)
                cue = self._windows.name(sighting, holds_settings=heading is not None)
                if cue.name in self._windows.settings_panels:
                    heading = heading or self._tools.from_heading(sighting, in_settings=True)
                headings += filter(None, [heading])
                cues += [cue] if cue.name or sighting.confidence >= SURE else []
        return smooth([*cues, *overlay(buttons, headings)])
