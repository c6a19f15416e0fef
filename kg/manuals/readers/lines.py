"""The structure of text that has only lines: that of a PDF or a plain file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from kg.manuals.readers.blocks import NOTES
from kg.manuals.readers.markup import table, tag

COLUMN_TITLES = re.compile(
    r"(?:keyboard )?(?:shortcut|hot ?key|key|action|command|function|name|option|description|setting|tool|effect)s?",
    re.IGNORECASE,
)
LIST_MARKER = re.compile(r"(?:(\d{1,3})[.)]|[-*\u2022\u25e6\u25aa\u25cf\u2013\uf0b7\uf0a7])(?: +|$)")
_CAPTION = re.compile(r"(?:Figure|Table|Example) \d")
_CONTENTS_LINE = re.compile(r"(?:\. ?){5}\s*\d+$")


@dataclass(frozen=True)
class Line:
    cells: tuple[str, ...]  # HTML; several where wide gaps part the line
    apart: bool = False  # it does not go on from the line before
    level: int = 0  # of a heading
    anchor: str = ""


def html_of(lines: Iterable[Line]) -> str:
    kept = _with_notes_joined(each for each in lines if not _CONTENTS_LINE.search(each.cells[-1][-40:]))
    parts = []
    for is_row, grouped in groupby(kept, lambda each: not each.level and len(_without_marker(each.cells)) > 1):
        run = list(grouped)
        if is_row:
            has_header = len(run) > 1 and any(COLUMN_TITLES.fullmatch(_bare(cell)) for cell in run[0].cells)
            parts.append(tag("div", table((each.cells for each in run), has_header), data_anchor=run[0].anchor))
        else:
            parts += _running_text(run)
    return "".join(parts)


def _with_notes_joined(lines: Iterable[Line]) -> Iterator[Line]:
    """The title of a note, a figure or a table looks like a heading, and begins no section."""
    note = ""
    for line in lines:
        if (title := _bare(" ".join(line.cells)).rstrip(":")).lower() in NOTES:
            note = f"{title}: "
            continue
        if note and not line.level and len(line.cells) == 1:
            line = replace(line, cells=(note + line.cells[0],), apart=True)
        yield replace(line, level=0) if _CAPTION.match(title) else line
        note = ""


def _bare(cell: str) -> str:
    return re.sub("</?b>", "", cell)


def _without_marker(cells: Sequence[str]) -> Sequence[str]:
    return cells[1:] if LIST_MARKER.fullmatch(_bare(cells[0])) else cells


def _paragraphs(lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    """Each one's first line, and its text."""
    first, pieces = lines[0], list[str]()
    for line in lines:
        text = " ".join(line.cells)
        if pieces and (line.apart or line.level != first.level or LIST_MARKER.match(text)):
            yield first, " ".join(pieces)
            first, pieces = line, []
        pieces.append(text)
    yield first, " ".join(pieces)


def _running_text(lines: Sequence[Line]) -> Iterator[str]:
    def list_tag(paragraph: tuple[Line, str]) -> str:
        marker = None if paragraph[0].level else LIST_MARKER.match(paragraph[1])
        return "" if not marker else "ol" if marker[1] else "ul"

    for name, grouped in groupby(_paragraphs(lines), list_tag):
        run = [(line, text.replace("</b> <b>", " ").replace("\u00ad ", "")) for line, text in grouped]
        if name:
            items = (tag("li", LIST_MARKER.sub("", text, 1), data_anchor=line.anchor) for line, text in run)
            yield tag(name, "".join(items), start=re.split("[.)]", run[0][1])[0] if name == "ol" else "")
            continue
        for line, text in run:
            yield tag(f"h{min(line.level, 6)}" if line.level else "p", text, data_anchor=line.anchor)
