"""Making the graph's concepts match an app's merged sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from kg.catalog import list_apps, load_catalog
from kg.concepts import Catalog, Concept
from kg.sources.layers import Kind, Knowledge, write_knowledge
from kg.sources.merging import merge_fully

if TYPE_CHECKING:
    from kg.graph import Graph, Transaction

STORED_FIELDS = ("type", "label", "caption", "aliases", "description", "mac", "windows", "place", "sources", "seen_as")
UNREPORTED = ("hidden", "learned", "documented", "seen_as")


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
        self.new, self.passages, aligned = merge_fully(after)
        spelling = {each.name.casefold(): each.name for each in self.new}
        self._gone = [each.name for each in self.old if each.name not in self.new]
        moved = {name: (moves or {}).get(name, name) for name in self._gone}
        heirs = {name: spelling.get(aligned.get(to, to).casefold()) for name, to in moved.items()}
        self._moves = {name: heir for name, heir in heirs.items() if heir}
        drawn = before.images
        self.new_images = {name for name, checksum in after.images.items() if drawn.get(name) != checksum}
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

    def write(
        self, transaction: "Transaction", image_files: Mapping[str, bytes] | None = None, passages_changed: bool = False
    ) -> None:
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
            images=[{"name": n, "sha256": sums[n], "data": (image_files or {})[n]} for n in self.new_images],
        )
        write(
            "examples_write",
            examples=[[each.name, image, position] for each in written for position, image in enumerate(each.images)],
        )
        if self.passages or self._before.of_kind(Kind.MANUAL, Kind.QUOTED):
            write("explains_write", concepts=self._explained_otherwise(transaction, passages_changed))

    def _explained_otherwise(self, transaction: "Transaction", check_all: bool) -> list[tuple[str, tuple[str, ...]]]:
        """The concepts whose passages differ from those in the graph, with the right ones."""
        kinds = (Kind.MANUAL, Kind.QUOTED)
        check_all = check_all or bool(self._gone) or self._before.edits != self._after.edits
        if self._before.of_kind(*kinds) == self._after.of_kind(*kinds) and not check_all:
            return [(name, self.passages[name]) for name in self.fresh if name in self.passages]
        stored = {row["name"]: tuple(row["passages"]) for row in transaction.read("explains", app=self.new.app)}
        wanted = dict.fromkeys(stored, ()) | self.passages
        return [(name, ids) for name, ids in wanted.items() if stored.get(name) != ids]

    def _differences(self, after: Concept) -> list[str]:
        before = self.old[after.name]
        names = (
            []
            if before == after
            else [f.name for f in fields(Concept) if getattr(before, f.name) != getattr(after, f.name)]
        )
        return [*names, "images"] if "images" not in names and not self.new_images.isdisjoint(after.images) else names
