"""The ways in which people name a concept, and finding them in text."""

import re
from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

from kg.concepts import KEY_TYPES, Catalog, Concept
from kg.words import Terms, terms

# What interfaces call their parts. People often leave these words out: "opacity" for the Opacity Slider.
PART_WORDS = sorted(
    map(
        terms,
        [
            "tool", "dialog", "dialog box", "panel", "item", "button", "radio button", "check box", "slider", "tab",
            "text box", "dropdown list", "dropdown menu", "dropdown", "list", "switch", "field", "icon", "toggle",
            "toggle button", "spin button", "combo box", "menu", "window", "key",
        ],
    ),
    key=len,
    reverse=True,
)  # fmt: skip
MAX_PHRASE_TERMS = 12


class Form(IntEnum):
    FULL = 0  # "opacity slider", "file save as"
    CORE = 1  # "opacity", "save as"
    ALIAS = 2


class Match(NamedTuple):
    start: int
    end: int
    concept: int
    form: Form


def split_caption(concept: Concept) -> tuple[Terms, Terms]:
    """A concept's own terms, and the closing words that only say what kind of part it is."""
    whole = terms(re.sub(r"\s\(.*?\)", "", concept.caption)) or terms(concept.caption)
    if concept.type not in ("menu", "action", *KEY_TYPES):
        for part in PART_WORDS:
            if len(whole) > len(part) and whole[-len(part) :] == part:
                return whole[: -len(part)], part
    return whole, ()


def phrases_of(concept: Concept, catalog: Catalog) -> dict[Terms, Form]:
    core, part = split_caption(concept)
    phrases = dict.fromkeys(map(terms, (*concept.aliases, concept.mac, concept.windows)), Form.ALIAS)
    phrases[core] = Form.FULL if concept.type in ("shortcut", "action") else Form.CORE
    if part:
        full = [core + part]
    elif concept.type == "menu":
        paths = [terms(catalog[owner].caption) + core for owner in concept.belongs_to]
        full = paths or [(*core, "menu")]
    else:
        full = [(*core, *terms(concept.type))] if concept.type in ("tool", "dialog", "panel", "key") else []
    phrases |= dict.fromkeys(full, Form.FULL)
    return {phrase: form for phrase, form in phrases.items() if 0 < len(phrase) <= MAX_PHRASE_TERMS}


class PhraseIndex:
    def __init__(self, concepts: dict[Terms, list[tuple[int, Form]]]) -> None:
        """`concepts` gives, for each phrase, the positions of the concepts that it names, and in which form."""
        self.concepts = concepts
        self._prefixes = {phrase[:end] for phrase in concepts for end in range(1, len(phrase) + 1)}

    @classmethod
    def of(cls, catalog: Catalog) -> "PhraseIndex":
        concepts = defaultdict(list)
        for position, concept in enumerate(catalog):
            for phrase, form in phrases_of(concept, catalog).items():
                concepts[phrase].append((position, form))
        return cls(dict(concepts))

    def spans(self, text: Terms) -> list[tuple[int, int]]:
        """(start, end) of every phrase in the text, nested ones too."""
        found = []
        for start in range(len(text)):
            end = start + 1
            while end <= len(text) and text[start:end] in self._prefixes:
                if text[start:end] in self.concepts:
                    found.append((start, end))
                end += 1
        return found

    def longest_spans(self, text: Terms) -> list[tuple[int, int]]:
        spans = self.spans(text)
        return [a for a in spans if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in spans)]

    def longest_matches(self, text: Terms) -> list[Match]:
        return [Match(a, b, *named) for a, b in self.longest_spans(text) for named in self.concepts[text[a:b]]]
