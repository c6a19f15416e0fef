"""What one file of a manual gave. It is stored, so that only changed files are read again."""

import gzip
import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from kg.manuals.extraction.pages import statements_of
from kg.manuals.extraction.statements import Figure, Statement, place_from_json
from kg.manuals.passages import split
from kg.manuals.readers import read_blocks

ID_LENGTH = 16  # hexadecimal digits


@dataclass(frozen=True)
class PageFindings:
    passages: list[str] = field(default_factory=list)  # their ids, in order
    statements: list[Statement] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)

    def packed(self) -> bytes:
        return pack([self.passages, [each.to_json() for each in self.statements], self.figures])

    @classmethod
    def unpacked(cls, data: bytes) -> "PageFindings":
        passages, statements, figures = unpack(data)
        figures = [Figure(source, place_from_json(window), words) for source, window, words in figures]
        return cls(passages, list(map(Statement.from_json, statements)), figures)


class SeenPicture(NamedTuple):
    """What vision made of a picture. One that is no icon and shows no window has no type."""

    type: str = ""  # icon, dialog or panel
    title: str = ""
    labels: tuple[str, ...] = ()
    image: str = ""  # the name that it has as an example
    sha256: str = ""

    def packed(self) -> bytes:
        return pack(self)

    @classmethod
    def unpacked(cls, data: bytes) -> "SeenPicture":
        kind, title, labels, image, sha256 = unpack(data)
        return cls(kind, title, tuple(labels), image, sha256)


def pack(value: object) -> bytes:
    return gzip.compress(json.dumps(value, separators=(",", ":")).encode(), compresslevel=3, mtime=0)


def unpack(data: bytes) -> Any:
    return json.loads(gzip.decompress(data))


def read_page(path: Path, key: str = "") -> tuple[list[dict[str, Any]], PageFindings]:
    """A file's passages, and its findings. An id depends on the words and on `key`, so it outlives edits elsewhere."""
    page = split(read_blocks(path))
    rows: list[dict[str, Any]] = []
    repeats: Counter[str] = Counter()
    for passage in page.passages:
        row = {"text": passage.text, "headings": passage.headings}
        repeats[content := json.dumps([key, row])] += 1
        digest = hashlib.sha256(f"{content}{repeats[content]}".encode()).hexdigest()[:ID_LENGTH]
        place = {"anchor": passage.blocks[0].anchor, "position": passage.number, "kind": passage.kind}
        rows.append(row | place | {"id": digest, "depth": sum(bool(s.title.plain) for s in passage.section.lineage)})
    return rows, PageFindings([row["id"] for row in rows], *statements_of(page))
