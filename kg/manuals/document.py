"""What every format is read into: a flat list of blocks of marked text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

_SENTENCE_END = re.compile(r"(?<=[.!?])[\"\u201d\u2019)]? (?=[\"\u201c(]?[^\W\da-z_])")
_NO_END = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|fig|no|approx|ex)|\.\.|^\d+)\.$", re.IGNORECASE)
ABBREVIATION_LENGTH = 8  # characters


class Style(Enum):
    STRONG = auto()
    EMPHASIS = auto()
    CODE = auto()
    LINK = auto()
    LABEL = auto()  # the author says that it is a caption in the interface
    MENU = auto()
    KEY = auto()


class Mark(NamedTuple):
    start: int
    end: int
    style: Style


class Picture(NamedTuple):
    at: int
    source: str
    caption: str = ""


@dataclass(frozen=True)
class Text:
    """Its marks and pictures are in order of position."""

    plain: str = ""
    marks: tuple[Mark, ...] = ()
    pictures: tuple[Picture, ...] = ()

    def cut(self, start: int, end: int) -> "Text":
        """With the marks that begin in that part."""
        marks = self.marks[bisect_left(self.marks, start, key=_start) : bisect_left(self.marks, end, key=_start)]
        first, last = bisect_left(self.pictures, start, key=_start), bisect_left(self.pictures, end + 1, key=_start)
        return Text(
            self.plain[start:end],
            tuple(Mark(each.start - start, min(each.end, end) - start, each.style) for each in marks),
            tuple(each._replace(at=each.at - start) for each in self.pictures[first:last]),
        )

    def styles(self, start: int, end: int) -> set[Style]:
        """Those that cover all of that part."""
        return {each.style for each in self.marks if each.start <= start and end <= each.end}

    def sentence_spans(self) -> Iterator[tuple[int, int]]:
        start = 0
        for found in _SENTENCE_END.finditer(self.plain):
            if not _NO_END.search(self.plain[max(start, found.start() - ABBREVIATION_LENGTH) : found.start()]):
                yield start, found.end() - 1
                start = found.end()
        if start < len(self.plain):
            yield start, len(self.plain)

    def sentences(self) -> list["Text"]:
        return [self.cut(*span) for span in self.sentence_spans()]


def _start(item: Mark | Picture) -> int:
    return item[0]


def joined(texts: Sequence[Text]) -> Text:
    """With a space between them."""
    marks: list[Mark] = []
    pictures: list[Picture] = []
    offset = 0
    for text in texts:
        marks += (Mark(each.start + offset, each.end + offset, each.style) for each in text.marks)
        pictures += (each._replace(at=each.at + offset) for each in text.pictures)
        offset += len(text.plain) + bool(text.plain)
    return Text(" ".join(each.plain for each in texts if each.plain), tuple(marks), tuple(pictures))


class Role(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()  # of a list with bullets
    STEP = auto()  # of a numbered list
    DEFINITION = auto()
    ROW = auto()
    CODE = auto()
    FIGURE = auto()  # a picture by itself, or its caption


@dataclass(frozen=True)
class Block:
    role: Role
    text: Text = Text()
    anchor: str = ""
    level: int = 0  # a heading's, from 1
    lead: str = ""  # a bullet or a number
    term: Text | None = None  # what a definition defines
    cells: tuple[Text, ...] = ()
    header: tuple[str, ...] = ()
    group: int = 0  # the same for all blocks of one list, table or note
    note: str = ""  # such as Warning
    topic: str = ""  # the title of the tab, drop-down or definition that it is in
