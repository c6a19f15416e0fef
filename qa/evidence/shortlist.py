"""Picking the few concepts that the scorer looks at, by a rough score with fixed weights."""

from collections.abc import Sequence

import numpy as np

from kg.concepts import TYPES
from qa.arrays import Floats, Indices, largest
from qa.index.concepts import ConceptIndex

SHORTLIST = 128  # concepts
# Each type keeps its best few, since a question may ask for a type that nothing has named.
QUOTAS = {"action": 6, "tool": 5, "dialog": 5, "panel": 6, "menu": 12, "shortcut": 6, "key": 7, "item": 3, "option": 50}
# Far above any rough score, so that what is always considered comes first, and each type's quota next.
ALWAYS_LIFT, QUOTA_LIFT = 200, 100
# The weight of each row in the rough score. Context also counts for a concept's neighbours.
CONTEXT_WEIGHTS = {
    "asked": 0.7, "now": 0.4, "attended": 0.4, "before": 0.3, "earlier": 0.3, "tracked": 0.9, "topic": 0.8,
    "visible": 0.6, "foremost": 1.0, "was_visible": 0.5, "last_seen": 0.5, "will_be_visible": 0.5, "previous": 1.5,
}  # fmt: skip
MEANING_WEIGHTS = {"asked_meaning": 2.5, "overlap": 1.0, "attended": 0.6, "after": 0.3, "shown_then": 1.0}
PLACE_WEIGHTS = {"pointed": 3, "placed": 1, "counted": 1, "beside": 1, "seen": 0.5}
# The share of a neighbour's context that a concept gets. Only its best neighbour counts.
NEIGHBOUR_WEIGHTS = {"via_owner": 0.7, "via_parts": 0.3, "via_opening": 0.6, "via_keys": 0.6, "via_two_hops": 0.5}


def rough_scores(
    rows: dict[str, Floats], shared: Floats, neighbours: dict[str, Floats], columns: Sequence[str]
) -> Floats:
    """A score for every concept. `shared` and each of `neighbours` are [concepts, columns]."""
    context, meaning = (
        np.array([weights.get(name, 0) for name in columns], np.float32)
        for weights in (CONTEXT_WEIGHTS, MEANING_WEIGHTS)
    )
    linked = np.maximum.reduce([weight * (neighbours[name] @ context) for name, weight in NEIGHBOUR_WEIGHTS.items()])
    placed = sum(weight * rows[name] for name, weight in PLACE_WEIGHTS.items())
    rough: Floats = shared @ (context + meaning) + linked + placed
    return rough


def shortlist(rough: Floats, rows: dict[str, Floats], concept_index: ConceptIndex) -> Indices:
    """The candidates' positions in the catalog, in rising order."""
    lifted = rough + ALWAYS_LIFT * np.sign(_always_considered(rows, concept_index))
    for name in TYPES:
        members = concept_index.of_type[name]
        lifted[members[largest(rough[members], QUOTAS[name])]] += QUOTA_LIFT
    return np.sort(largest(lifted, SHORTLIST))


def _always_considered(rows: dict[str, Floats], concept_index: ConceptIndex) -> Floats:
    """Above 0 for what is or was just on screen, and the openers and keys of the last answer or front window."""
    anchors = rows["previous"] + rows["foremost"]
    linked = anchors + concept_index.from_opened(anchors) + concept_index.from_opener(anchors)
    keys = concept_index.from_triggered(linked) + concept_index.from_keys(anchors)
    return np.asarray(rows["visible"] + (rows["last_seen"] == 1) + linked + keys, np.float32)
