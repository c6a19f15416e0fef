"""What an answer rests on: a sentence, something on screen, and a path through the graph."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kg.concepts import RELATIONS, Catalog
from kg.text.encoder import text_encoder
from kg.text.terms import terms
from qa.arrays import dot
from qa.evidence.narration import NEAR, sentence_match
from qa.index.concepts import ConceptIndex
from qa.index.lexicon import strength
from qa.query import Query
from tutorials.video import Video
from vision.boxes import Box
from vision.cues import Cue

Link = tuple[str, str, str]  # source, relation, target
NAMED = 0.5
RECENT_SECONDS = 10


@dataclass(frozen=True)
class Explanation:
    sentence: int | None
    said: bool  # whether that sentence names the answer, or what led to it
    cue: Cue | None
    answer_box: Box | None  # the answer's own place in the cue
    path: list[Link]

    def to_json(self, video: Video, catalog: Catalog) -> dict[str, Any]:
        return {
            "sentence": None if self.sentence is None else sentence_json(video, self.sentence),
            "cue": self.cue and self.cue.to_json(catalog) | {"answer_box": self.answer_box and list(self.answer_box)},
            "path": [
                {"from": catalog[source].to_json(), "relation": relation, "to": catalog[target].to_json()}
                for source, relation, target in self.path
            ],
        }


def explain(query: Query, answer: str, concept_index: ConceptIndex) -> Explanation:
    catalog, visible, video = concept_index.catalog, concept_index.catalog.visible, query.video
    first = max((query.sentence or 0) - NEAR, 0)
    nearby = range(first, min((query.sentence or 0) + NEAR, len(video.sentences)))
    said = [sentence_match(video, index, concept_index).named for index in nearby]
    named = np.max([strength(concept_index.lexicon.match(terms(query.text))), *said], axis=0)
    recent = [cue for cue in video.cues_between(query.t - RECENT_SECONDS, query.t + 1) if cue.name in visible]
    recent.sort(key=lambda cue: max(cue.begin - query.t, query.t - cue.end, 0))
    # A follow-up rests on the last answer, if that is linked at all; what has left the screen counts for less.
    known = {cue.name: 1.0 if query.t < cue.end else 0.7 for cue in reversed(recent)}
    known |= {query.previous: 1.5} if query.previous != answer else {}

    def support(name: str) -> float:
        return max(known.get(name, 0), named.item(catalog.positions[name]))

    anchor, path = max(_routes(answer, visible), key=lambda route: support(route[0]) - 0.15 * len(route[1]))
    if support(anchor) < NAMED:
        anchor, path = answer, []
    naming = np.array([[row[catalog.positions[name]] for name in (answer, anchor)] for row in said]).reshape(-1, 2)
    # A follow-up's own words ("is there a shortcut for that?") say nothing of which sentence it rests on.
    about = replace(query, text=catalog[anchor].label) if anchor == query.previous else query
    fits = (naming * (naming >= NAMED / 2)) @ [1, 0.5] + _relevance(about, nearby)
    holding = (cue for cue in recent if answer == cue.name or (answer in cue.options and cue.type != "menu"))
    on_screen = next(holding, None) or next((cue for cue in recent if cue.name == anchor), None)
    box = on_screen.options.get(answer, on_screen.box) if on_screen else None
    if not said:
        return Explanation(None, False, on_screen, box, path)
    best = int(fits.argmax())
    return Explanation(first + best, bool(naming[best].max() >= NAMED / 2), on_screen, box, path)


def nearest_sentences(query: Query, count: int = 3) -> tuple[int, ...]:
    """Where the video comes closest to a question that the knowledge base cannot answer."""
    relevance = _relevance(query, range(len(query.video.sentences)), farthest=2)
    return tuple(np.argsort(-relevance)[:count].tolist())


def sentence_json(video: Video, index: int) -> dict[str, Any]:
    return {"index": index} | video.sentences[index].to_json()


def _relevance(query: Query, sentences: range, farthest: int = NEAR) -> np.ndarray[Any, Any]:
    if query.video.vectors is None or query.sentence is None:
        return np.zeros(len(sentences))
    cosines = dot(query.video.vectors[sentences.start : sentences.stop], text_encoder().encode_one(query.text))
    distance = np.abs(np.arange(sentences.start, sentences.stop) - query.sentence)
    return np.asarray(cosines - 0.1 * np.minimum(distance, farthest))


def _routes(answer: str, catalog: Catalog) -> Iterator[tuple[str, list[Link]]]:
    """The concepts up to two hops from the answer, each with its path. Siblings explain nothing, so are left out."""

    def steps(name: str) -> Iterator[tuple[str, Link]]:
        yield from ((target, (name, relation, target)) for relation, target in catalog[name].links())
        for relation in RELATIONS:
            yield from ((each.name, (each.name, relation, name)) for each in catalog.incoming(name, relation))

    yield answer, []
    for near, first in steps(answer):
        yield near, [first]
        yield from ((far, [second, first]) for far, second in steps(near) if second[1] != first[1])
