"""The owner's edits. They apply on top of every source, so they survive every later load and add."""

from collections.abc import Callable
from dataclasses import replace

from kg.catalog import choose_app, load_catalog
from kg.concepts import Catalog
from kg.errors import BadInputError
from kg.graph import Graph, Transaction
from kg.pack.rules import MAX_NAME_LENGTH
from kg.sources.layers import Edit, Kind, Knowledge, read_knowledge
from kg.sources.merging import edited_names
from kg.sources.writing import Changes, Update


def rename_concept(graph: Graph, app: str, name: str, new_name: str) -> Changes:
    """Its questions follow it, and so do the parts that are named after it."""
    new_name = " ".join(new_name.split())
    if not new_name or len(new_name) > MAX_NAME_LENGTH or not new_name.isprintable():
        raise BadInputError(f"{new_name[:40]!r} cannot be a name. Use up to {MAX_NAME_LENGTH} printable characters.")

    def edit(knowledge: Knowledge, catalog: Catalog) -> Knowledge:
        old = catalog.find(name).name
        if any(each.name.casefold() == new_name.casefold() and each.name != old for each in catalog):
            raise BadInputError(f"{catalog.app} already has {new_name!r}. To make the two one, use 'kg merge'.")
        return _with_move(knowledge, catalog, Edit("rename", old, new_name))

    return _apply(graph, app, edit)


def merge_concepts(graph: Graph, app: str, name: str, into: str) -> Changes:
    """`into` takes over the other's aliases, links, parts, appearances and questions."""

    def edit(knowledge: Knowledge, catalog: Catalog) -> Knowledge:
        old, new = catalog.find(name).name, catalog.find(into).name
        if old == new:
            raise BadInputError(f"{name!r} and {into!r} are the same concept already.")
        return _with_move(knowledge, catalog, Edit("merge", old, new))

    return _apply(graph, app, edit)


def hide_concept(graph: Graph, app: str, name: str, hidden: bool = True) -> Changes:
    """A hidden concept and its parts are never an answer, and are listed nowhere. Nothing is deleted."""

    def edit(knowledge: Knowledge, catalog: Catalog) -> Knowledge:
        hiding = Edit("hide", catalog.find(name).name)
        edits = tuple(each for each in knowledge.edits if each != hiding)
        if hidden:
            return replace(knowledge, edits=(*edits, hiding))
        for layer in knowledge.of_kind(Kind.DECLINED):
            names = edited_names(layer.concepts, edits)
            kept = tuple(each for each in layer.concepts if names.get(each.name, each.name) != hiding.name)
            knowledge = knowledge.with_layer(replace(layer, concepts=kept))
        return replace(knowledge, edits=edits)

    return _apply(graph, app, edit)


def _with_move(knowledge: Knowledge, catalog: Catalog, move: Edit) -> Knowledge:
    """What was hidden stays so under its new name, unless it joins a concept that is not."""
    names = {old: new for old, new in edited_names(list(catalog), [move]).items() if new not in catalog}
    edits = (
        each._replace(name=names.get(each.name, each.name)) if each.action == "hide" else each
        for each in knowledge.edits
    )
    return replace(knowledge, edits=(*edits, move))


def _apply(graph: Graph, app: str, edit: Callable[[Knowledge, Catalog], Knowledge]) -> Changes:
    app = choose_app(graph, app)

    def work(transaction: Transaction) -> Changes:
        transaction.write("app_lock", app=app)
        before, catalog = read_knowledge(transaction, app), load_catalog(transaction, app, hidden=True)
        after = edit(before, catalog)
        update = Update(transaction, before, after, edited_names(list(catalog), after.edits[len(before.edits) :]))
        if update.dropped_questions:
            raise BadInputError(f"This would lose the questions that {', '.join(update.dropped_questions)} answers.")
        update.write(transaction)
        transaction.write("app_revise", app=app, properties={}, by_owner=True)
        return update.changes()

    return graph.transaction(work)
