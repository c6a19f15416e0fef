"""A concept's page, and finding a concept from a few typed letters."""

import json
from collections import defaultdict
from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from rapidfuzz import fuzz, process, utils

import cypher
from kg.concepts import Catalog, Concept
from kg.graph import Graph, Record
from kg.reports import describe
from kg.server.process import LocalServer
from qa.answering.cards import card

MAX_VIDEOS = 100
MAX_MOMENTS_PER_VIDEO = 20


def concept_page(graph: Graph, catalog: Catalog, name: str, platform: str) -> dict[str, Any]:
    concept = catalog.find(name)
    page = describe(graph, catalog, concept) | card(concept, catalog, platform)
    return page | _bounded(page["appearances"]) | _in_neo4j(graph, catalog, concept)


def complete(catalog: Catalog, text: str, count: int) -> list[Concept]:
    """Exact names, then concepts that hold every typed word, shortest first, then likely misspellings."""
    typed = text.casefold().split()
    spelled, captions = _spellings(catalog)
    for word in typed:
        spelled = {name: spelling for name, spelling in spelled.items() if word in spelling}
    holding = [catalog[name] for name in spelled]
    holding.sort(key=lambda each: (not all(word in each.caption.casefold() for word in typed), len(each.label)))
    alike = process.extract(utils.default_process(text), captions, scorer=fuzz.ratio, limit=count, score_cutoff=65)
    found = [*catalog.matching(text), *holding[:count], *(catalog[name] for _, _, name in alike)]
    return list(dict.fromkeys(found))[:count]


@lru_cache(maxsize=8)
def _spellings(catalog: Catalog) -> tuple[dict[str, str], dict[str, str]]:
    """By name: all that a concept is called, and its caption. Kept, since every key press asks."""
    return (
        {each.name: " ".join([each.label, each.name, *each.aliases]).casefold() for each in catalog},
        {each.name: utils.default_process(each.caption) for each in catalog},
    )


def _bounded(appearances: list[Record]) -> dict[str, Any]:
    """A panel may be on screen in every video of a large library."""
    by_video = defaultdict(list)
    for each in appearances:
        by_video[each["video"]].append(each)
    chosen = set(sorted(by_video, key=lambda video: -len(by_video[video]))[:MAX_VIDEOS])
    kept = [each for video, found in by_video.items() if video in chosen for each in found[:MAX_MOMENTS_PER_VIDEO]]
    return {"appearances": kept, "appearance_count": len(appearances), "video_count": len(by_video)}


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
