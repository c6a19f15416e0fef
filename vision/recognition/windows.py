"""Naming dialogs and panels by their titles, their options' captions and their appearance.

Lines and weights are those of a `CaptionMatch`. A trust is a factor on a title's score.
"""

from collections.abc import Sequence

from kg.concepts import Catalog
from vision.cues import SURE, TOOLBOX, Cue, Sighting, Word
from vision.recognition.examples import Examples
from vision.recognition.scoring import Matches, Scores, best_cue, top_row
from vision.recognition.vocabulary import LEAST_NAME_CHARACTERS, WIDGET, Vocabulary, fold

TOOLBOX_NAMES = (TOOLBOX, "Tools", "Toolbar")
SETTINGS_NAMES = ("Tool Options", "Tool Settings", "Tool Properties")
LEAST_SCORE = 0.6
OTHER_KIND_PENALTY = 0.12  # for a panel's name when a dialog was seen, and the reverse: either may float or dock
SETTINGS_BONUS = 0.9  # for the tool settings panel, when a tool's heading and options show
PAGE_EXTRA_LINES = 2  # a page must match this many more than the window that it is a page of

# Dialogs
DIALOG_OPTIONS_BONUS = 0.35  # the most that options add to a score
HEADING_TRUST = 0.8  # for a name found near the top but not as the title
HEADING_LINES = 2
HEADING_WEIGHT = 1.5  # also needed if the name is under the top row
NEAR_TITLE_SCORE, NEAR_TITLE_WEIGHT = 0.6, 2.5  # what a misread title scores, and the weight that it needs
UNTITLED_SCORE, UNTITLED_WEIGHT = 0.5, 1.5  # the same for a dialog with no title
UNTITLED_LINES = 3  # to name a dialog, floating or docked, by its options alone

# Dialogs known only from an example image
EXAMPLES_READ = 4  # the likeliest concepts, whose images are read
NO_OPTIONS_BONUS = 0.5  # added to the likeness of a concept that has no options to be known by
UNTITLED_SHARED_WORDS = 0.6  # share of words that a dialog with no title must have in common with the example
EXAMPLE_SCORE, SHARED_WORDS_BONUS = 0.7, 0.3

# Panels
LEAST_TAB_CHARACTERS = 4  # a shorter reading of the front tab is taken as no name
PARTLY_READ_TAB_TRUST = 0.9  # for a name in the strip that contains what was read of the front tab
ONLY_TAB_TRUST = 0.8  # for the strip's only name
BACK_TAB_TRUST = 0.45  # for any other name, when a front tab was found
ANY_TAB_TRUST = 0.62  # the same when none was
LIKENESS_FACTOR = 0.7  # turns likeness to an example into a score
MISSING_TAB_FACTOR = 0.7  # where no tab can be compared, this share of the panel's likeness stands in
DOCKED_DIALOG_SCORE = 0.1  # before its options are added


class WindowNamer:
    def __init__(self, catalog: Catalog, examples: Examples) -> None:
        self._catalog, self._examples = catalog, examples
        self._vocabulary = Vocabulary(catalog, catalog.of_type("dialog", "panel"))
        self._toolboxes = self._panels_called(TOOLBOX_NAMES)
        self.settings_panels = self._panels_called(SETTINGS_NAMES)

    def name(self, sighting: Sighting, holds_settings: bool) -> Cue:
        """`holds_settings` says that the window shows a tool's heading and options."""
        top = top_row(sighting)
        matches = self._vocabulary.evidence(word for word in sighting.words if word not in top)
        if sighting.kind == "dialog":
            scores = self._dialog_scores(sighting, top, matches)
        elif sighting.title == TOOLBOX and not sighting.words:
            scores = self._toolboxes
        else:
            scores = self._panel_scores(sighting, top, {} if holds_settings else matches)
            scores |= {name: scores.get(name, 0) + SETTINGS_BONUS for name in self.settings_panels if holds_settings}
        scores = {
            name: s - OTHER_KIND_PENALTY * (self._catalog[name].type != sighting.kind) for name, s in scores.items()
        }
        return best_cue(self._catalog, sighting, self._prefer_page(scores, matches), matches, LEAST_SCORE)

    def _prefer_page(self, scores: Scores, matches: Matches) -> Scores:
        """Replace the best window by one of its pages (a concept that `is_a` it), if the page's own options show."""
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None:
            return scores
        shared = matches[best].lines if best in matches else 0
        kinds = [kind.name for kind in self._catalog.incoming(best, "is_a") if kind.name in matches]
        page = max(kinds, key=lambda name: matches[name].weight, default=None)
        return {page: scores[best]} if page and matches[page].lines >= shared + PAGE_EXTRA_LINES else scores

    def _dialog_scores(self, sighting: Sighting, top: Sequence[Word], matches: Matches) -> Scores:
        """The title decides. Options choose among dialogs that share it, but never outweigh another title."""
        scores = self._vocabulary.titled(sighting.title)
        if not scores:
            # The box may have taken in something above the title, or the name may be a heading under it.
            names = [word for word in sighting.words if len(word.text) >= LEAST_NAME_CHARACTERS]
            for word in names[: len(top) + 1]:
                for name, score in self._vocabulary.titled(word.text).items():
                    found = matches.get(name)
                    if found and found.lines >= HEADING_LINES and (word in top or found.weight > HEADING_WEIGHT):
                        scores[name] = HEADING_TRUST * score
        if not scores:
            # The pointer may hide a letter or two of the title.
            near = self._vocabulary.nearly_titled(sighting.title)
            scores = {
                name: NEAR_TITLE_SCORE for name in near if name in matches and matches[name].weight >= NEAR_TITLE_WEIGHT
            }
        if not scores:
            scores = {
                name: UNTITLED_SCORE
                for name, found in matches.items()
                if found.weight >= UNTITLED_WEIGHT
                and found.lines >= UNTITLED_LINES
                and self._is_untitled(sighting, top, name)
            }
        if not scores and sighting.confidence >= SURE:
            scores = self._example_scores(sighting)
        return {
            name: s + DIALOG_OPTIONS_BONUS * (matches[name].strength if name in matches else 0)
            for name, s in scores.items()
        }

    def _is_untitled(self, sighting: Sighting, top: Sequence[Word], name: str) -> bool:
        """Whether the top row is one of its captions, as in a macOS sheet or a screenshot without the title bar."""
        found = self._vocabulary.evidence(top).get(name)
        captions = {fold(WIDGET.sub("", self._catalog[each].caption)) for each in (found.options if found else ())}
        return not sighting.title or sighting.title.endswith(":") or any(fold(word.text) in captions for word in top)

    def _example_scores(self, sighting: Sighting) -> Scores:
        """Score a dialog against the text of similar example images, since the pack may have its title only there."""
        likeness = self._examples.likeness("dialog", sighting.appearance)
        sizes = self._vocabulary.sizes
        ranked = sorted(likeness, key=lambda name: -likeness[name] - NO_OPTIONS_BONUS * (not sizes[name]))
        seen = {fold(word.text) for word in sighting.words}
        scores: Scores = {}
        for name in ranked[:EXAMPLES_READ]:
            for example in self._examples.read(name):
                shown = {fold(word.text) for word in example.words}
                shared = len(seen & shown) / max(1, len(seen | shown))
                if fold(example.title) == fold(sighting.title) and (sighting.title or shared > UNTITLED_SHARED_WORDS):
                    scores[name] = max(scores.get(name, 0), EXAMPLE_SCORE + SHARED_WORDS_BONUS * shared)
        return scores

    def _panel_scores(self, sighting: Sighting, top: Sequence[Word], matches: Matches) -> Scores:
        """Add up the tab's name, the captions and the appearance: tabs may show no name, and panels no words."""
        scores = dict(self._vocabulary.titled(sighting.title) or self._vocabulary.shortened_to(sighting.title))
        in_strip = [(text, found) for word in top for text, found in self._vocabulary.titles_in(word.text)]
        front = fold(sighting.title)
        front_is_named = len(front) >= LEAST_TAB_CHARACTERS
        for text, titled in in_strip:
            # The front tab may have been mistaken, or only part of its name read.
            if front_is_named and front in fold(text):
                trust = PARTLY_READ_TAB_TRUST
            elif len(in_strip) == 1 and not front_is_named:
                trust = ONLY_TAB_TRUST
            else:
                trust = BACK_TAB_TRUST if sighting.icon else ANY_TAB_TRUST
            scores |= {name: max(scores.get(name, 0), trust * score) for name, score in titled.items()}
        whole = self._examples.likeness("panel", sighting.appearance)
        tabs = self._examples.likeness("tab", sighting.icon)
        for name, likeness in whole.items():
            if name not in scores and not self._catalog[name].is_stated:
                continue  # a manual's screenshot looks like any panel in the same theme
            tab_likeness = tabs.get(name, MISSING_TAB_FACTOR * likeness)
            scores[name] = scores.get(name, 0) + LIKENESS_FACTOR * (max(0, likeness) + max(0, tab_likeness))
        for name, read in matches.items():
            if name in scores or self._catalog[name].type == "panel":
                scores[name] = scores.get(name, 0) + read.strength
            elif not (sighting.title or in_strip) and read.lines >= UNTITLED_LINES and self._catalog[name].is_stated:
                # A docked dialog whose tab shows no name.
                scores[name] = OTHER_KIND_PENALTY + DOCKED_DIALOG_SCORE + read.strength
        return scores

    def _panels_called(self, titles: Sequence[str]) -> Scores:
        titled = (found for title in titles for found in self._vocabulary.titled(title).items())
        return {name: score for name, score in titled if self._catalog[name].type == "panel"}
