"""Searching all videos. Each source gives hits, and the scores of hits at the same moment are added up."""

import unicodedata
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from kg.catalog import choose_app
from kg.errors import BadInputError
from kg.graph import Graph
from kg.text.terms import terms
from qa.search.sources import Hit, find_hits

MAX_LETTERS = 500
MAX_TOP = 200
MIN_HITS, HITS_PER_MOMENT = 60, 3  # asked of each source: at least the first, and the second for each moment wanted
MIN_SCORE = 0.2  # of a moment; a perfect hit from one source scores that source's weight
MIN_SHARE_OF_BEST = 0.15
SUPPORT_SECONDS = 3.0  # within which what is said and what is shown support each other
SAME_MOMENT_SECONDS = 12.0  # of two results that are closer than this, only the better is given
SCORE_DECIMALS = 3
WEIGHTS = {"speech": 1.0, "meaning": 1.0, "screen": 0.8, "concepts": 0.8}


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


class _Place(NamedTuple):
    """A hit, the hits near it, and the best that each source has among them."""

    hit: Hit
    shares: dict[str, float]
    support: list[Hit]

    @property
    def score(self) -> float:
        return sum(self.shares.values())


def search(graph: Graph, text: str, app: str | None = None, top: int = 10) -> list[Moment]:
    """The best moments, best first. `text` is plain text: nothing in it is query syntax."""
    text = unicodedata.normalize("NFC", text.encode(errors="ignore").decode().strip())
    if not text:
        raise BadInputError('There is nothing to search for. Give some words, such as "layer mask".')
    if len(text) > MAX_LETTERS:
        raise BadInputError(f"The search has {len(text):,} characters, and the limit is {MAX_LETTERS}. Shorten it.")
    if not 1 <= top <= MAX_TOP:
        raise BadInputError(f"Cannot give {top} moments. Ask for 1 to {MAX_TOP}.")
    app = choose_app(graph, app) if app else None
    hits = find_hits(graph, text, app, max(MIN_HITS, HITS_PER_MOMENT * top)) if terms(text) else []
    return _describe(graph, _best_places(hits, top))


def _best_places(hits: list[Hit], top: int) -> list[_Place]:
    """The best places, leaving out any that is close to a better one."""
    by_video = defaultdict(list)
    for hit in hits:
        by_video[hit.video].append(hit)
    distinct = {(each.video, each.begin, each.shown is None): each for each in hits}.values()
    places = sorted(
        (_place(hit, by_video[hit.video]) for hit in distinct),
        key=lambda each: (-each.score, each.hit.shown is not None, each.hit.video, each.hit.begin),
    )
    kept: list[_Place] = []
    for place in places:
        if len(kept) == top or place.score < max(MIN_SCORE, MIN_SHARE_OF_BEST * places[0].score):
            break
        if not any(_repeats(place.hit, better) for better in kept):
            kept.append(place)
    return kept


def _place(hit: Hit, of_its_video: list[Hit]) -> _Place:
    support = [each for each in of_its_video if _supports(each, hit)]
    shares: dict[str, float] = {}
    for each in support:
        shares[each.source] = max(shares.get(each.source, 0), round(WEIGHTS[each.source] * each.score, SCORE_DECIMALS))
    return _Place(hit, shares, support)


def _repeats(hit: Hit, better: _Place) -> bool:
    close = abs(better.hit.begin - hit.begin) < SAME_MOMENT_SECONDS
    return better.hit.video == hit.video and (close or (bool(hit.shown) and hit in better.support))


def _supports(other: Hit, hit: Hit) -> bool:
    if other.shown is None:
        return hit.shown is None and other.begin == hit.begin
    end = hit.end if hit.shown is None else hit.begin
    return other.begin - SUPPORT_SECONDS <= end and hit.begin < other.end


def _describe(graph: Graph, found: list[_Place]) -> list[Moment]:
    places = [[each.hit.video, each.hit.begin] for each in found]
    moments = []
    for row in sorted(
        graph.read("search_moments", moments=places, lingering=SUPPORT_SECONDS), key=lambda row: row["position"]
    ):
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
                score=round(sum(shares.values()), SCORE_DECIMALS),
                matched=shares,
            )
        )
    return moments
