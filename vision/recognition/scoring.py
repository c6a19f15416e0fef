"""What the naming of windows, tools and menus shares. A score is about 1 for a sure match, and may be higher."""

from collections.abc import Mapping
from dataclasses import replace

from kg.concepts import Catalog
from vision.cues import Cue, Sighting, Word
from vision.recognition.vocabulary import CaptionMatch

Scores = dict[str, float]  # by concept name
Matches = Mapping[str, CaptionMatch]  # by concept name

WORD_INSIDE = 0.3  # share of a word that must lie in a sighting's box for its cue to keep it
# How far below a window's top its first row may start, in text heights
TITLE_ROW_HEIGHTS = 1.0
TAB_ROW_HEIGHTS = 0.55


def best_cue(catalog: Catalog, sighting: Sighting, scores: Scores, matches: Matches, least: float) -> Cue:
    """The sighting as a cue, named after the best-scoring concept if that scores at least `least`."""
    name = max(scores, key=scores.__getitem__, default=None)
    box = sighting.box
    words = tuple(word for word in sighting.words if word.box.inside(box) > WORD_INSIDE)
    cue = Cue(sighting.kind, None, sighting.begin, sighting.end, box, sighting.confidence, sighting.title, words=words)
    if name is None or scores[name] < least:
        return cue
    confidence = float(min(1, scores[name]) * (1 + sighting.confidence) / 2)
    options = dict(matches[name].options) if name in matches else {}
    is_guess = not catalog[name].is_stated and {sighting.kind, catalog[name].type} == {"dialog", "panel"}
    return replace(
        cue, type=sighting.kind if is_guess else catalog[name].type, name=name, confidence=confidence, options=options
    )


def top_row(sighting: Sighting) -> list[Word]:
    """The words in the title bar or the strip of tabs."""
    reach = TITLE_ROW_HEIGHTS if sighting.kind == "dialog" else TAB_ROW_HEIGHTS
    return [word for word in sighting.words if word.box.y - sighting.box.y < reach * word.box.height]
