"""A concept's page, and finding a concept from a few typed letters."""

import json
from typing import Any
from urllib.parse import quote, urlencode

from rapidfuzz import fuzz, process, utils

import cypher
from kg.concepts import Catalog, Concept
from kg.errors import CuegraphError
from kg.graph import Graph
from kg.reports import describe
from kg.server import LocalServer
from qa.cards import card
from web.replies import NotFoundError


def concept_page(graph: Graph, catalog: Catalog, name: str, platform: str) -> dict[str, Any]:
    try:
        concept = catalog.find(name)
    except CuegraphError as error:
        raise NotFoundError(str(error)) from error
    return describe(graph, catalog, concept) | card(concept, catalog, platform) | _in_neo4j(graph, catalog, concept)


def complete(catalog: Catalog, text: str, count: int) -> list[Concept]:
    """Exact names, then concepts that hold every typed word, shortest first, then likely misspellings."""
    typed = text.casefold().split()
    spelled = {
        concept.name: " ".join([concept.label, concept.name, *concept.aliases]).casefold() for concept in catalog
    }
    holding = [catalog[name] for name, spelling in spelled.items() if all(word in spelling for word in typed)]
    holding.sort(key=lambda each: (not all(word in each.caption.casefold() for word in typed), len(each.label)))
    captions = {concept.name: concept.caption for concept in catalog}
    alike = process.extract(
        text, captions, scorer=fuzz.ratio, processor=utils.default_process, limit=count, score_cutoff=65
    )
    return list(dict.fromkeys([*catalog.matching(text), *holding, *(catalog[name] for _, _, name in alike)]))[:count]


def _in_neo4j(graph: Graph, catalog: Catalog, concept: Concept) -> dict[str, str | None]:
    """The query that draws the concept, and Neo4j Browser's address with that query typed in."""
    # A JSON string is also a Cypher string.
    literal = json.dumps(f"{catalog.app}/{concept.name}", ensure_ascii=False)
    query = cypher.query("concept_browse").replace("$id", literal).strip()
    state = None if graph.settings.remote else LocalServer(graph.settings.home).status()
    if not state or not state.browser_url:
        return {"cypher": query, "browser_url": None}
    values = {"dbms": state.uri.replace("://", "://neo4j@"), "cmd": "edit", "arg": query}
    return {"cypher": query, "browser_url": f"{state.browser_url}?{urlencode(values, quote_via=quote)}"}
