"""The ways in which people name a concept, and finding them in text."""

import re
from collections import defaultdict
from enum import IntEnum

from kg.concepts import KEY_TYPES, Catalog, Concept
from kg.text.english import THING_WORDS, WIDGET_KINDS
from kg.text.terms import Terms, terms

# What interfaces call their parts. People often leave these words out: "opacity" for the Opacity Slider.
PART_WORDS = sorted(map(terms, (*THING_WORDS, *WIDGET_KINDS)), key=len, reverse=True)
MAX_PHRASE_TERMS = 12


class Form(IntEnum):
    FULL = 0  # "opacity slider", "file save as"
    CORE = 1  # "opacity", "save as"
    ALIAS = 2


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

    def longest_spans(self, text: Terms) -> list[tuple[int, int]]:
        """(start, end) of every phrase in the text that does not lie inside another."""
        found, covered = [], 0
        for start in range(len(text)):
            end, longest = start + 1, 0
            while end <= len(text) and text[start:end] in self._prefixes:
                longest = end if text[start:end] in self.concepts else longest
                end += 1
            if longest > covered:
                found.append((start, longest))
                covered = longest
        return found
