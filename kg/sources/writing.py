"""Making the graph's concepts match an app's merged sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from kg.catalog import list_apps, load_catalog
from kg.concepts import Catalog, Concept
from kg.sources.layers import Knowledge, write_knowledge
from kg.sources.merging import merge

if TYPE_CHECKING:
    from kg.graph import Graph, Transaction

STORED_FIELDS = ("type", "label", "caption", "aliases", "description", "mac", "windows", "sources", "seen_as")
UNREPORTED = ("hidden", "learned", "seen_as")


@dataclass(frozen=True)
class Changes:
    """As the owner sees them: a concept that becomes hidden counts as removed."""

    app: str
    concepts: int
    added: list[str]
    changed: dict[str, list[str]]
    removed: list[str]
    dropped_questions: dict[str, int] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed or self.renamed)


class Update:
    """The way from one state of an app's sources to the next."""

    def __init__(
        self, graph: "Graph | Transaction", before: Knowledge, after: Knowledge, moves: Mapping[str, str] | None = None
    ) -> None:
        """`moves` gives, for concepts that go, the one that takes over their questions."""
        self._before, self._after, app = before, after, after.app
        self.old = load_catalog(graph, app, hidden=True) if app in list_apps(graph) else Catalog(app, [])
        self.new = merge(after)
        spelling = {each.name.casefold(): each.name for each in self.new}
        self._gone = [each.name for each in self.old if each.name not in self.new]
        heirs = {name: spelling.get((moves or {}).get(name, name).casefold()) for name in self._gone}
        self._moves = {name: heir for name, heir in heirs.items() if heir}
        self._redrawn = {name for name, checksum in after.images.items() if before.images.get(name) != checksum}
        differences = {each.name: self._differences(each) for each in self.new if each.name in self.old}
        self.differences = {name: found for name, found in differences.items() if found}
        self.fresh = [each.name for each in self.new if each.name not in self.old]
        lost = [name for name in self._gone if name not in self._moves]
        answering = graph.read("concepts_questions", app=app, names=lost) if lost else []
        self.dropped_questions: dict[str, int] = {row["name"]: row["questions"] for row in answering}

    def __bool__(self) -> bool:
        return bool(self._gone or self.fresh or self.differences)

    def changes(self) -> Changes:
        old, new, heirs = self.old.visible, self.new.visible, set(self._moves.values())
        shown = {name: [each for each in found if each not in UNREPORTED] for name, found in self.differences.items()}
        return Changes(
            new.app,
            len(new),
            [each.name for each in new if each.name not in old and each.name not in heirs],
            {name: found for name, found in shown.items() if found and name in old and name in new},
            [each.name for each in old if each.name not in new and each.name not in self._moves],
            self.dropped_questions,
            self._moves,
        )

    def write(self, transaction: "Transaction", image_files: Mapping[str, bytes] | None = None) -> None:
        """The transaction holds the app's lock. `image_files` has the images that are new."""

        def write(query: str, **rows: list[Any]) -> None:
            if all(rows.values()):
                transaction.write(query, app=self.new.app, **rows)

        def typed(concept: Concept) -> dict[str, Any]:
            return {"name": concept.name, "node_label": concept.type.title(), "hidden": concept.hidden}

        written = [self.new[name] for name in (*self.fresh, *self.differences)]
        write_knowledge(transaction, self._before, self._after)
        write(
            "concepts_reset",
            concepts=[typed(self.new[n]) | {"old_node_label": self.old[n].type.title()} for n in self.differences],
        )
        write(
            "concepts_write",
            concepts=[
                typed(each) | {"properties": {key: getattr(each, key) for key in STORED_FIELDS}} for each in written
            ],
        )
        write("concepts_move_questions", moves=list(self._moves.items()))
        write("concepts_delete", names=self._gone)
        write(
            "links_write",
            links=[
                [each.name, relation.upper(), target, position, each.source_of(relation)]
                for each in written
                for position, (relation, target) in enumerate(each.links())
            ],
        )
        sums = self._after.images
        write("images_delete", names=[name for name in self._before.images if name not in sums])
        write(
            "images_write",
            images=[{"name": n, "sha256": sums[n], "data": (image_files or {})[n]} for n in self._redrawn],
        )
        write(
            "examples_write",
            examples=[[each.name, image, position] for each in written for position, image in enumerate(each.images)],
        )

    def _differences(self, after: Concept) -> list[str]:
        before = self.old[after.name]
        names = (
            []
            if before == after
            else [f.name for f in fields(Concept) if getattr(before, f.name) != getattr(after, f.name)]
        )
        return [*names, "images"] if "images" not in names and not self._redrawn.isdisjoint(after.images) else names
