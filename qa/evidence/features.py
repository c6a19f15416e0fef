"""The evidence for each likely answer to a question."""

import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kg.concepts import TYPES
from kg.text.encoder import DIMENSIONS, text_encoder
from kg.text.phrases import Form
from kg.text.terms import Terms, terms, words
from qa.arrays import Floats, Indices, dot, largest
from qa.evidence.narration import NEAR, Narration, narration_around
from qa.evidence.screen import read_screen, shown_during
from qa.evidence.spelling import Speller
from qa.index.concepts import ConceptIndex
from qa.index.lexicon import FILLER, Channel, strength
from qa.query import Query

SHORTLIST = 128
# Each type keeps its best few, since a question may ask for a type that nothing has named.
QUOTAS = {"action": 6, "tool": 5, "dialog": 5, "panel": 6, "menu": 12, "shortcut": 6, "key": 7, "item": 3, "option": 50}
# The rows that neighbours pass on to each other.
SHARED = (
    "asked", "asked_meaning", "now", "attended", "before", "after", "earlier", "topic", "tracked", "visible",
    "was_visible", "last_seen", "will_be_visible", "previous", "overlap", "foremost", "shown_then",
)  # fmt: skip
# The rows in which a concept is compared with the best of the others that have its owner.
AMONG_SIBLINGS = ("asked", "asked_meaning", "overlap", "attended", "previous")
# Weights of the rough score that picks the shortlist. Context also counts for a concept's neighbours.
CONTEXT = {
    "asked": 0.7, "now": 0.4, "attended": 0.4, "before": 0.3, "earlier": 0.3, "tracked": 0.9, "topic": 0.8,
    "visible": 0.6, "foremost": 1.0, "was_visible": 0.5, "last_seen": 0.5, "will_be_visible": 0.5, "previous": 1.5,
}  # fmt: skip
MEANING = {"asked_meaning": 2.5, "overlap": 1.0, "attended": 0.6, "after": 0.3, "shown_then": 1.0}
GRAM_BUCKETS = 1 << 13
MAX_GRAMS = 128
TOPIC_REACH = 48  # sentences; farther ones have faded to nothing


@dataclass(frozen=True)
class EncodedQuestion:
    """A question, its sentence and the talk around it, as the classifiers of questions take them."""

    text: str
    vectors: Floats
    grams: Indices


@dataclass(frozen=True)
class CandidateFeatures:
    candidates: Indices  # positions in the catalog
    features: Floats  # [candidates, features]
    facts: Floats  # the question's embedding, then facts about the question and the moment as a whole
    rough_scores: Floats  # of every concept; they order those that miss the shortlist


class FeatureCollector:
    def __init__(self, concept_index: ConceptIndex, graph_vectors: Floats | None = None) -> None:
        """`graph_vectors` are unit DeepWalk vectors in the catalog's order, if the model was trained with them."""
        self.concept_index = concept_index
        self._graph_vectors = graph_vectors
        self._speller = Speller(concept_index.catalog, concept_index.lexicon.weight)
        self._last: tuple[object, int | None, Narration] | None = None

    def read(self, query: Query) -> EncodedQuestion:
        text, video = self._speller(query.text), query.video
        vector = text_encoder().encode_one(text)
        spoken, spoken_vector, topic = "", np.zeros_like(vector), np.zeros_like(vector)
        if query.sentence is not None and video.vectors is not None:
            spoken, spoken_vector = video.sentences[query.sentence].text, video.vectors[query.sentence]
            first = max(query.sentence - TOPIC_REACH, 0)
            nearby = video.vectors[first : query.sentence + TOPIC_REACH]
            offsets = np.arange(len(nearby), dtype=np.float32) + first - query.sentence
            around = (np.where(offsets < 0, 0.7, 0.35) ** np.abs(offsets) * (offsets != 0) / 2).astype(np.float32)
            topic = dot(around, nearby)
        asked = ["^", *self._generalised(text), "$"]
        grams = [
            *asked,
            *map(" ".join, pairwise(asked)),
            " ".join(asked[:4]),
            *(f"{asked[1]}&{each}" for each in asked),
        ]
        grams += [f"said {word}" for word in dict.fromkeys(self._generalised(spoken))]
        buckets = [1 + zlib.crc32(gram.encode(errors="replace")) % (GRAM_BUCKETS - 1) for gram in grams[:MAX_GRAMS]]
        padded = np.array(buckets + [0] * (MAX_GRAMS - len(buckets)), np.int64)
        return EncodedQuestion(text, np.concatenate([vector, spoken_vector, topic]), padded)

    def collect(self, query: Query, reading: EncodedQuestion, hint: Floats | None = None) -> CandidateFeatures:
        """`hint` raises concepts that earlier questions suggest into the shortlist."""
        concept_index, asked = self.concept_index, terms(reading.text)
        vector = reading.vectors[:DIMENSIONS]
        narration = self._narration(query)
        question = concept_index.match(asked, vector)
        screen, screen_facts = read_screen(query, words(reading.text), strength(question), concept_index)
        attended, echoed, weights, likeness = self._attend(asked, vector, narration)
        previous, like_previous = np.zeros((2, len(concept_index.concepts)), np.float32)
        if query.previous in concept_index.catalog.positions:
            previous[concept_index.catalog.positions[query.previous]] = 1
            like_previous = concept_index.meaning(
                concept_index.vectors[concept_index.catalog.positions[query.previous]]
            )
        rows = narration.rows | screen
        rows |= {"asked": strength(question), "asked_meaning": question[Channel.MEANING], "previous": previous}
        rows |= {"attended": strength(attended), "echoed": echoed, "overlap": question[Channel.OVERLAP]}
        by_sentence = dict(enumerate(weights.tolist(), (query.sentence or 0) - NEAR))
        rows |= {"like_previous": like_previous, "shown_then": shown_during(query, by_sentence, concept_index)}
        shared = np.ascontiguousarray(np.array([rows[name] for name in SHARED]).T)
        neighbours = self._from_neighbours(shared)
        best_sibling = concept_index.from_owner(neighbours[1])
        leads = {name: rows[name] - best_sibling[:, SHARED.index(name)] for name in AMONG_SIBLINGS}
        rough = self._rough_scores(rows, shared, neighbours)
        rough += (0 if hint is None else hint) - leads["previous"]
        chosen = self._shortlist(rough, self._always_considered(rows))
        own = [row.take(chosen) for row in rows.values()] + self._graph_nearness(rows, chosen)
        own += [row.take(chosen) for row in (*leads.values(), rough / 4)]
        matches = [question, attended, *(narration.near[NEAR + offset].match for offset in (-2, -1, 0, 1))]
        features = [np.array(own).T, *(match.take(chosen, axis=1).T for match in matches)]
        features += [columns.take(chosen, axis=0) for columns in (*neighbours, concept_index.traits)]
        facts = [*screen_facts, float(previous.any()), float(query.sentence is None), *likeness, *question.max(axis=1)]
        facts += [
            float(rows[name][concept_index.of_type[kind]].max(initial=0))
            for name in ("asked", "previous")
            for kind in TYPES
        ]
        facts.append(
            sum(term not in concept_index.lexicon.weight and term not in FILLER for term in asked) / (len(asked) + 1)
        )
        return CandidateFeatures(chosen, np.hstack(features), np.append(vector, np.array(facts, np.float32)), rough)

    def _narration(self, query: Query) -> Narration:
        last = self._last
        if last is None or last[0] is not query.video or last[1] != query.sentence:
            last = self._last = (
                query.video,
                query.sentence,
                narration_around(query.video, query.sentence, self.concept_index),
            )
        return last[2]

    def _generalised(self, text: str) -> list[str]:
        """The terms of a text, with each full name replaced by its type: "where is <tool>"."""
        found, index = terms(text), self.concept_index.lexicon.index
        result = list(found)
        for start, end in index.longest_spans(found):
            in_full = [concept for concept, form in index.concepts[found[start:end]] if form == Form.FULL]
            if in_full and end - start > 1:
                result[start:end] = [f"<{self.concept_index.concepts[in_full[0]].type}>", *[""] * (end - start - 1)]
        return [term for term in result if term]

    def _attend(self, asked: Terms, vector: Floats, narration: Narration) -> tuple[Floats, Floats, Floats, list[float]]:
        """Match the nearby sentence that the question is about, and the few words round the question's own."""
        lexicon = self.concept_index.lexicon
        content = {term: lexicon.weight.get(term, 0.6) for term in asked if term not in FILLER}
        total = sum(content.values()) + 0.3
        shared = np.array([sum(content[t] for t in content if t in each.text) / total for each in narration.near])
        cosines = np.array([each.vector @ vector for each in narration.near])
        weights = np.exp(6 * cosines + 3 * shared - 0.9 * np.abs(np.arange(-NEAR, NEAR + 1)))
        weights = (weights / weights.sum()).astype(np.float32)
        attended = np.zeros_like(narration.near[0].match)
        for weight, sentence in zip(weights, narration.near, strict=True):
            if weight > 0.02:
                attended += weight * sentence.match
        text = narration.near[int(weights.argmax())].text
        echoes = [(at, content[term]) for at, term in enumerate(text) if term in content]
        echoed = np.zeros(lexicon.size, np.float32)
        for start, end in lexicon.index.longest_spans(text):
            pull = sum(weight * 0.85 ** max(start - at, at - end + 1) for at, weight in echoes if not start <= at < end)
            concepts, _ = lexicon.concepts_named(text[start:end])
            echoed[concepts] = np.maximum(echoed[concepts], pull / total)
        return (
            attended,
            echoed,
            weights,
            [cosines[NEAR], cosines.max(), shared[NEAR], shared.max(), float(weights[NEAR])],
        )

    def _graph_nearness(self, rows: dict[str, Floats], chosen: Indices) -> list[Floats]:
        """The cosine, in the graph embedding, to what is asked about, what is said and what is in use."""
        anchors = np.array([rows["asked"], rows["attended"] + rows["before"] / 2, rows["tracked"] + rows["visible"]])
        if self._graph_vectors is None:
            return [np.zeros(len(chosen), np.float32)] * len(anchors)
        candidates, nearness = self._graph_vectors.take(chosen, axis=0), []
        for anchor in anchors:
            telling = np.flatnonzero(anchor > 0.05)  # the fourth power leaves nothing of the rest
            weights = np.square(anchor[telling] ** 2) * self.concept_index.distinctness[telling]
            centre = dot(weights, self._graph_vectors.take(telling, axis=0))
            nearness.append(dot(candidates, centre / (np.linalg.norm(centre) + 0.05)))
        return nearness

    def _from_neighbours(self, shared: Floats) -> list[Floats]:
        """[concepts, SHARED] from each kind of neighbour, one or two hops away."""
        concept_index = self.concept_index
        opener, opened = concept_index.from_opener(shared), concept_index.from_opened(shared)
        relatives = np.maximum(concept_index.from_general(shared), concept_index.from_special(shared))
        return [
            concept_index.from_owner(shared),
            concept_index.from_parts(shared),
            np.maximum(opener, opened),
            np.maximum(concept_index.from_triggered(shared), concept_index.from_keys(shared)),
            # The keys of the menu item that opens a dialog, and the options of the dialog that a menu item opens.
            np.maximum(
                concept_index.from_triggered(opened), concept_index.from_owner(np.maximum(opener, 0.8 * relatives))
            ),
            np.maximum(relatives, concept_index.from_parts(opened)),
        ]

    def _rough_scores(self, rows: dict[str, Floats], shared: Floats, neighbours: list[Floats]) -> Floats:
        context, meaning = (np.array([each.get(name, 0) for name in SHARED], np.float32) for each in (CONTEXT, MEANING))
        owner, parts, opening, keys, second, _ = (each @ context for each in neighbours)
        linked = np.maximum.reduce([0.7 * owner, 0.3 * parts, 0.6 * opening, 0.6 * keys, 0.5 * second])
        placed = 3 * rows["pointed"] + rows["placed"] + rows["counted"] + rows["beside"] + rows["seen"] / 2
        rough: Floats = shared @ (context + meaning) + linked + placed
        return rough

    def _always_considered(self, rows: dict[str, Floats]) -> Floats:
        """Above 0 for what is or was just on screen, and the openers and keys of the last answer or front window."""
        concept_index, anchors = self.concept_index, rows["previous"] + rows["foremost"]
        linked = anchors + concept_index.from_opened(anchors) + concept_index.from_opener(anchors)
        keys = concept_index.from_triggered(linked) + concept_index.from_keys(anchors)
        return np.asarray(rows["visible"] + (rows["last_seen"] == 1) + linked + keys, np.float32)

    def _shortlist(self, rough: Floats, always: Floats) -> Indices:
        lifted = rough + 200 * np.sign(always)
        for name in TYPES:
            members = self.concept_index.of_type[name]
            lifted[members[largest(rough[members], QUOTAS[name])]] += 100
        return np.sort(largest(lifted, SHORTLIST))
