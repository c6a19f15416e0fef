"""What `kg stats`, `kg check` and `kg show` report."""

import re
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

from kg.catalog import list_apps, load_catalog
from kg.concepts import KEY_TYPES, RELATIONS, SOURCES, TYPES, Catalog, Concept
from kg.errors import NotFoundError, suggestion
from kg.manuals.lookup import passages_explaining

if TYPE_CHECKING:
    from kg.graph import Graph

OPENERS = ("menu", "option", "tool")


def statistics(catalog: Catalog) -> dict[str, Any]:
    hidden, catalog = len(catalog) - len(catalog.visible), catalog.visible
    types = Counter(concept.type for concept in catalog)
    relations = Counter(relation for concept in catalog for relation, _ in concept.links())
    return {
        "concepts": len(catalog),
        "types": {kind: types[kind] for kind in TYPES if types[kind]},
        "relations": {relation: relations[relation] for relation in RELATIONS},
        "images": len({image for concept in catalog for image in concept.images}),
        "sources": {source: said for source in SOURCES if (said := _said_by(source, catalog))["concepts"]},
        "hidden": hidden,
    }


def _said_by(source: str, catalog: Catalog) -> dict[str, Any]:
    """`only` counts the concepts that no other source has. A relation counts for the highest source that has it."""
    concepts = [concept for concept in catalog if source in concept.sources]
    types = Counter(concept.type for concept in concepts)
    return {
        "concepts": len(concepts),
        "only": sum(len(concept.sources) == 1 for concept in concepts),
        "types": {kind: types[kind] for kind in TYPES if types[kind]},
        "relations": sum(each.source_of(relation) == source for each in catalog for relation, _ in each.links()),
    }


def advice(catalog: Catalog) -> list[str]:
    """What is allowed in a pack, but makes answers worse."""
    catalog = catalog.only(lambda concept: "pack" in concept.sources)
    notes = [
        f"{each.name!r} is an option that belongs to nothing."
        for each in catalog.of_type("option")
        if not each.belongs_to
    ]
    notes += [
        f"{concept.name!r} is opened by {name!r}, which is a {catalog[name].type}, not a menu item, option or tool."
        for concept in catalog
        for name in concept.opened_by
        if name in catalog and catalog[name].type not in OPENERS
    ]
    alike = defaultdict(list)
    for concept in catalog:
        if concept.type not in KEY_TYPES:
            alike[concept.type, re.sub(r"[\s_.…#>-]+", "", concept.name.casefold())].append(repr(concept.name))
    return notes + [f"{' and '.join(names)} differ only in punctuation." for names in alike.values() if len(names) > 1]


def load_catalogs(graph: "Graph", app: str | None) -> list[Catalog]:
    """That of the given app, or of each."""
    return [load_catalog(graph, each, hidden=True) for each in ([app] if app else list_apps(graph))]


def find_concepts(graph: "Graph", text: str, app: str | None = None) -> list[tuple[Catalog, Concept]]:
    """What `text` names in the given app, or in each app that has it."""
    catalogs = load_catalogs(graph, app)
    found = [(catalog, concept) for catalog in catalogs for concept in catalog.matching(text)]
    if not found:
        hint = suggestion(text, {concept.name: None for catalog in catalogs for concept in catalog}, 3)
        raise NotFoundError(f"There is no concept {text!r}.{hint or ' Load a pack with kg load.'}")
    return [pair for pair in found if pair[1].name.casefold() == text.strip().casefold()] or found


def describe(graph: "Graph", catalog: Catalog, concept: Concept, method: str = "deepwalk") -> dict[str, Any]:
    nearest = graph.read("concept_neighbours", app=catalog.app, name=concept.name, method=method, limit=8)
    return concept.to_json() | {
        "app": catalog.app,
        "sources": list(concept.sources),
        "hidden": concept.hidden,
        "description": concept.description,
        "images": list(concept.images),
        "relations": {name: [catalog[each].to_json() for each in getattr(concept, name)] for name in RELATIONS},
        "incoming": {name: [each.to_json() for each in catalog.incoming(concept.name, name)] for name in RELATIONS},
        "neighbours": [
            catalog[row["name"]].to_json() | {"similarity": round(row["similarity"], 3)}
            for row in nearest
            if row["name"] in catalog
        ],
        "passages": [each.to_json() for each in passages_explaining(graph, catalog.app, concept.name)],
        "appearances": graph.read("concept_appearances", app=catalog.app, name=concept.name),
    }
