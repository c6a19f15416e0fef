"""Sheets that add to an app's pack instead of replacing it, as those from `kg suggest` do."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from kg.catalog import list_apps, load_pack_from_graph
from kg.concepts import RELATIONS, Catalog, Concept
from kg.errors import CuegraphError, report_all
from kg.graph import Graph
from kg.pack import SHEET_NAMES, Pack
from kg.pack.rules import concepts_from_rows
from kg.pack.sheets import Row, join_values, read_sheet

ADDS_TO = "adds_to"


def is_addition(path: Path) -> bool:
    """Whether a valid pack's sheet has the column adds_to."""
    sheets = [each for each in path.iterdir() if each.name.lower() in SHEET_NAMES] if path.is_dir() else [path]
    try:
        read_sheet(sheets[0], ("name", "type", ADDS_TO), ("name", "type", ADDS_TO))
    except CuegraphError:
        return False
    return True


def added_to_loaded(graph: Graph, addition: Pack) -> Pack:
    """The loaded pack with the addition's concepts. One that both have keeps its links, aliases and images too."""
    if addition.app not in list_apps(graph):
        return addition
    loaded = load_pack_from_graph(graph, addition.app)
    spelling = {concept.name.casefold(): concept.name for concept in (*addition.catalog, *loaded.catalog)}
    concepts = {concept.name: concept for concept in loaded.catalog}
    for concept in addition.catalog:
        derived = concept.label == addition.catalog.derived_label(concept)
        new = replace(concept, name=spelling[concept.name.casefold()], label="" if derived else concept.label)
        old = concepts.get(new.name, Concept(new.name, new.type))
        lists: dict[str, Any] = {key: (*getattr(old, key), *getattr(new, key)) for key in ("aliases", "images")}
        lists |= {key: (*getattr(old, key), *(spelling[n.casefold()] for n in getattr(new, key))) for key in RELATIONS}
        texts = {
            key: getattr(new, key) or getattr(old, key) for key in ("type", "label", "description", "mac", "windows")
        }
        lists = {key: tuple(dict.fromkeys(each)) for key, each in lists.items()}
        concepts[new.name] = replace(old, **texts, **lists)
    rows = [
        Row(0, {"name": each.name, "type": each.type} | {key: join_values(getattr(each, key)) for key in RELATIONS})
        for each in concepts.values()
    ]
    report_all(f"With the pack of {loaded.app}, this sheet has problems:", [p for _, p in concepts_from_rows(rows)[2]])
    catalog = Catalog(loaded.app, concepts.values())
    return Pack(catalog, addition.title or loaded.title, loaded.image_files | addition.image_files)
