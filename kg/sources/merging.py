"""One catalog from an app's layers and the owner's edits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from kg.concepts import HIERARCHIES, RELATIONS, SOURCES, Catalog, Concept, own_part
from kg.sources.alignment import aligned_names, own_caption
from kg.sources.layers import Edit, Kind, Knowledge

TEXTS = ("type", "label", "description", "mac", "windows", "place")
LISTS = ("aliases", "images", "seen_as")

Statement = tuple[Kind, Concept]


class Merged(NamedTuple):
    catalog: Catalog
    passages: dict[str, tuple[str, ...]]  # the ids of those that explain each concept, best first
    aligned: dict[str, str]  # the names that a sheet gives to the manual's concepts


def merge(knowledge: Knowledge) -> Catalog:
    """Names that differ only in case are one concept. Where sources disagree, the higher one wins."""
    return merge_fully(knowledge).catalog


def merge_fully(knowledge: Knowledge) -> Merged:
    statements: dict[str, list[Statement]] = defaultdict(list)
    explained: dict[str, dict[str, None]] = defaultdict(dict)
    aligned: dict[str, str] = {}
    for layer in knowledge.of_kind(Kind.PACK, Kind.ADDED, Kind.DECLINED, Kind.MANUAL, Kind.VIDEO, Kind.QUOTED):
        edits = () if layer.kind == Kind.QUOTED else knowledge.edits  # it is made from the edited names
        names = edited_names(layer.concepts, edits, learned=layer.kind == Kind.VIDEO)
        edited = [_edited(concept, names) for concept in layer.concepts]
        if layer.kind == Kind.MANUAL:
            aligned = aligned_names(edited, (each for stated in statements.values() for _, each in stated))
        edited = [each.renamed(aligned) for each in edited] if aligned else edited
        # What kept its name comes first, as it is what the others were merged into.
        for concept, now in sorted(zip(layer.concepts, edited, strict=True), key=lambda pair: pair[0].name in names):
            key = now.name.casefold()
            if layer.kind != Kind.QUOTED or key in statements:
                statements[key].append((layer.kind, now))
                if concept.name in layer.passages:
                    explained[key] |= dict.fromkeys(layer.passages[concept.name])
    spelling = {key: stated[0][1].name for key, stated in statements.items()}
    concepts = {spelling[key]: _combined(stated, spelling) for key, stated in statements.items()}
    for relation in HIERARCHIES:
        _break_circles(concepts, relation)
    hidden = (aligned.get(each.name, each.name) for each in knowledge.edits if each.action == "hide")
    _hide(concepts, [spelling.get(name.casefold(), "") for name in hidden])
    passages = {spelling[key]: tuple(ids) for key, ids in explained.items()}
    return Merged(Catalog(knowledge.app, concepts.values()), passages, aligned)


def edited_names(concepts: Sequence[Concept], edits: Iterable[Edit], learned: bool = False) -> dict[str, str]:
    """What the edits call the names that these concepts have or link to, where that differs.

    A part whose name begins with its owner's is renamed with the owner. `learned`: videos gave the concepts.
    """
    edits = [edit for edit in edits if edit.action != "hide"]
    if not edits:
        return {}
    parts = defaultdict(list)
    originals: dict[str, list[str]] = defaultdict(list)  # by present name
    for concept in concepts:
        for owner in concept.belongs_to:
            parts[owner].append(concept.name)
    for name in dict.fromkeys(name for each in concepts for name in (each.name, *(to for _, to in each.links()))):
        originals[name.casefold()].append(name)
    names: dict[str, str] = {}

    def move(original: str, to: str) -> None:
        before = names.get(original, original)
        originals[before.casefold()].remove(original)
        originals[to.casefold()].append(original)
        names[original] = to
        for part in parts[original]:
            if own_part(present := names.get(part, part), before):
                move(part, to + present.removeprefix(before))

    for action, name, to in edits:
        # A sheet that has the new name was written after the renaming, and means something else by the old one.
        if learned or action == "merge" or name.casefold() == to.casefold() or not originals[to.casefold()]:
            for original in list(originals[name.casefold()]):
                move(original, to)
    return {original: name for original, name in names.items() if name != original}


def _edited(concept: Concept, names: dict[str, str]) -> Concept:
    edited = concept.renamed(names)
    if edited.name == concept.name:
        return edited
    return replace(edited, label="", seen_as=(*concept.seen_as, own_caption(concept)))


def _combined(stated: list[Statement], spelling: dict[str, str]) -> Concept:
    """`stated` is in order of rank."""
    naming = (kind.source for kind, _ in stated if kind not in (Kind.DECLINED, Kind.QUOTED))
    sources = tuple(dict.fromkeys(naming)) or ("video",)
    if stated[0][0] != Kind.DECLINED:
        stated = [each for each in stated if each[0] != Kind.DECLINED]
    (first_kind, first), own = stated[0], [concept for kind, concept in stated if kind in (Kind.PACK, Kind.ADDED)]
    values: dict[str, Any] = {"sources": sources, "hidden": first_kind == Kind.DECLINED}
    if len(stated) > 1:
        # An added sheet mends the pack's texts, and the latest one counts.
        added = [concept for kind, concept in reversed(stated) if kind == Kind.ADDED]
        ranked = [*added, *(concept for _, concept in stated)]
        values |= {key: next(filter(None, (getattr(each, key) for each in ranked)), "") for key in TEXTS}
        values |= {key: tuple(dict.fromkeys(v for _, each in stated for v in getattr(each, key))) for key in LISTS}
        values |= {"label": next((each.label for each in reversed(own) if each.label), "")} if own else {}
    sourced: dict[str, list[str]] = defaultdict(list)  # the relations that each source gave
    for relation in RELATIONS:
        targets: dict[str, str] = {}  # with the source of each
        for kind, concept in stated:
            # A lower source only fills a gap.
            if kind.source == next(iter(targets.values()), kind.source):
                found = (spelling.get(name.casefold()) for name in getattr(concept, relation))
                targets |= {name: kind.source for name in found if name and name != first.name}
        values[relation] = tuple(targets)
        sourced[next(iter(targets.values()), "")].append(relation)
    return replace(first, **values, learned=tuple(sourced["video"]), documented=tuple(sourced["manual"]))


def _break_circles(concepts: dict[str, Concept], relation: str) -> None:
    """Each source is free of circles, but two may disagree on which way a link goes. The lower one gives way."""
    while True:
        try:
            TopologicalSorter({name: getattr(each, relation) for name, each in concepts.items()}).prepare()
            return
        except CycleError as error:
            weakest = max(
                map(concepts.__getitem__, error.args[1]), key=lambda each: SOURCES.index(each.source_of(relation))
            )
            kept: Any = tuple(name for name in getattr(weakest, relation) if name not in error.args[1])
            concepts[weakest.name] = replace(weakest, **{relation: kept})


def _hide(concepts: dict[str, Concept], names: Iterable[str]) -> None:
    """What belongs only to hidden concepts is hidden too."""
    hidden = {*filter(None, names), *(name for name, each in concepts.items() if each.hidden)}
    owners = {name: each.belongs_to for name, each in concepts.items()}
    for name in TopologicalSorter(owners).static_order() if hidden else ():
        if name in hidden or (owners[name] and hidden.issuperset(owners[name])):
            hidden.add(name)
            concepts[name] = replace(concepts[name], hidden=True)
