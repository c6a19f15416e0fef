"""An app's concepts, prepared for ranking."""

import numpy as np

from kg.concepts import TYPES, Catalog, Concept
from kg.phrases import split_caption
from kg.words import Terms, terms
from qa.evidence.hops import Hop
from qa.evidence.lexicon import Channel, Lexicon
from qa.query import Floats

# Finer kinds of answer that every app has. Each is told by a word of the concept's caption.
WIDGETS = {
    "check": "check box", "radio": "check box", "switch": "check box", "slider": "slider", "spin": "slider",
    "text": "field", "field": "field", "drop": "list", "list": "list", "combo": "list", "menu": "list", "tab": "tab",
    "button": "button", "icon": "button", "toggl": "button",
}  # fmt: skip
ACTIONS = {"drag": "drag", "doubl": "double-click", "right": "right-click", "click": "click", "type": "type"}
BUTTONS = {"ok": "confirm", "commit": "confirm", "appli": "confirm", "cancel": "cancel"}
TYPE_OF = (
    {name: name for name in TYPES}
    | dict.fromkeys([*WIDGETS.values(), *BUTTONS.values()], "option")
    | dict.fromkeys(ACTIONS.values(), "action")
)
KINDS = tuple(TYPE_OF)


def kind_of(concept: Concept) -> str:
    core, part = split_caption(concept)
    if concept.type == "action":
        return next((ACTIONS[term] for term in core if term in ACTIONS), "action")
    if concept.type == "option":
        widget = next((WIDGETS[term] for term in part if term in WIDGETS), "option")
        return BUTTONS.get(" ".join(core), widget)
    return concept.type


def concept_text(concept: Concept) -> str:
    """What a concept's embedding is made from."""
    owner, _, caption = concept.label.rpartition(" > ")
    return f"{caption} ({', '.join(filter(None, [owner, *concept.aliases]))}): {concept.description}"


class Pool:
    def __init__(self, catalog: Catalog, vectors: Floats) -> None:
        """`vectors` are the embeddings of each concept's `concept_text`."""
        self.catalog = catalog
        self.concepts = list(catalog)
        self.vectors = vectors
        self.lexicon = Lexicon(catalog)
        self.types = np.array([TYPES.index(concept.type) for concept in catalog], np.int64)
        self.kinds = np.array([KINDS.index(kind_of(concept)) for concept in catalog], np.int64)
        self.type_of_kind = np.eye(len(TYPES), dtype=np.float32)[[TYPES.index(TYPE_OF[kind]) for kind in KINDS]]
        self.of_type = {name: np.flatnonzero(self.types == index) for index, name in enumerate(TYPES)}
        self.from_owner = Hop.along(catalog, "belongs_to")
        self.from_opener = Hop.along(catalog, "opened_by")
        self.from_keys = Hop.along(catalog, "shortcut")
        self.from_general = Hop.along(catalog, "is_a")
        self.from_parts = self.from_owner.reversed()
        self.from_opened = self.from_opener.reversed()
        self.from_triggered = self.from_keys.reversed()
        self.from_special = self.from_general.reversed()
        self.captions = [" ".join(terms(concept.caption)) for concept in catalog]
        _, group, counts = np.unique(self.captions, return_inverse=True, return_counts=True)
        # An OK Button says little about which dialog is open.
        self.distinctness = (counts[group] ** -0.5).astype(np.float32)
        self.traits = self._traits()

    def match(self, text: Terms, vector: Floats) -> Floats:
        """[Channel, concepts]"""
        found = self.lexicon.match(text)
        found[Channel.MEANING] = self.meaning(vector)
        return found

    def meaning(self, vector: Floats) -> Floats:
        cosines = self.vectors @ vector
        above_average: Floats = np.maximum(cosines - cosines.mean(), 0) * 2
        return above_average

    def _traits(self) -> Floats:
        """[concepts, traits]: a concept's place in the graph. How richly it is described is left out on purpose."""
        ones = np.ones(len(self.concepts), np.float32)
        types = np.eye(len(TYPES), dtype=np.float32)[self.types].T
        hops = [self.from_opener, self.from_opened, self.from_keys, self.from_general, self.from_special]
        rows = [
            types,
            np.eye(len(KINDS), dtype=np.float32)[self.kinds].T[len(TYPES) :],
            self.from_owner(types[[TYPES.index(name) for name in ("tool", "dialog", "panel", "menu", "item")]]),
            *(hop(ones) for hop in (self.from_parts, self.from_owner, *hops)),
            self.from_owner(self.from_owner(ones)),
            self.distinctness,
        ]
        return np.ascontiguousarray(np.vstack(rows).T, np.float32)
