"""An app's concepts, prepared for ranking."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kg.concepts import KEY_TYPES, RELATIONS, TYPES, Catalog, Concept
from kg.text.encoder import text_encoder
from kg.text.english import MODIFIER_TERMS, WIDGET_KINDS
from kg.text.phrases import split_caption
from kg.text.terms import Terms, terms
from qa.arrays import Floats, Indices, dot
from qa.index.hops import Hop, links_along
from qa.index.lexicon import Channel, Lexicon, compile_lexicon, purpose, strength
from qa.models.files import ModelFile

# Finer kinds of answer that every app has. Each is told by a word of the concept's caption.
WIDGETS = {terms(name): kind for name, kind in WIDGET_KINDS.items()}
ACTIONS = {"drag": "drag", "doubl": "double-click", "right": "right-click", "click": "click", "type": "type"}
CONFIRMING = frozenset(terms("ok commit apply done yes"))
# These confirm a dialog that has no OK, as does a button named after the dialog: Scale, in Scale Image.
CONFIRMING_INSTEAD = frozenset(terms("save open create add export run print convert resize replace import insert"))
# Trained guessers depend on this order: a model whose layout lists other kinds is refused.
TYPE_OF = (
    {name: name for name in TYPES}
    | dict.fromkeys(["check box", "slider", "field", "list", "tab", "button", "confirm", "cancel"], "option")
    | dict.fromkeys(ACTIONS.values(), "action")
    | {"open menu": "menu", "modifier": "key"}
)
KINDS = tuple(TYPE_OF)
FINER_KINDS = KINDS[len(TYPES) :]
OWNER_TYPES = ("tool", "dialog", "panel", "menu", "item")
SENTENCE_MATCH_BYTES = 96_000_000  # the size of each app's cache of matched sentences
MIN_CACHED_SENTENCES = 100
MEANING_GAIN = 2  # brings a cosine's lead over the average to about 0..1
# How much a mention says that a concept is in use: its name alone, and the bonus if its owner is named too.
NAME_WEIGHT, OWNER_BONUS = 0.8, 0.6
KEYS_WEIGHT, PARTS_WEIGHT = 0.8, 0.35  # the same for a mention of its shortcut, and of its options


def kind_of(concept: Concept, catalog: Catalog) -> str:
    core, part = split_caption(concept)
    if concept.type == "action":
        return next((ACTIONS[term] for term in core if term in ACTIONS), "action")
    if concept.type == "menu" and catalog.children(concept.name):
        return "open menu"
    if concept.type in KEY_TYPES and MODIFIER_TERMS.issuperset(core):
        return "modifier"
    if concept.type != "option":
        return concept.type
    widget = WIDGETS.get(part, "option")
    if len(core) == 1 and widget in ("button", "option"):
        if core[0] in CONFIRMING or any(
            _confirms_instead(core[0], catalog[name], catalog) for name in concept.belongs_to
        ):
            return "confirm"
        if core[0] in ("cancel", "close"):
            return "cancel"
    return widget


def _confirms_instead(term: str, owner: Concept, catalog: Catalog) -> bool:
    if owner.type != "dialog" or not (term in CONFIRMING_INSTEAD or term in terms(owner.caption)):
        return False
    return not any(each.caption.casefold().split()[:1] == ["ok"] for each in catalog.children(owner.name))


def concept_text(concept: Concept, catalog: Catalog) -> str:
    """The text that is embedded for a concept. An option's owner is left out, or its options would all look alike."""
    owner = concept.label.rpartition(" > ")[0] if concept.type != "option" else ""
    return f"{', '.join(filter(None, [concept.caption, *concept.aliases, owner]))}: {purpose(concept, catalog)}"


def compile_index(catalog: Catalog, earlier: ModelFile | None = None) -> ModelFile:
    """Compute the slow parts of a ConceptIndex, as data that can be saved. Embeddings in `earlier` are reused."""
    texts = [concept_text(concept, catalog) for concept in catalog]
    keys = np.array([hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts], "S8").view(np.int64)
    known = dict(zip(earlier.arrays["keys"].tolist(), earlier.arrays["vectors"], strict=True)) if earlier else {}
    missing = {key: text for key, text in zip(keys.tolist(), texts, strict=True) if key not in known}
    encoded = text_encoder().encode(list(missing.values()), f"Reading the concepts of {catalog.app}, once")
    known |= dict(zip(missing, encoded, strict=True))
    compiled = compile_lexicon(catalog)
    compiled.details["captions"] = [" ".join(terms(concept.caption)) for concept in catalog]
    compiled.arrays["kinds"] = np.array([KINDS.index(kind_of(concept, catalog)) for concept in catalog], np.int64)
    compiled.arrays.update({relation: links_along(catalog, relation) for relation in RELATIONS})
    compiled.arrays.update(keys=keys, vectors=np.stack([known[key] for key in keys.tolist()]))
    return compiled


@dataclass(frozen=True)
class SentenceMatch:
    """What one sentence says about each concept. Arrays have the concepts on their last axis."""

    text: Terms
    vector: Floats
    match: Floats
    named: Floats  # how surely each concept is named
    in_use: Floats  # the same, counting its opener, its shortcut and its options


class ConceptIndex:
    """An app's concepts as arrays in the catalog's order.

    Each `from_*` attribute carries values one hop along the graph: `from_owner(values)` gives every concept the value
    of the concept that it belongs to.
    """

    def __init__(self, catalog: Catalog, compiled: ModelFile | None = None) -> None:
        compiled = compiled or compile_index(catalog)
        self.catalog = catalog
        self.concepts = list(catalog)
        self.vectors: Floats = compiled.arrays["vectors"]
        self.lexicon = Lexicon(compiled, len(catalog))
        self.types = np.array([TYPES.index(concept.type) for concept in catalog], np.int64)
        self.kinds: Indices = compiled.arrays["kinds"]
        self.type_of_kind = np.eye(len(TYPES), dtype=np.float32)[[TYPES.index(TYPE_OF[kind]) for kind in KINDS]]
        self.of_type = {name: np.flatnonzero(self.types == index) for index, name in enumerate(TYPES)}

        def both_ways(relation: str) -> tuple[Hop, Hop]:
            return Hop(compiled.arrays[relation], len(catalog)), Hop(compiled.arrays[relation][::-1], len(catalog))

        self.from_owner, self.from_parts = both_ways("belongs_to")
        self.from_opener, self.from_opened = both_ways("opened_by")
        self.from_keys, self.from_triggered = both_ways("shortcut")
        self.from_general, self.from_special = both_ways("is_a")
        self.captions: list[str] = compiled.details["captions"]
        counts = Counter(self.captions)
        # An OK Button says little about which dialog is open.
        self.distinctness = np.array([counts[caption] ** -0.5 for caption in self.captions], np.float32)
        self.traits = self._traits()
        bytes_each = np.float32().nbytes * (len(Channel) + 2) * len(catalog)  # match, named and in_use
        cached = max(MIN_CACHED_SENTENCES, SENTENCE_MATCH_BYTES // bytes_each)
        self._sentence_matches = lru_cache(cached)(self._match_sentence)

    def match(self, text: Terms, vector: Floats) -> Floats:
        """[Channel, concepts]: how well a text matches each concept. `vector` is the text's embedding."""
        found = self.lexicon.match(text)
        found[Channel.MEANING] = self.meaning(vector)
        return found

    def meaning(self, vector: Floats) -> Floats:
        """How far each concept's cosine with an embedding is above the average concept's."""
        cosines = dot(self.vectors, vector)
        above_average: Floats = np.maximum(cosines - cosines.mean(), 0) * MEANING_GAIN
        return above_average

    def match_sentence(self, text: str, vector: Floats) -> SentenceMatch:
        return self._sentence_matches(text, vector.tobytes())

    def _match_sentence(self, text: str, vector_bytes: bytes) -> SentenceMatch:
        words, vector = terms(text), np.frombuffer(vector_bytes, np.float32)
        match = self.match(words, vector)
        named = strength(match)
        # "Filter menu, Blur, Gaussian Blur" names a menu item as surely as "Crop tool" names a tool.
        with_owner = named * (NAME_WEIGHT + OWNER_BONUS * self.from_owner(named))
        triggers = np.maximum(with_owner, KEYS_WEIGHT * self.from_keys(named))
        parts = np.tanh(self.from_parts.total(named**2 * self.distinctness))
        in_use = np.maximum(triggers, self.from_opener(triggers)) + PARTS_WEIGHT * parts
        return SentenceMatch(words, vector, match, named, in_use)

    def _traits(self) -> dict[str, Floats]:
        """Feature groups for each concept's place in the graph. How richly it is described is left out on purpose."""
        ones = np.ones(len(self.concepts), np.float32)
        types = np.eye(len(TYPES), dtype=np.float32)[self.types]
        return {
            "type": types,
            "finer_kind": np.eye(len(KINDS), dtype=np.float32)[self.kinds, len(TYPES) :],
            "owner_type": self.from_owner(types[:, [TYPES.index(name) for name in OWNER_TYPES]]),
            "has_parts": self.from_parts(ones),
            "has_owner": self.from_owner(ones),
            "has_opener": self.from_opener(ones),
            "opens": self.from_opened(ones),
            "has_keys": self.from_keys(ones),
            "has_general": self.from_general(ones),
            "has_special": self.from_special(ones),
            "owner_has_owner": self.from_owner(self.from_owner(ones)),
            "distinctness": self.distinctness,
        }
