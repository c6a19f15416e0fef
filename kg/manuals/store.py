"""Manuals in the graph. Files are written a batch at a time, so a stopped run goes on where it was."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from kg.graph import Graph, Record, Transaction
from kg.text.encoder import text_encoder
from kg.text.terms import terms

PASSAGES_PER_WRITE = 500
FILES_PER_WRITE = 200
EMBEDDED_HEADINGS = 2  # the innermost, which say what "it" is


class State(StrEnum):
    READY = "ready"
    ADDING = "adding"  # its files may have changed since its concepts were made
    REMOVING = "removing"  # its concepts are gone, and some of its passages are not


@dataclass(frozen=True)
class Manual:
    app: str
    name: str
    path: str
    url: str = ""
    state: str = State.ADDING
    files: int = 0
    passages: int = 0

    @property
    def id(self) -> str:
        return f"{self.app}/{self.name}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"url": self.url or None}


def list_manuals(graph: Graph | Transaction, app: str) -> list[Manual]:
    return [Manual(**row) for row in graph.read("manuals", app=app)]


def write_manual(transaction: Transaction, manual: Manual, state: State) -> None:
    """It creates the app if need be."""
    transaction.write("app_lock", app=manual.app)
    properties = {"path": manual.path, "url": manual.url, "state": str(state)}
    transaction.write("manual_write", app=manual.app, name=manual.name, properties=properties)


def delete_manual(graph: Graph, manual: Manual) -> None:
    files = StoredFiles(graph, manual)
    files.delete([*files.pages, *files.pictures])
    graph.write("manual_delete", manual=manual.id)


class StoredFiles:
    """A manual's pages and pictures, each with the digest of what was read."""

    def __init__(self, graph: Graph, manual: Manual) -> None:
        self._graph, self._manual = graph, manual
        stored: Record = next(iter(graph.read("manual_contents", manual=manual.id)), {"files": [], "passages": []})
        self._passages: dict[str, set[str]] = defaultdict(set)
        for name, passage in stored["passages"]:
            self._passages[name].add(passage)
        # A page that was stopped half way has passages and no digest.
        self.pages: dict[str, str] = dict.fromkeys(self._passages, "")
        self.pages |= {name: digest for name, digest, picture in stored["files"] if not picture}
        self.pictures: dict[str, str] = {name: digest for name, digest, picture in stored["files"] if picture}
        self._due_passages: list[tuple[Record, bool]] = []  # with whether each is new
        self._due_files: list[Record] = []
        self._changing: list[Record] = []
        self._outdated: list[str] = []

    def put_page(self, name: str, digest: str, passages: list[Record], findings: bytes) -> None:
        known = self._passages[name]
        if self.pages.get(name):
            self._changing.append({"name": name, "digest": ""})
        for passage in passages:
            self._due_passages.append((passage | {"file": name}, passage["id"] not in known))
            if len(self._due_passages) >= PASSAGES_PER_WRITE:
                self.flush()
        self._outdated += known - {each["id"] for each in passages}
        self._put({"name": name, "digest": digest, "picture": False, "findings": findings})

    def put_picture(self, name: str, digest: str, findings: bytes, example: bytes | None) -> None:
        self._put({"name": name, "digest": digest, "picture": True, "findings": findings, "data": example})

    def _put(self, file: Record) -> None:
        self._due_files.append(file)
        if len(self._due_files) >= FILES_PER_WRITE:
            self.flush()

    def flush(self) -> None:
        """Only new passages are embedded, and before the transaction, so that it stays short."""
        new = {each["id"]: _embedded_text(each) for each, is_new in self._due_passages if is_new}
        vectors = dict(zip(new, text_encoder().encode([*new.values()]).tolist(), strict=True)) if new else {}
        rows = [{"properties": _indexed(each), "vector": vectors.get(each["id"])} for each, _ in self._due_passages]

        def write(transaction: Transaction) -> None:
            write_manual(transaction, self._manual, State.ADDING)
            transaction.write("passages_write", manual=self._manual.id, passages=rows)
            transaction.write("manual_files_write", manual=self._manual.id, files=self._due_files)

        if self._changing:  # until its last write, a page is neither the old one nor the new
            self._graph.write("manual_files_write", manual=self._manual.id, files=self._changing)
        self._delete_passages(self._outdated)
        if rows or self._due_files:
            self._graph.transaction(write)
        self._due_passages, self._due_files, self._changing, self._outdated = [], [], [], []

    def delete(self, names: Collection[str]) -> None:
        """The records go first: passages without one are known to be left over."""
        for batch in _batches(names, FILES_PER_WRITE):
            self._graph.write("manual_files_delete", manual=self._manual.id, names=batch)
        self._delete_passages([passage for name in names for passage in self._passages.pop(name, ())])

    def _delete_passages(self, ids: list[str]) -> None:
        for batch in _batches(ids, PASSAGES_PER_WRITE):
            self._graph.write("passages_delete", app=self._manual.app, ids=batch)


def _batches(items: Iterable[str], size: int) -> list[list[str]]:
    listed = list(items)
    return [listed[at : at + size] for at in range(0, len(listed), size)]


def _embedded_text(passage: Record) -> str:
    return ". ".join([*passage["headings"][-EMBEDDED_HEADINGS:], passage["text"]])


def _indexed(passage: Record) -> Record:
    heading = " ".join(term for each in passage["headings"] for term in terms(each))
    return passage | {"name": passage["text"][:60], "heading": heading, "terms": " ".join(terms(passage["text"]))}
