"""Finding moments across the library, by the words said, their meaning, the words on screen and concepts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any

from kg.catalog import choose_app, load_catalog
from kg.concepts import Catalog, Concept
from kg.errors import CuegraphError
from kg.graph import Graph
from kg.phrases import PhraseIndex
from kg.text_encoder import text_encoder
from kg.words import Terms, terms

MAX_LETTERS = 500
MAX_TOP = 200
HITS = 60  # from each source, at least
CONCEPTS = 12
MIN_COSINE = 0.35
MIN_SCORE = 0.2
MIN_SHARE_OF_BEST = 0.15
NEAR = 3.0  # seconds within which what is said and what is shown support each other
SAME_MOMENT = 12.0
WEIGHTS = {"speech": 1.0, "meaning": 1.0, "screen": 0.8, "concepts": 0.8}
# A panel is often on screen for no reason, and an open menu shows many items that the video is not about.
TELLING = {"said": 1.0, "chosen": 1.0, "dialog": 1.0, "tool": 0.8, "menu": 0.6, "panel": 0.45}
FILLER = frozenset(
    terms("a and are can do does for how i in is it me my of on or that this to use what where which with you your")
)


@dataclass(frozen=True)
class Moment:
    """`t` is a good time to jump to. `matched` holds each source's share of the score."""

    video: str
    app: str
    title: str
    t: float
    begin: float
    end: float
    sentence: int | None
    text: str
    on_screen: list[str]
    concepts: list[dict[str, Any]]
    score: float
    matched: dict[str, float]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class _Hit:
    source: str
    video: str
    begin: float
    end: float
    score: float
    shown: str | None = None  # the title of what is on screen; None for speech
    concept: Concept | None = field(default=None, compare=False)


def search(graph: Graph, text: str, app: str | None = None, top: int = 10) -> list[Moment]:
    """The best moments, best first. `text` is plain text: nothing in it is query syntax."""
    text = text.encode(errors="ignore").decode().strip()
    if not text:
        raise CuegraphError('There is nothing to search for. Give some words, such as "layer mask".')
    if len(text) > MAX_LETTERS:
        raise CuegraphError(f"The search has {len(text):,} characters, and the limit is {MAX_LETTERS}. Shorten it.")
    if not 1 <= top <= MAX_TOP:
        raise CuegraphError(f"Cannot give {top} moments. Ask for 1 to {MAX_TOP}.")
    app = app and choose_app(graph, app)
    phrase, limit = terms(text), max(HITS, 3 * top)
    if not phrase:
        return []
    hits = [hit for source in (_speech, _screen, _concepts) for hit in source(graph, phrase, app, limit)]
    hits += _meaning(graph, text, app, limit)
    return _describe(graph, _best_moments(hits, top))


def _content(phrase: Terms) -> Terms:
    # In "control a" or "press i", the small word is a key.
    kept = (term for n, term in enumerate(phrase) if term not in FILLER or (len(term) == 1 and n == len(phrase) - 1))
    return tuple(dict.fromkeys(kept)) or phrase


def _lucene(phrase: Terms) -> str:
    """Terms hold only letters, digits and apostrophes, so in quotes they are never syntax."""
    return " ".join([*(f'"{term}"' for term in _content(phrase)), f'"{" ".join(phrase)}"^3'])


def _fit(phrase: Terms, stored: str) -> float:
    """1 for the very phrase, less for its words apart, and much less for some of them."""
    if f" {' '.join(phrase)} " in f" {stored} ":
        return 1.0
    wanted = _content(phrase)
    return 0.75 * (len(set(stored.split()).intersection(wanted)) / len(wanted)) ** 2


def _speech(graph: Graph, phrase: Terms, app: str | None, limit: int) -> Iterator[_Hit]:
    rows = graph.read("search_speech", words=_lucene(phrase), app=app, limit=limit)
    for row in rows:
        score = _fit(phrase, row["terms"]) * (0.7 + 0.3 * row["score"] / rows[0]["score"])
        yield _Hit("speech", row["video"], row["begin"], row["end"], score)


def _meaning(graph: Graph, text: str, app: str | None, limit: int) -> Iterator[_Hit]:
    vector = text_encoder().encode_one(text).tolist()
    rows = graph.read("search_meaning", vector=vector, app=app, limit=limit, nearest=2 * limit)
    if app and len(rows) < limit / 3:
        rows = graph.read("search_meaning", vector=vector, app=app, limit=limit, nearest=8 * limit)
    for row in rows:
        if row["cosine"] >= MIN_COSINE:
            yield _Hit("meaning", row["video"], row["begin"], row["end"], (row["cosine"] - 0.2) / 0.8)


def _screen(graph: Graph, phrase: Terms, app: str | None, limit: int) -> Iterator[_Hit]:
    words = f"heading:({_lucene(phrase)})^2 terms:({_lucene(phrase)})"
    for row in graph.read("search_screen", words=words, app=app, limit=limit):
        fit = max(_fit(phrase, row["heading"]), 0.6 * _fit(phrase, f"{row['heading']} | {row['terms']}"))
        yield _Hit("screen", row["video"], row["begin"], row["end"], fit * TELLING[row["kind"]], row["title"])


def _concepts(graph: Graph, phrase: Terms, app: str | None, limit: int) -> Iterator[_Hit]:
    named = [
        (fit, f"{row['app']}/{concept.name}", concept)
        for row in graph.read("apps")
        if app in (None, row["app"])
        for concept, fit in _names(graph, row["app"], row["revision"]).fitting(phrase)
    ]
    named.sort(key=lambda each: (-each[0], each[1]))
    ids = [concept_id for _, concept_id, _ in named]
    for row in graph.read("search_concepts", ids=ids, each=limit, limit=2 * limit) if ids else []:
        fit, _, concept = named[row["position"]]
        shown = None if row["how"] == "said" else concept.label
        score = fit * TELLING.get(row["how"], 1.0)
        yield _Hit("concepts", row["video"], row["begin"], row["end"], score, shown, concept)


class _Names:
    """An app's names and aliases, by the terms in them."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._concepts = catalog, list(catalog)
        self._phrases = PhraseIndex.of(catalog).concepts
        self._with_term: dict[str, list[Terms]] = defaultdict(list)
        for phrase in self._phrases:
            for term in set(phrase):
                self._with_term[term].append(phrase)

    def fitting(self, phrase: Terms) -> list[tuple[Concept, float]]:
        """Concepts with a name that is in the phrase or holds it, then what they open, trigger or are reached by."""
        wanted = set(_content(phrase))
        fits: dict[str, float] = {}
        for words in {words for term in wanted for words in self._with_term.get(term, ())}:
            shared = wanted.intersection(words)
            if shared == wanted or wanted.issuperset(_content(words)):
                fit = len(shared) / len(wanted.union(_content(words)))
                for position, _ in self._phrases[words] if fit > (0.5 if len(shared) == 1 else 0.3) else ():
                    concept = self._concepts[position]
                    fits[concept.name] = max(fits.get(concept.name, 0), fit * (0.8 if concept.type == "option" else 1))
        best = sorted(fits, key=lambda name: (-fits[name], name))[: 3 * CONCEPTS]
        for name in best[:CONCEPTS]:
            sources = [each for way in ("shortcut", "opened_by") for each in self._catalog.sources(name, way)]
            opened = [each for source in sources for each in self._catalog.sources(source.name, "opened_by")]
            for other in (*self._catalog[name].opened_by, *(each.name for each in sources + opened)):
                fits[other] = max(fits.get(other, 0), 0.7 * fits[name])
                best.append(other)
        return [(self._catalog[name], fits[name]) for name in dict.fromkeys(best)]


@lru_cache(maxsize=16)
def _names(graph: Graph, app: str, revision: str) -> _Names:
    return _Names(load_catalog(graph, app))


def _best_moments(hits: list[_Hit], top: int) -> list[tuple[_Hit, dict[str, float], list[_Hit]]]:
    """Each hit is scored with the best that each source has near it. Of close moments, the best stays."""
    by_video = defaultdict(list)
    for hit in hits:
        by_video[hit.video].append(hit)
    moments = []
    for hit in {(each.video, each.begin, each.shown is None): each for each in hits}.values():
        support = [each for each in by_video[hit.video] if _supports(each, hit)]
        shares: dict[str, float] = {}
        for each in support:
            shares[each.source] = max(shares.get(each.source, 0), round(WEIGHTS[each.source] * each.score, 3))
        moments.append((hit, shares, support))
    moments.sort(key=lambda each: (-sum(each[1].values()), each[0].shown is not None, each[0].video, each[0].begin))
    kept: list[tuple[_Hit, dict[str, float], list[_Hit]]] = []
    for hit, shares, support in moments:
        repeats = any(
            other.video == hit.video and (abs(other.begin - hit.begin) < SAME_MOMENT or (hit.shown and hit in used))
            for other, _, used in kept
        )
        least = max(MIN_SCORE, MIN_SHARE_OF_BEST * sum(moments[0][1].values()))
        if len(kept) < top and sum(shares.values()) >= least and not repeats:
            kept.append((hit, shares, support))
    return kept


def _supports(other: _Hit, hit: _Hit) -> bool:
    if other.shown is None:
        return hit.shown is None and other.begin == hit.begin
    end = hit.end if hit.shown is None else hit.begin
    return other.begin - NEAR <= end and hit.begin < other.end


def _describe(graph: Graph, found: list[tuple[_Hit, dict[str, float], list[_Hit]]]) -> list[Moment]:
    places = [[hit.video, hit.begin] for hit, _, _ in found]
    moments = []
    for row in sorted(graph.read("search_moments", moments=places, lingering=NEAR), key=lambda row: row["position"]):
        hit, shares, support = found[row["position"]]
        support = sorted(support, key=lambda each: -each.score)
        sentence = row["sentence"] or {"index": None, "text": ""}
        moments.append(
            Moment(
                hit.video,
                row["app"],
                row["title"],
                t=hit.begin,
                begin=hit.begin,
                end=hit.end,
                sentence=sentence["index"],
                text=sentence["text"],
                on_screen=list(dict.fromkeys(each.shown for each in support if each.shown)),
                concepts=[each.to_json() for each in dict.fromkeys(each.concept for each in support if each.concept)],
                score=round(sum(shares.values()), 3),
                matched=shares,
            )
        )
    return moments
