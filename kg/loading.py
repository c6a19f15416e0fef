"""Making the graph match a pack, in one transaction."""

import hashlib
from dataclasses import dataclass, field, fields
from typing import Any

from kg.catalog import list_apps, load_catalog
from kg.concepts import Catalog, Concept
from kg.errors import report_all
from kg.graph import Graph, Transaction
from kg.pack import Pack

STORED_FIELDS = ("type", "label", "caption", "aliases", "description", "mac", "windows")


@dataclass(frozen=True)
class Changes:
    app: str
    concepts: int
    added: list[str]
    changed: dict[str, list[str]]
    removed: list[str]
    dropped_questions: dict[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)


def load_pack(graph: Graph, pack: Pack, *, dry_run: bool = False, drop_questions: bool = False) -> Changes:
    """Apply additions, changes and removals. Videos stay; labelled questions go only with `drop_questions`."""
    if dry_run:
        return _compare(graph, pack)[0]

    def apply(transaction: Transaction) -> Changes:
        stored_title = transaction.write("app_lock", app=pack.app)[0]["title"]
        changes, old, old_sums = _compare(transaction, pack)
        if not drop_questions:
            report_all(
                "This pack drops concepts that answer labelled questions, so nothing was loaded. "
                "Put them back, or add --drop-questions to delete those questions too:",
                [f"{name!r} answers {count}" for name, count in changes.dropped_questions.items()],
            )
        if changes:
            _write(transaction, pack, changes, old, old_sums)
        if changes or pack.title not in ("", stored_title):
            transaction.write("app_revise", app=pack.app, properties={"title": pack.title or stored_title})
        return changes

    return graph.transaction(apply)


def _sums(pack: Pack) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in pack.image_files.items()}


def _compare(graph: Graph | Transaction, pack: Pack) -> tuple[Changes, Catalog, dict[str, str]]:
    new, new_sums = pack.catalog, _sums(pack)
    old = load_catalog(graph, pack.app) if pack.app in list_apps(graph) else Catalog(pack.app, [])
    old_sums = {row["name"]: row["sha256"] for row in graph.read("image_sums", app=pack.app)}

    def differences(before: Concept, after: Concept) -> list[str]:
        names = [each.name for each in fields(Concept) if getattr(before, each.name) != getattr(after, each.name)]
        redrawn = any(old_sums.get(image) != new_sums[image] for image in after.images)
        return [*names, "images"] if redrawn and "images" not in names else names

    changed = {each.name: differences(old[each.name], each) for each in new if each.name in old}
    removed = [each.name for each in old if each.name not in new]
    used = graph.read("concepts_questions", app=pack.app, names=removed) if removed else []
    changes = Changes(
        pack.app,
        len(new),
        [each.name for each in new if each.name not in old],
        {name: what for name, what in changed.items() if what},
        removed,
        {row["name"]: row["questions"] for row in used},
    )
    return changes, old, old_sums


def _write(transaction: Transaction, pack: Pack, changes: Changes, old: Catalog, old_sums: dict[str, str]) -> None:
    def write(query: str, **rows: list[Any]) -> None:
        if all(rows.values()):
            transaction.write(query, app=pack.app, **rows)

    new, sums = pack.catalog, _sums(pack)
    written = [new[name] for name in (*changes.added, *changes.changed)]
    write("concepts_delete", names=changes.removed)
    write(
        "concepts_reset",
        concepts=[
            {"name": name, "old_node_label": old[name].type.title(), "node_label": new[name].type.title()}
            for name in changes.changed
        ],
    )
    write(
        "concepts_write",
        concepts=[
            {
                "name": each.name,
                "node_label": each.type.title(),
                "properties": {name: getattr(each, name) for name in STORED_FIELDS},
            }
            for each in written
        ],
    )
    write(
        "links_write",
        links=[
            [each.name, relation.upper(), target, position]
            for each in written
            for position, (relation, target) in enumerate(each.links())
        ],
    )
    write("images_delete", names=[name for name in old_sums if name not in sums])
    write(
        "images_write",
        images=[
            {"name": name, "sha256": sums[name], "data": data}
            for name, data in pack.image_files.items()
            if old_sums.get(name) != sums[name]
        ],
    )
    write(
        "examples_write",
        examples=[[each.name, image, position] for each in written for position, image in enumerate(each.images)],
    )
