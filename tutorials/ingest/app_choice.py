"""Which loaded app a recording shows, if it clearly shows one."""

import re
from collections.abc import Sequence

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.graph import Graph
from kg.text.phrases import split_caption
from kg.text.terms import Terms, terms
from tutorials.learning.captions import caption, title_parts
from tutorials.learning.menus import bar_entries
from vision.cues import CONTEXT_MENU, MENU_BAR, SURE, Sighting
from vision.menu_bar import USUAL_ENTRIES

# Each kind of evidence counts as 1 where it is just enough.
SAME_MENU_BAR = 0.7  # the share of their entries that the screen's menu bar and the app's have in common
OTHER_MENU_BAR = 0.5  # with less of the screen's bar in the app, nothing else counts
LEAST_BAR_ENTRIES = 5
KNOWN_CAPTION_SHARE = 0.6  # of the captions of several words; single words are the same in every app
LEAST_KNOWN_CAPTIONS = 8
NAMED_IN_TITLE = 2.0


def recognise_app(graph: Graph, sightings: Sequence[Sighting]) -> str | None:
    scores = {
        row["app"]: _score(load_catalog(graph, row["app"]), row["title"], sightings) for row in graph.read("apps")
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 1 else None


def program_name(sightings: Sequence[Sighting]) -> str:
    """Windows tend to end their titles with it, after the document's."""
    title = next((each.title for each in sightings if each.kind == MENU_BAR), "")
    parts = re.split(r"\s-\s|\s?[\u2013\u2014]\s?", title)
    return parts[-1].strip().lower() if len(parts) > 1 else ""


def _score(catalog: Catalog, title: str, sightings: Sequence[Sighting]) -> float:
    bar = {entry for each in sightings if each.kind == MENU_BAR for entry in bar_entries(each)}
    own_bar = {each.caption for each in catalog.of_type("menu") if not each.belongs_to} - {CONTEXT_MENU}
    comparable = min(len(bar), len(own_bar)) >= LEAST_BAR_ENTRIES
    if comparable and len(bar & own_bar) < OTHER_MENU_BAR * min(len(bar), len(own_bar)):
        return 0.0
    scores = [0.0]
    if comparable and (bar & own_bar) - USUAL_ENTRIES:
        scores.append(len(bar & own_bar) / len(bar | own_bar) / SAME_MENU_BAR)
    if {catalog.app, *title.lower().split()[:1]}.intersection(
        [program_name(sightings), *program_name(sightings).split()]
    ):
        scores.append(NAMED_IN_TITLE)
    shown = _captions(sightings)
    known = shown & {split_caption(concept)[0] for concept in catalog}
    if len(known) >= LEAST_KNOWN_CAPTIONS:
        scores.append(len(known) / len(shown) / KNOWN_CAPTION_SHARE)
    return max(scores)


def _captions(sightings: Sequence[Sighting]) -> set[Terms]:
    windows = [each for each in sightings if each.confidence >= SURE and each.kind != MENU_BAR]
    texts = [text for each in windows for text in (*title_parts(each.title), *(caption(w.text) for w in each.words))]
    return {found for found in map(terms, texts) if len(found) > 1}
