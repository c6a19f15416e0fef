"""Sheets from `kg suggest`: what was offered, and what the owner's review made of it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kg.concepts import Concept
from kg.pack import Pack
from kg.sources.layers import Edit, Kind, Knowledge, Layer, read_knowledge, write_knowledge

if TYPE_CHECKING:
    from kg.graph import Graph, Transaction


def make_offer(graph: "Graph", app: str, concepts: Sequence[Concept]) -> list[str]:
    """Remember the rows of a new sheet, and give each one's id."""
    digest = hashlib.sha256(repr(concepts).encode()).hexdigest()
    # With a letter first, no spreadsheet takes an id for a number or a date.
    offer = Layer(f"s{digest[:8]}", Kind.OFFERED, tuple(concepts))

    def remember(transaction: "Transaction") -> None:
        transaction.write("app_lock", app=app)
        knowledge = read_knowledge(transaction, app)
        write_knowledge(transaction, knowledge, knowledge.with_layer(offer))

    if concepts:
        graph.transaction(remember)
    return list(_rows(offer))


def offer_behind(pack: Pack, knowledge: Knowledge) -> Layer | None:
    """The offer that a sheet is the review of. Rows of several, pasted together, are an ordinary addition."""
    ids = {suggestion.casefold().partition("_")[0] for suggestion in pack.suggestions}
    return knowledge.layers.get(ids.pop()) if len(ids) == 1 and pack.adds else None


def with_review(after: Knowledge, before: Knowledge, offer: Layer, kept: Mapping[str, str], layer_id: str) -> Knowledge:
    """Record which rows the owner renamed and which they deleted, so that no video brings those back.

    A deleted row stays just as it was, but hidden. The screen is then named and ranked as before, so no other answer
    changes.

    Args:
        after: with the reviewed sheet as the layer `layer_id`.
        kept: the name that each of the sheet's rows has now, by its id.
    """
    rows, kept = _rows(offer), {key.casefold(): name for key, name in kept.items()}
    renamed = {rows[key].name: name for key, name in kept.items() if key in rows and rows[key].name != name}
    present = {each.name.casefold() for each in after.concepts_of(layer_id)}
    earlier = {each.name: each for each in (*rows.values(), *before.concepts_of(Kind.DECLINED))}
    loaded = {each.name: each for each in before.concepts_of(layer_id)}
    missing = [each.name for key, each in rows.items() if key not in kept]
    declined = {each.name: each for each in after.concepts_of(Kind.DECLINED)}
    declined |= {name: loaded.get(name) or earlier[name] for name in missing if name in earlier}
    concepts = tuple(each for each in declined.values() if each.name.casefold() not in present)
    images = {name: before.images[name] for each in concepts for name in each.images}
    after = after.with_layer(Layer(Kind.DECLINED, Kind.DECLINED, concepts, images))
    after = after.with_layer(offer.renamed(renamed))
    edits = (Edit("merge", name, to) for name, to in renamed.items() if name.casefold() not in present)
    return replace(after, edits=(*after.edits, *edits))


def _rows(offer: Layer) -> dict[str, Concept]:
    return {f"{offer.id}_{number}": concept for number, concept in enumerate(offer.concepts, 1)}
