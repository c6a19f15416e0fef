"""Naming a menu by its items, and the item that was chosen from it."""

from collections.abc import Iterator
from dataclasses import replace

from kg.concepts import Catalog
from vision.boxes import Box
from vision.cues import SURE, Cue, Sighting
from vision.recognition.scoring import best_cue
from vision.recognition.vocabulary import LEAST_NAME_CHARACTERS, Vocabulary

LEAST_SCORE = 0.35
LEAST_KNOWN_ITEMS = 2  # or all of them, if the menu has fewer
LEAST_KNOWN_SHARE = 0.3  # of the rows seen
ITEMS_BONUS = 0.1  # the most that distinctive items add to a score
LEAST_UNKNOWN_CAPTIONS = 2  # an unknown menu with fewer is a button or a text field
LEAST_CHOICE_SECONDS = 0.1  # how long a chosen item's cue lasts


class MenuNamer:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        holders = catalog.of_type("menu", "item", "panel")
        self._vocabulary = Vocabulary(catalog, [each for each in holders if self._has_items(each.name)])

    def name(self, sighting: Sighting) -> Iterator[Cue]:
        """The menu's cue, then its chosen item's. A drop-down list stays unnamed: the pack has none of its items."""
        matches = self._vocabulary.evidence(sighting.words)
        rows = max(1, len({round(word.box.centre[1] / word.box.height) for word in sighting.words}))
        scores = {
            name: (found.lines / rows + found.lines / max(found.lines, self._vocabulary.sizes[name])) / 2
            + ITEMS_BONUS * found.strength
            for name, found in matches.items()
            if found.lines >= min(LEAST_KNOWN_ITEMS, self._vocabulary.sizes[name])
            and found.lines > LEAST_KNOWN_SHARE * rows
        }
        cue = best_cue(self._catalog, sighting, scores, matches, LEAST_SCORE)
        if cue.name is None:
            captions = sum(sum(map(str.isalpha, word.text)) >= LEAST_NAME_CHARACTERS for word in sighting.words)
            if sighting.confidence >= SURE and captions >= LEAST_UNKNOWN_CAPTIONS:
                yield cue
            return
        # A panel's or an item's own menu has no concept, but its items do.
        yield cue if cue.type == "menu" else replace(cue, type="menu", name=None, title=self._catalog[cue.name].label)
        row = sighting.highlighted
        item = self._vocabulary.option(cue.name, row.text) if row else None
        still = sighting.begin == sighting.end
        if row and item and not self._has_items(item) and (still or sighting.chosen_at is not None):
            box = Box(sighting.box.x, row.box.y, sighting.box.width, row.box.height)
            latest = sighting.end if still else sighting.end - LEAST_CHOICE_SECONDS
            begin = min(sighting.chosen_at or sighting.begin, latest)
            yield Cue("menu", item, begin, sighting.end, box, cue.confidence, row.text, chosen=True, words=(row,))

    def _has_items(self, name: str) -> bool:
        return any(child.type == "menu" for child in self._catalog.children(name))
