"""Naming sightings from a pack's words and example images. Nothing here is trained on the pack."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from kg.concepts import Catalog
from vision.boxes import Box
from vision.cues import SURE, TOOLBOX, Cue, Sighting, Word
from vision.recognition.examples import Examples
from vision.recognition.intervals import overlay, smooth
from vision.recognition.vocabulary import CaptionMatch, Vocabulary, fold

Scores = dict[str, float]

TOOLBOX_NAMES = (TOOLBOX, "Tools", "Toolbar")
SETTINGS_NAMES = ("Tool Options", "Tool Settings", "Tool Properties")
OTHER_KIND = 0.12  # taken off a panel's name when a dialog was seen, and the reverse: either may float or dock
LEAST_SCORE = 0.6
LEAST_TOOL_LIKENESS = 0.55
EXAMPLES_READ = 4


class Recogniser:
    def __init__(
        self, catalog: Catalog, images: Mapping[str, Sequence[bytes]] | None = None, weights: Path | None = None
    ) -> None:
        self._catalog = catalog
        self._examples = Examples(catalog, images or {}, weights)
        self._windows = Vocabulary(catalog, catalog.of_type("dialog", "panel"))
        self._tools = Vocabulary(catalog, catalog.of_type("tool"))
        self._toolboxes, self._settings = self._panels_called(TOOLBOX_NAMES), self._panels_called(SETTINGS_NAMES)
        holders = catalog.of_type("menu", "item", "panel")
        self._menus = Vocabulary(catalog, [each for each in holders if self._has_items(each.name)])

    def name(self, sightings: Iterable[Sighting]) -> list[Cue]:
        """The cues of one screenshot or one recording, in order of appearance."""
        cues: list[Cue] = []
        buttons: list[Cue] = []
        headings: list[Cue] = []
        for sighting in sightings:
            if sighting.kind == "tool":
                buttons.append(self._tool(sighting))
            elif sighting.kind == "menu":
                cues += self._menu(sighting)
            else:
                heading = self._tool_from_heading(sighting, in_settings=False)
                cue = self._window(sighting, holds_settings=heading is not None)
                if cue.name in self._settings:
                    heading = heading or self._tool_from_heading(sighting, in_settings=True)
                headings += filter(None, [heading])
                cues += [cue] if cue.name or sighting.confidence >= SURE else []
        return smooth([*cues, *overlay(buttons, headings)])

    def _panels_called(self, titles: Sequence[str]) -> Scores:
        titled = (found for title in titles for found in self._windows.titled(title).items())
        return {name: score for name, score in titled if self._catalog[name].type == "panel"}

    def _has_items(self, name: str) -> bool:
        return any(child.type == "menu" for child in self._catalog.children(name))

    def _cue(self, sighting: Sighting, scores: Scores, evidence: Mapping[str, CaptionMatch], least: float) -> Cue:
        name = max(scores, key=scores.__getitem__, default=None)
        box = sighting.box
        words = tuple(word for word in sighting.words if word.box.inside(box) > 0.3)
        cue = Cue(
            sighting.kind, None, sighting.begin, sighting.end, box, sighting.confidence, sighting.title, words=words
        )
        if name is None or scores[name] < least:
            return cue
        confidence = float(min(1, scores[name]) * (1 + sighting.confidence) / 2)
        options = dict(evidence[name].options) if name in evidence else {}
        return replace(cue, type=self._catalog[name].type, name=name, confidence=confidence, options=options)

    def _window(self, sighting: Sighting, holds_settings: bool) -> Cue:
        top = _top_row(sighting)
        evidence = self._windows.evidence(word for word in sighting.words if word not in top)
        if sighting.kind == "dialog":
            scores = self._dialog_scores(sighting, top, evidence)
        elif sighting.title == TOOLBOX and not sighting.words:
            scores = self._toolboxes
        else:
            scores = self._panel_scores(sighting, top, {} if holds_settings else evidence)
            scores |= {name: scores.get(name, 0) + 0.9 for name in self._settings if holds_settings}
        scores = {name: s - OTHER_KIND * (self._catalog[name].type != sighting.kind) for name, s in scores.items()}
        return self._cue(sighting, self._specialised(scores, evidence), evidence, LEAST_SCORE)

    def _specialised(self, scores: Scores, evidence: Mapping[str, CaptionMatch]) -> Scores:
        """A page of a dialog or panel is a kind of it, and wins if its own options show."""
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None:
            return scores
        shared = evidence[best].lines if best in evidence else 0
        kinds = [kind.name for kind in self._catalog.sources(best, "is_a") if kind.name in evidence]
        page = max(kinds, key=lambda name: evidence[name].weight, default=None)
        return {page: scores[best]} if page and evidence[page].lines >= shared + 2 else scores

    def _dialog_scores(self, sighting: Sighting, top: Sequence[Word], evidence: Mapping[str, CaptionMatch]) -> Scores:
        """The title decides. Options choose among dialogs that share it, but never outweigh another title."""
        scores = self._windows.titled(sighting.title)
        if not scores:
            # The box may have taken in something above the title, or the name may be a heading under it.
            for word in [word for word in sighting.words if len(word.text) > 2][: len(top) + 1]:
                for name, score in self._windows.titled(word.text).items():
                    if name in evidence and evidence[name].lines >= 2 and (word in top or evidence[name].weight > 1.5):
                        scores[name] = 0.8 * score
        if not scores:
            # The pointer may hide a letter or two of the title.
            near = self._windows.nearly_titled(sighting.title)
            scores = {name: 0.6 for name in near if name in evidence and evidence[name].weight >= 2.5}
        if not scores and self._is_untitled(sighting, top):
            scores = {name: 0.5 for name, found in evidence.items() if found.weight >= 1.5 and found.lines >= 3}
        if not scores and sighting.confidence >= SURE:
            scores = self._like_an_example(sighting)
        return {name: s + 0.35 * (evidence[name].strength if name in evidence else 0) for name, s in scores.items()}

    def _is_untitled(self, sighting: Sighting, top: Sequence[Word]) -> bool:
        """A sheet, or a screenshot without the title bar, starts with a caption."""
        return (
            not sighting.title
            or sighting.title.endswith(":")
            or any(found.lines for found in self._windows.evidence(top).values())
        )

    def _like_an_example(self, sighting: Sighting) -> Scores:
        """For a dialog whose title the pack has only in a picture."""
        likeness = self._examples.likeness("dialog", sighting.appearance)
        # An example whose concept lists no options has nothing else to be known by.
        ranked = sorted(likeness, key=lambda name: -likeness[name] - 0.5 * (not self._windows.sizes[name]))
        seen = {fold(word.text) for word in sighting.words}
        scores: Scores = {}
        for name in ranked[:EXAMPLES_READ]:
            for example in self._examples.read(name):
                shown = {fold(word.text) for word in example.words}
                shared = len(seen & shown) / max(1, len(seen | shown))
                if fold(example.title) == fold(sighting.title) and (sighting.title or shared > 0.6):
                    scores[name] = max(scores.get(name, 0), 0.7 + 0.3 * shared)
        return scores

    def _panel_scores(self, sighting: Sighting, top: Sequence[Word], evidence: Mapping[str, CaptionMatch]) -> Scores:
        """Tabs may show no name and panels no words, so the tab's name, the captions and the looks all add up."""
        scores = dict(self._windows.titled(sighting.title) or self._windows.shortened_to(sighting.title))
        in_strip = [(text, found) for word in top for text, found in self._windows.titles_in(word.text)]
        only = len(in_strip) == 1 and len(fold(sighting.title)) <= 3
        for text, titled in in_strip:
            # The front tab may have been mistaken, or only part of its name read.
            partly_read = len(fold(sighting.title)) > 3 and fold(sighting.title) in fold(text)
            trust = 0.9 if partly_read else 0.8 if only else 0.45 if sighting.icon else 0.62
            scores |= {name: max(scores.get(name, 0), trust * score) for name, score in titled.items()}
        whole = self._examples.likeness("panel", sighting.appearance)
        tabs = self._examples.likeness("tab", sighting.icon)
        for name, likeness in whole.items():
            scores[name] = scores.get(name, 0) + 0.7 * (max(0, likeness) + max(0, tabs.get(name, 0.7 * likeness)))
        for name, read in evidence.items():
            if name in scores or self._catalog[name].type == "panel":
                scores[name] = scores.get(name, 0) + read.strength
            elif not (sighting.title or in_strip) and read.lines >= 3:  # a docked dialog whose tab shows no name
                scores[name] = OTHER_KIND + 0.1 + read.strength
        return scores

    def _tool(self, sighting: Sighting) -> Cue:
        return self._cue(sighting, self._examples.likeness("tool", sighting.appearance), {}, LEAST_TOOL_LIKENESS)

    def _tool_from_heading(self, panel: Sighting, in_settings: bool) -> Cue | None:
        """A tool's name counts only over that tool's options, or in the panel for them: a history lists names too."""
        body = [word for word in panel.words if len(word.text) > 2] if panel.kind == "panel" else []
        for heading in body[: len(_top_row(panel)) + 1]:
            indented = heading.box.x > panel.box.x + 0.2 * panel.box.width  # a tooltip, more likely
            if not indented and (titled := self._tools.titled(heading.text)):
                evidence = self._tools.evidence(word for word in body if word.box.y > heading.box.centre[1])
                scores = {
                    name: score + 0.2 * evidence[name].strength
                    for name, score in titled.items()
                    if evidence[name].lines >= 2 or (in_settings and heading not in _top_row(panel))
                }
                if scores:
                    return replace(self._cue(replace(panel, title=heading.text), scores, evidence, 0), box=None)
        return None

    def _menu(self, sighting: Sighting) -> Iterator[Cue]:
        """A menu is known by its items. A list that drops from a control has none that the pack knows."""
        evidence = self._menus.evidence(sighting.words)
        rows = max(1, len({round(word.box.centre[1] / word.box.height) for word in sighting.words}))
        scores = {
            name: (found.lines / rows + found.lines / max(found.lines, self._menus.sizes[name])) / 2
            + 0.1 * found.strength
            for name, found in evidence.items()
            if found.lines >= min(2, self._menus.sizes[name]) and found.lines > 0.3 * rows
        }
        cue = self._cue(sighting, scores, evidence, 0.35)
        if cue.name is None:
            captions = sum(sum(map(str.isalpha, word.text)) > 2 for word in sighting.words)
            yield from [cue] if sighting.confidence >= SURE and captions > 1 else []  # else it is a button or an entry
            return
        # A panel's or an item's own menu has no concept, but its items do.
        yield cue if cue.type == "menu" else replace(cue, type="menu", name=None, title=self._catalog[cue.name].label)
        row = sighting.highlighted
        item = self._menus.option(cue.name, row.text) if row else None
        still = sighting.begin == sighting.end
        if row and item and not self._has_items(item) and (still or sighting.chosen_at is not None):
            box = Box(sighting.box.x, row.box.y, sighting.box.width, row.box.height)
            begin = min(sighting.chosen_at or sighting.begin, sighting.end if still else sighting.end - 0.1)
            yield Cue("menu", item, begin, sighting.end, box, cue.confidence, row.text, chosen=True, words=(row,))


def _top_row(sighting: Sighting) -> list[Word]:
    """The words in the title bar or the strip of tabs."""
    reach = 1.0 if sighting.kind == "dialog" else 0.55
    return [word for word in sighting.words if word.box.y - sighting.box.y < reach * word.box.height]
