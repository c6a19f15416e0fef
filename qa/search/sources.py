"""Where a search matches: in the words said, their meaning, the words on screen, and concepts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from kg.concepts import Concept
from kg.graph import Graph
from kg.text.encoder import text_encoder
from kg.text.terms import Terms, terms
from qa.index.catalogs import CACHED_CATALOGS, catalog_at
from qa.search.names import Names, content

MIN_COSINE = 0.35  # of a sentence that matches by meaning
UNRELATED_COSINE = 0.2  # would score 0; a cosine of 1 scores 1
PHRASE_BOOST, HEADING_BOOST = 3, 2  # in Lucene's ranking, for the whole phrase and for a window's title
SCATTERED_FIT = 0.75  # of a text that has all the words, but not as a phrase
BODY_WEIGHT = 0.6  # of words inside a window, beside words in its title
LUCENE_SHARE = 0.3  # of a spoken hit's score, which depends on Lucene's score beside the best hit's
# The vector index cannot filter by app. It is asked for this many sentences for each hit wanted, and for more if
# fewer than MIN_FILLED_SHARE of the hits wanted are left after filtering.
OVERFETCH, WIDER_OVERFETCH, MIN_FILLED_SHARE = 2, 8, 1 / 3
CONCEPT_HITS_FACTOR = 2  # all the named concepts together may give this many times one source's limit
# A panel is often on screen for no reason, and an open menu shows many items that the video is not about.
KIND_WEIGHTS = {"step": 1.0, "said": 1.0, "chosen": 1.0, "dialog": 1.0, "tool": 0.8, "menu": 0.6, "panel": 0.45}
_names = lru_cache(maxsize=CACHED_CATALOGS)(Names)


@dataclass(frozen=True)
class Hit:
    source: str
    video: str
    begin: float
    end: float
    score: float
    shown: str | None = None  # the title of what is on screen; None for speech
    concept: Concept | None = field(default=None, compare=False)


def find_hits(graph: Graph, text: str, app: str | None, limit: int) -> list[Hit]:
    """`limit` is for each source."""
    hits = [hit for source in (_speech, _screen, _concepts) for hit in source(graph, terms(text), app, limit)]
    return [*hits, *_meaning(graph, text, app, limit)]


def _lucene(phrase: Terms) -> str:
    """A full-text query. Terms hold only letters, digits and apostrophes, so in quotes they are never syntax."""
    return " ".join([*(f'"{term}"' for term in content(phrase)), f'"{" ".join(phrase)}"^{PHRASE_BOOST}'])


def _fit(phrase: Terms, stored: str) -> float:
    """1 if the stored terms hold the exact phrase, less if they hold all its words, and much less for only some."""
    if f" {' '.join(phrase)} " in f" {stored} ":
        return 1.0
    wanted = content(phrase)
    return SCATTERED_FIT * (len(set(stored.split()).intersection(wanted)) / len(wanted)) ** 2


def _speech(graph: Graph, phrase: Terms, app: str | None, limit: int) -> Iterator[Hit]:
    rows = graph.read("search_speech", words=_lucene(phrase), app=app, limit=limit)
    for row in rows:
        score = _fit(phrase, row["terms"]) * (1 - LUCENE_SHARE + LUCENE_SHARE * row["score"] / rows[0]["score"])
        yield Hit("speech", row["video"], row["begin"], row["end"], score)


def _meaning(graph: Graph, text: str, app: str | None, limit: int) -> Iterator[Hit]:
    vector = text_encoder().encode_one(text).tolist()
    rows = graph.read("search_meaning", vector=vector, app=app, limit=limit, nearest=OVERFETCH * limit)
    if app and len(rows) < limit * MIN_FILLED_SHARE:
        rows = graph.read("search_meaning", vector=vector, app=app, limit=limit, nearest=WIDER_OVERFETCH * limit)
    for row in rows:
        if row["cosine"] >= MIN_COSINE:
            score = (row["cosine"] - UNRELATED_COSINE) / (1 - UNRELATED_COSINE)
            yield Hit("meaning", row["video"], row["begin"], row["end"], score)


def _screen(graph: Graph, phrase: Terms, app: str | None, limit: int) -> Iterator[Hit]:
    words = f"heading:({_lucene(phrase)})^{HEADING_BOOST} terms:({_lucene(phrase)})"
    for row in graph.read("search_screen", words=words, app=app, limit=limit):
        fit = max(_fit(phrase, row["heading"]), BODY_WEIGHT * _fit(phrase, f"{row['heading']} | {row['terms']}"))
        yield Hit("screen", row["video"], row["begin"], row["end"], fit * KIND_WEIGHTS[row["kind"]], row["title"])


def _concepts(graph: Graph, phrase: Terms, app: str | None, limit: int) -> Iterator[Hit]:
    named = [
        (fit, f"{row['app']}/{concept.name}", concept)
        for row in graph.read("apps")
        if app in (None, row["app"])
        for concept, fit in _names(catalog_at(graph, row["app"], row["revision"])).fitting(phrase)
    ]
    named.sort(key=lambda each: (-each[0], each[1]))
    ids = [concept_id for _, concept_id, _ in named]
    for row in graph.read("search_concepts", ids=ids, each=limit, limit=CONCEPT_HITS_FACTOR * limit) if ids else []:
        fit, _, concept = named[row["position"]]
        shown = None if row["how"] == "said" else concept.label
        score = fit * KIND_WEIGHTS.get(row["how"], 1.0)
        yield Hit("concepts", row["video"], row["begin"], row["end"], score, shown, concept)
