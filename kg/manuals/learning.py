"""An app's concepts as all of its manuals give them: the source `manual`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from kg.errors import report_all
from kg.graph import Graph, Transaction
from kg.manuals.assembly.concepts import assemble
from kg.manuals.findings import PageFindings, SeenPicture
from kg.manuals.store import Manual, State, list_manuals
from kg.sources.alignment import aligned_names
from kg.sources.layers import Edit, Kind, Knowledge, Layer, read_knowledge
from kg.sources.merging import edited_names
from kg.sources.writing import Changes, Update


class StoredFindings:
    def __init__(self, graph: Graph | Transaction, manual: Manual) -> None:
        rows = graph.read("manual_findings", manual=manual.id)
        self._pages = {row["name"]: row["findings"] for row in rows if not row["picture"]}
        self.pictures = {row["name"]: SeenPicture.unpacked(row["findings"]) for row in rows if row["picture"]}

    def pages(self) -> Iterator[tuple[str, PageFindings]]:
        return ((name, PageFindings.unpacked(data)) for name, data in self._pages.items())


def learn_manuals(transaction: Transaction, app: str, *, drop_questions: bool | None = None) -> Changes:
    """Make the source `manual` match the stored findings.

    Args:
        drop_questions: what to do about a concept that goes and answers labelled questions. True deletes them,
            False refuses, and None keeps the concept.
    """
    transaction.write("app_lock", app=app)
    manuals = [each for each in list_manuals(transaction, app) if each.state != State.REMOVING]
    found = {each.id: StoredFindings(transaction, each) for each in manuals}
    before = read_knowledge(transaction, app)
    layer = assemble(
        (findings, partial(_picture, stored, name)) for stored in found.values() for name, findings in stored.pages()
    )
    layer = _with_edited_names_kept(layer, before)
    update = _update(transaction, before, layer if manuals else None)
    if update.dropped_questions and drop_questions is None:
        update = _update(transaction, before, _with_answers_kept(layer, before, update))
    elif not drop_questions:
        report_all(
            "This would drop concepts that answer labelled questions, so nothing was removed. "
            "Add --drop-questions to delete those questions too:",
            [f"{name!r} answers {count}" for name, count in update.dropped_questions.items()],
        )
    files = {
        f"{manual}/{name}": seen.image
        for manual, stored in found.items()
        for name, seen in stored.pictures.items()
        if seen.image in update.new_images
    }
    images = {files[row["id"]]: bytes(row["data"]) for row in transaction.read("manual_pictures", ids=list(files))}
    update.write(transaction, images, passages_changed=True)
    if update:
        transaction.write("app_revise", app=app, properties={}, by_owner=True)
    return update.changes()


def _picture(stored: StoredFindings, page: str, source: str) -> SeenPicture | None:
    return stored.pictures.get(picture_name(page, source))


def picture_name(page: str, source: str) -> str:
    """What a picture's record is called. Pages in one folder share it."""
    return page + source if source.startswith("#") else f"{page.rpartition('/')[0]}/?{source}"


def _update(transaction: Transaction, before: Knowledge, layer: Layer | None) -> Update:
    after = before.with_layer(layer) if layer else before.without([Kind.MANUAL, Kind.QUOTED])
    old, new = before.concepts_of(Kind.MANUAL), after.concepts_of(Kind.MANUAL)
    edited = edited_names([*old, *new], before.edits)
    moves = {edited.get(name, name): edited.get(to, to) for name, to in aligned_names(old, new).items()}
    return Update(transaction, before, after, moves)


def _with_edited_names_kept(layer: Layer, before: Knowledge) -> Layer:
    """A better spelling must not cut the owner's edit off from its concept."""
    referred = {edit.name for edit in before.edits}
    earlier = aligned_names(layer.concepts, before.concepts_of(Kind.MANUAL)) if referred else {}
    back = [Edit("rename", name, old) for name, old in earlier.items() if old in referred]
    return layer.renamed(edited_names(layer.concepts, back))


def _with_answers_kept(layer: Layer, before: Knowledge, update: Update) -> Layer:
    """The manual no longer states these, but they answer the user's questions."""
    old = {each.name: each for each in before.concepts_of(Kind.MANUAL)}
    edited, stated = edited_names(list(old.values()), before.edits), {each.name for each in layer.concepts}
    wanted = [name for name in old if edited.get(name, name) in update.dropped_questions]
    for name in wanted:
        wanted += [owner for owner in old[name].belongs_to if owner not in wanted]
    kept = (replace(each, images=()) for name, each in old.items() if name in wanted and name not in stated)
    return replace(layer, concepts=(*layer.concepts, *kept))
