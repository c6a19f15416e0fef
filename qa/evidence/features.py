"""Collecting the evidence for each likely answer to a question. A "row" has one value for each concept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kg.concepts import TYPES
from kg.text.encoder import DIMENSIONS
from kg.text.terms import Terms, terms, words
from qa.arrays import Floats, Indices, dot
from qa.evidence.attention import Attention, attend
from qa.evidence.encoding import EncodedQuestion, QuestionEncoder
from qa.evidence.narration import NEAR, Narration, narration_around
from qa.evidence.screen import read_screen, shown_during
from qa.evidence.shortlist import rough_scores, shortlist
from qa.index.concepts import ConceptIndex
from qa.index.lexicon import FILLER, Channel, strength
from qa.query import Query

# The rows that neighbours pass on to each other.
SHARED = (
    "asked", "asked_meaning", "now", "attended", "before", "after", "earlier", "topic", "tracked", "visible",
    "was_visible", "last_seen", "will_be_visible", "previous", "overlap", "foremost", "shown_then",
)  # fmt: skip
# The rows in which a concept is compared with the best of the others that have its owner.
AMONG_SIBLINGS = ("asked", "asked_meaning", "overlap", "attended", "previous")
# The sentences whose every Channel is a feature, by their distance from the current one.
MATCHED_SENTENCES = {"two_before_match": -2, "one_before_match": -1, "now_match": 0, "next_match": 1}
ROUGH_SCORE_DIVISOR = 4  # brings it to the range of the other features
RELATIVE_SHARE = 0.8  # what an option gets of the evidence for its owner's is_a relatives
EARLIER_SPEECH_SHARE = 0.5  # in "what is said", earlier sentences count this much beside the attended one
MIN_ANCHOR = 0.05  # a weaker concept would add nothing to a centre, as its weight is its strength to the fourth power
CENTRE_SMOOTHING = 0.05  # added to a centre's length, so that weak evidence gives small cosines


@dataclass(frozen=True)
class CandidateFeatures:
    """Features and facts are by group, as listed in groups.py. `Layout.arrange` puts them in a model's order."""

    candidates: Indices  # positions in the catalog
    features: dict[str, Floats]  # [candidates] or [candidates, width]
    facts: dict[str, ArrayLike]  # a number or [width]
    rough_scores: Floats  # of every concept; they order those that miss the shortlist


class FeatureCollector:
    def __init__(self, concept_index: ConceptIndex, graph_vectors: Floats | None = None) -> None:
        """`graph_vectors` are unit DeepWalk vectors in the catalog's order, if the model was trained with them."""
        self.concept_index = concept_index
        self.encode = QuestionEncoder(concept_index)
        self._graph_vectors = graph_vectors
        self._last: tuple[object, int | None, Narration] | None = None

    def collect(self, query: Query, question: EncodedQuestion, hint: Floats | None = None) -> CandidateFeatures:
        """`hint` is added to the rough scores, to shortlist concepts that answered similar questions in training."""
        index, asked, vector = self.concept_index, terms(question.text), question.vectors[:DIMENSIONS]
        narration, match = self._narration(query), index.match(asked, vector)
        screen_rows, screen_facts = read_screen(query, words(question.text), strength(match), index)
        attention = attend(asked, vector, narration, index.lexicon)
        rows = narration.rows | screen_rows | self._question_rows(query, match, attention)

        shared = np.ascontiguousarray(np.array([rows[name] for name in SHARED]).T)
        neighbours = self._from_neighbours(shared)
        best_sibling = index.from_owner(neighbours["via_parts"])
        leads = {name: rows[name] - best_sibling[:, SHARED.index(name)] for name in AMONG_SIBLINGS}
        rough = rough_scores(rows, shared, neighbours, SHARED)
        rough += (0 if hint is None else hint) - leads["previous"]
        chosen = shortlist(rough, rows, index)

        matches = {name: narration.near[NEAR + offset].match for name, offset in MATCHED_SENTENCES.items()}
        matches |= {"question_match": match, "attended_match": attention.match}
        features = {name: values.take(chosen, axis=0) for name, values in (rows | neighbours | index.traits).items()}
        features |= {name: values.take(chosen, axis=1).T for name, values in matches.items()}
        features |= self._graph_nearness(rows, chosen)
        features["lead_over_siblings"] = np.array([lead.take(chosen) for lead in leads.values()]).T
        features["rough_score"] = rough.take(chosen) / np.float32(ROUGH_SCORE_DIVISOR)
        facts = {**screen_facts, **attention.facts, **self._question_facts(query, asked, match, rows)}
        return CandidateFeatures(chosen, features, {**facts, "question_embedding": vector}, rough)

    def _narration(self, query: Query) -> Narration:
        """Kept for the next question, which is often at the same sentence."""
        video, sentence, last = query.video, query.sentence, self._last
        if last is None or last[0] is not video or last[1] != sentence:
            last = self._last = (video, sentence, narration_around(video, sentence, self.concept_index))
        return last[2]

    def _question_rows(self, query: Query, match: Floats, attention: Attention) -> dict[str, Floats]:
        index = self.concept_index
        previous, like_previous = np.zeros((2, len(index.concepts)), np.float32)
        if query.previous in index.catalog.positions:
            position = index.catalog.positions[query.previous]
            previous[position] = 1
            like_previous = index.meaning(index.vectors[position])
        by_sentence = dict(enumerate(attention.weights.tolist(), (query.sentence or 0) - NEAR))
        return {
            "asked": strength(match),
            "asked_meaning": match[Channel.MEANING],
            "overlap": match[Channel.OVERLAP],
            "attended": strength(attention.match),
            "echoed": attention.echoed,
            "shown_then": shown_during(query, by_sentence, index),
            "previous": previous,
            "like_previous": like_previous,
        }

    def _question_facts(
        self, query: Query, asked: Terms, match: Floats, rows: dict[str, Floats]
    ) -> dict[str, ArrayLike]:
        index = self.concept_index

        def best_by_type(row: Floats) -> list[float]:
            return [float(row[index.of_type[name]].max(initial=0)) for name in TYPES]

        unknown = sum(term not in index.lexicon.weight and term not in FILLER for term in asked)
        return {
            "has_previous": rows["previous"].any(),
            "no_sentence": query.sentence is None,
            "best_question_match": match.max(axis=1),
            "best_asked_by_type": best_by_type(rows["asked"]),
            "previous_type": best_by_type(rows["previous"]),
            "unknown_terms": unknown / (len(asked) + 1),
        }

    def _graph_nearness(self, rows: dict[str, Floats], chosen: Indices) -> dict[str, Floats]:
        """Each candidate's cosine, in the graph embedding, to the centre of what is asked, said and in use."""
        anchors = {
            "graph_near_asked": rows["asked"],
            "graph_near_said": rows["attended"] + EARLIER_SPEECH_SHARE * rows["before"],
            "graph_near_in_use": rows["tracked"] + rows["visible"],
        }
        if self._graph_vectors is None:
            return dict.fromkeys(anchors, np.zeros(len(chosen), np.float32))
        candidates, nearness = self._graph_vectors.take(chosen, axis=0), {}
        for name, anchor in anchors.items():
            strong = np.flatnonzero(anchor > MIN_ANCHOR)
            weights = np.square(anchor[strong] ** 2) * self.concept_index.distinctness[strong]
            centre = dot(weights, self._graph_vectors.take(strong, axis=0))
            nearness[name] = dot(candidates, centre / (np.linalg.norm(centre) + CENTRE_SMOOTHING))
        return nearness

    def _from_neighbours(self, shared: Floats) -> dict[str, Floats]:
        """[concepts, SHARED] from each kind of neighbour, one or two hops away."""
        index = self.concept_index
        opener, opened = index.from_opener(shared), index.from_opened(shared)
        relatives = np.maximum(index.from_general(shared), index.from_special(shared))
        return {
            "via_owner": index.from_owner(shared),
            "via_parts": index.from_parts(shared),
            "via_opening": np.maximum(opener, opened),
            "via_keys": np.maximum(index.from_triggered(shared), index.from_keys(shared)),
            # The keys of the menu item that opens a dialog, and the options of the dialog that a menu item opens.
            "via_two_hops": np.maximum(
                index.from_triggered(opened), index.from_owner(np.maximum(opener, RELATIVE_SHARE * relatives))
            ),
            "via_relatives": np.maximum(relatives, index.from_parts(opened)),
        }
