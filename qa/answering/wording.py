"""An answer as a tutor would say it: the graph's own words in fixed frames."""

from textwrap import shorten

from kg.concepts import KEY_TYPES, Catalog, Concept
from qa.answering.cards import keys_on, shortcuts_of

MAX_TEXT_LENGTH = 400
LISTED = 2  # of the things that open a concept or that it triggers


def concept_text(concept: Concept, catalog: Catalog, platform: str) -> str:
    """What it is, how to reach it, and what it does."""
    shortcuts = " or ".join(keys_on(catalog[name], platform) for name in shortcuts_of(concept, catalog)[:LISTED])
    openers = _listed([catalog[name] for name in concept.opened_by])
    sentences = [
        _headline(concept, catalog, platform),
        openers and f"Open it with {openers}.",
        shortcuts and f"Its shortcut is {shortcuts}.",
        concept.description,
    ]
    return shorten(" ".join(filter(None, sentences)), MAX_TEXT_LENGTH, placeholder="…")


def _headline(concept: Concept, catalog: Catalog, platform: str) -> str:
    if concept.type in KEY_TYPES:
        triggered = _listed(catalog.incoming(concept.name, "shortcut"))
        return f"Press {keys_on(concept, platform)}" + (f" for {triggered}." if triggered else ".")
    if concept.type == "menu" and catalog.children(concept.name):
        return f"The menu {concept.label}."
    if concept.type == "menu":
        opened = _listed(catalog.incoming(concept.name, "opened_by"))
        return f"Choose {concept.label}" + (f", which opens the {opened}." if opened else ".")
    if concept.type == "option" and concept.belongs_to:
        return f"{concept.caption}, in the {catalog[concept.belongs_to[0]].label}."
    return f"{concept.label}." if concept.type == "action" else f"The {concept.label}."


def _listed(concepts: list[Concept]) -> str:
    return " or ".join(concept.label for concept in concepts[:LISTED])
