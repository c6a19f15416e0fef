"""Where a manual and an app's videos do not meet."""

from collections.abc import Collection
from typing import Any

from kg.concepts import TYPES, Catalog
from kg.graph import Graph
from kg.manuals.links import link_to
from kg.text.english import BUTTON_CAPTIONS
from kg.text.phrases import split_caption


def manual_coverage(graph: Graph, catalog: Catalog, taught: Collection[str]) -> dict[str, Any] | None:
    """None if the app has no manual. A section that explains no concept, such as a preface, is counted apart."""
    sections = graph.read("manual_sections", app=catalog.app)
    if not sections:
        return None
    explained = {name for each in sections for name in each["concepts"]}
    # An open menu explains nothing itself, but one with an explained item is no gap.
    explained |= {each.name for each in catalog.of_type("menu") if _holds_any(catalog, each.name, explained)}
    for section in sections:
        section["concepts"] = sorted(name for name in section["concepts"] if _is_telling(catalog, name))
        section["link"] = link_to(section.pop("url"), section["file"], section["anchor"])
    practical = [each for each in sections if each["concepts"]]
    untaught = [each for each in practical if not any(name in taught for name in each["concepts"])]
    shown = {row["name"]: row["videos"] for row in graph.read("concepts_shown", app=catalog.app)}
    unexplained = [each for each in catalog if each.name in shown and each.name not in explained]
    unexplained.sort(key=lambda each: (TYPES.index(each.type), -shown[each.name]))
    return {
        "sections": len(practical),
        "sections_without_concepts": len(sections) - len(practical),
        "untaught_sections": sorted(untaught, key=lambda each: -len(each["concepts"])),
        "unexplained": [each.to_json() for each in unexplained if _is_telling(catalog, each.name)],
    }


def _holds_any(catalog: Catalog, name: str, names: set[str]) -> bool:
    return any(each.name in names or _holds_any(catalog, each.name, names) for each in catalog.children(name))


def _is_telling(catalog: Catalog, name: str) -> bool:
    """Every video presses Enter and OK."""
    if name not in catalog or catalog[name].type == "key":
        return False
    concept = catalog[name]
    return concept.type != "option" or " ".join(split_caption(concept)[0]) not in BUTTON_CAPTIONS
