"""What each source said about an app, and the owner's edits, as they are stored."""

import gzip
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from kg.concepts import Concept

if TYPE_CHECKING:
    from kg.graph import Graph, Transaction


class Kind(StrEnum):
    """In order of rank. A kind of which an app has only one layer is also that layer's id."""

    PACK = "pack"
    ADDED = "added"  # a sheet that adds to the pack
    DECLINED = "declined"  # suggested rows that the owner deleted
    MANUAL = "manual"
    VIDEO = "video"
    QUOTED = "quoted"  # passages for other sources' concepts, found by their words; it adds no concept
    OFFERED = "offered"  # the rows of a sheet from `kg suggest`, to tell later which were deleted or renamed

    @property
    def source(self) -> str:
        return "video" if self is Kind.VIDEO else "manual" if self in (Kind.MANUAL, Kind.QUOTED) else "pack"


@dataclass(frozen=True)
class Layer:
    """One source's concepts. Their links may lead to another layer's, and a derived label is left empty."""

    id: str
    kind: Kind
    concepts: tuple[Concept, ...]
    images: dict[str, str] = field(default_factory=dict)  # the SHA-256 sum of each, by name
    bundled: bool = False  # it came with Cuegraph, so it holds none of the owner's work
    passages: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the ids of those that explain each concept

    def renamed(self, names: Mapping[str, str]) -> "Layer":
        if not names:
            return self
        passages = {names.get(name, name): ids for name, ids in self.passages.items()}
        return replace(self, concepts=tuple(concept.renamed(names) for concept in self.concepts), passages=passages)


class Edit(NamedTuple):
    action: str  # rename, merge or hide
    name: str
    to: str = ""


@dataclass(frozen=True)
class Knowledge:
    app: str
    layers: dict[str, Layer] = field(default_factory=dict)  # by id, oldest first
    edits: tuple[Edit, ...] = ()  # oldest first

    def of_kind(self, *kinds: Kind) -> list[Layer]:
        return [layer for kind in kinds for layer in self.layers.values() if layer.kind == kind]

    def concepts_of(self, layer_id: str) -> tuple[Concept, ...]:
        return self.layers[layer_id].concepts if layer_id in self.layers else ()

    def with_layer(self, layer: Layer) -> "Knowledge":
        return replace(self, layers=self.layers | {layer.id: layer})

    def without(self, ids: Iterable[str]) -> "Knowledge":
        dropped = set(ids)
        return replace(self, layers={key: layer for key, layer in self.layers.items() if key not in dropped})

    @property
    def images(self) -> dict[str, str]:
        return {name: checksum for layer in self.layers.values() for name, checksum in layer.images.items()}


def read_knowledge(graph: "Graph | Transaction", app: str) -> Knowledge:
    rows = graph.read("layers", app=app)
    if not rows:
        return Knowledge(app)
    layers = (_unpacked(bytes(data)) for data in rows[0]["layers"])
    return Knowledge(
        app, {layer.id: layer for layer in layers}, tuple(Edit(*each) for each in json.loads(rows[0]["edits"]))
    )


def write_knowledge(transaction: "Transaction", old: Knowledge, new: Knowledge) -> None:
    """The transaction holds the app's lock. Only what differs is written."""
    if (new.layers, new.edits) == (old.layers, old.edits):
        return
    rows = [
        {"id": key, "position": position, "data": None if layer == old.layers.get(key) else _packed(layer)}
        for position, (key, layer) in enumerate(new.layers.items())
    ]
    gone = [key for key in old.layers if key not in new.layers]
    transaction.write("layers_write", app=new.app, layers=rows, gone=gone, edits=json.dumps(new.edits))


def _packed(layer: Layer) -> bytes:
    blank = asdict(Concept("", ""))
    concepts = [{key: value for key, value in vars(each).items() if value != blank[key]} for each in layer.concepts]
    return gzip.compress(json.dumps(vars(layer) | {"concepts": concepts}).encode(), compresslevel=3, mtime=0)


def _unpacked(data: bytes) -> Layer:
    def concept(row: dict[str, Any]) -> Concept:
        cells: dict[str, Any] = {key: tuple(cell) if isinstance(cell, list) else cell for key, cell in row.items()}
        return Concept(**cells)

    stored = json.loads(gzip.decompress(data))
    stored["passages"] = {name: tuple(ids) for name, ids in stored.get("passages", {}).items()}
    return Layer(**stored | {"kind": Kind(stored["kind"]), "concepts": tuple(map(concept, stored["concepts"]))})
