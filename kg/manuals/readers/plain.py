"""Plain text: headings are underlined, numbered or alone on a short line, and columns are lined up."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from pathlib import Path

from kg.manuals.limits import MAX_TEXT_BYTES
from kg.manuals.readers.lines import LIST_MARKER, Line, html_of
from kg.manuals.readers.markup import Element, parse
from kg.runtime.files import read_text

MAX_HEADING_WORDS = 8
UNWRAPPED_LENGTH = 130  # characters; a longer line is a whole paragraph
_RULE = re.compile(r"[-=~_*#+| ]{3,}")
_COLUMN_GAP = re.compile(r"\t\s*|(?<=[^\s.!?:])  +|   +")
_SECTION_NUMBER = re.compile(r"(#+) |\d+((?:\.\d+)+)\.? ")


def read(path: Path) -> Element:
    return parse(html_of(_lines([each.strip() for each in read_text(path, MAX_TEXT_BYTES).splitlines()])))


def _lines(texts: list[str]) -> Iterator[Line]:
    # Where headings are underlined, a short line that is not is a term.
    underlines = any(text and _RULE.fullmatch(after) for text, after in pairwise(texts))
    for before, text, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        if text and not _RULE.fullmatch(text):
            apart = not before or len(before) > UNWRAPPED_LENGTH or bool(_RULE.fullmatch(before))
            cells = _COLUMN_GAP.split(text)
            level = _level(text, after, underlines) if apart and len(cells) == 1 else 0
            yield Line(tuple(escape(each.lstrip("# ") if level else each) for each in cells), apart, level)


def _level(text: str, after: str, underlines: bool) -> int:
    if len(text.split()) > MAX_HEADING_WORDS or text[-1] in ".,;:":
        return 0
    if _RULE.fullmatch(after):
        return 1 if after[0] == "=" else 2
    if numbered := _SECTION_NUMBER.match(text):
        return len(numbered[1]) if numbered[1] else 1 + numbered[2].count(".")
    if underlines or after or LIST_MARKER.match(text) or not text[0].isupper() or re.search("[>+\u2192]", text):
        return 0
    return 1 if text.isupper() else 3
