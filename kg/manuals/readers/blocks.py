"""Turning HTML into blocks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

from kg.manuals.document import Block, Role, Style, Text, joined
from kg.manuals.readers.grids import is_layout, rows_of
from kg.manuals.readers.inline import TextBuilder, classes_of, style_of
from kg.manuals.readers.markup import Element

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = frozenset({
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl",
    "dt", "figcaption", "figure", "footer", "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary",
    "table", "td", "th", "tr", "ul",
})  # fmt: skip
SILENT_TAGS = frozenset({
    "audio", "canvas", "head", "iframe", "noscript", "object", "script", "select", "style", "svg", "template",
    "textarea", "video",
})  # fmt: skip
NOTES = ("warning", "danger", "caution", "attention", "important", "error", "tip", "hint", "note", "info")
_NOTE_CLASS = re.compile(rf"(?:(?:theme-)?admonition-|alert-+|callout-|markdown-alert-)?({'|'.join(NOTES)})")
_ALERT = re.compile(rf"\[!({'|'.join(NOTES)})\] ?", re.IGNORECASE)
_RUN_IN_NOTE = re.compile(rf"({'|'.join(NOTES)})[:!] ", re.IGNORECASE)
_FIGURE_CAPTION = re.compile(r"Fig(?:ure|\.) ?\d[\d.]*[.:] ")
MAX_TITLE_LENGTH = 200  # characters


def blocks_of(tree: Element) -> list[Block]:
    walker = _Walker()
    walker.walk(tree)
    walker.flush()
    return walker.blocks


def _flat_text(element: Element) -> Text:
    """All that is inside it, on one line."""
    walker = _Walker()
    walker.children(element)
    walker.flush()
    return joined([text for each in walker.blocks for text in (each.term, each.text, *each.cells) if text])


class _Walker:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._builder = TextBuilder()
        self._context = Block(Role.PARAGRAPH)  # what the next block inherits
        self._groups = count(1)
        self._anchor = self._lead = ""
        self._term: Text | None = None
        self._literal = False

    def walk(self, element: Element) -> None:
        name = element.tag
        if not isinstance(name, str) or name in SILENT_TAGS:
            return
        if name == "img":
            self._builder.picture(element.get("data-src") or element.get("src", ""), element.get("alt", ""))
        elif name == "br":
            self._builder.add(" ")
        elif name not in BLOCK_TAGS:
            self._inline(element)
        else:
            self.flush()
            self._anchor = element.get("data-anchor", self._anchor)
            note = next(filter(None, map(_NOTE_CLASS.fullmatch, classes_of(element))), None)
            changes: dict[str, Any] = {"note": note[1].title(), "group": self._group()} if note else {}
            with self._within(**changes):
                self._block(element)

    def children(self, element: Element) -> None:
        self._builder.add(element.text, self._literal)
        for child in element:
            self.walk(child)
            self._builder.add(child.tail, self._literal)

    def flush(self) -> None:
        text, self._builder = self._builder.text(), TextBuilder()
        self._paragraph(text)

    def _paragraph(self, text: Text) -> None:
        if alert := _ALERT.match(text.plain):
            self._context = replace(self._context, note=alert[1].title(), group=self._group())
            text = text.cut(alert.end(), len(text.plain))
        if not self._context.note and not self._lead and (run_in := _RUN_IN_NOTE.match(text.plain)):
            self._emit(text=text.cut(run_in.end(), len(text.plain)), note=run_in[1].title(), group=self._group())
        elif (not text.plain and text.pictures) or _FIGURE_CAPTION.match(text.plain):
            self._emit(role=Role.FIGURE, text=text)
        elif text.plain and text.plain.rstrip(":!").casefold() != self._context.note.casefold():
            term, lead, self._term, self._lead = self._term, self._lead, None, ""
            self._emit(role=Role.DEFINITION if term else self._context.role, text=text, term=term, lead=lead)

    def _emit(self, **values: Any) -> None:
        self.blocks.append(replace(self._context, anchor=self._anchor, **values))

    def _group(self) -> int:
        return self._context.group or next(self._groups)

    @contextmanager
    def _within(self, **changes: Any) -> Iterator[None]:
        outer = self._context
        self._context = replace(outer, **changes) if changes else outer
        yield
        self.flush()
        self._context = outer

    def _inline(self, element: Element) -> None:
        builder, start, style, literal = self._builder, self._builder.length, style_of(element), self._literal
        self._literal = literal or style is Style.CODE
        self.children(element)
        self._literal = literal
        if style and builder is self._builder:
            builder.mark(start, style)

    def _block(self, element: Element) -> None:
        name = element.tag
        if name in HEADINGS:
            self._heading(element)
        elif name in ("ol", "ul"):
            self._list(element)
        elif name == "dl":
            self._definitions(element)
        elif name == "table" and not self._context.note and not is_layout(element):
            self._table(element)
        elif name == "pre":
            if code := element.text_content().strip():
                self._emit(role=Role.CODE, text=Text(code))
        elif name == "figcaption" or "caption" in classes_of(element):
            self._emit(role=Role.FIGURE, text=_flat_text(element))
        elif name == "blockquote":  # which an alert may turn into a note
            with self._within(group=self._group()):
                self.children(element)
        elif name == "details" and (summary := element.find("summary")) is not None:
            with self._within(topic=_flat_text(summary).plain[:MAX_TITLE_LENGTH] or self._context.topic):
                summary.clear(keep_tail=True)
                self.children(element)
        else:
            self.children(element)

    def _heading(self, element: Element) -> None:
        text = _flat_text(element)
        if self._context.note or len(text.plain) > MAX_TITLE_LENGTH:
            self._paragraph(text)
        elif text.plain:
            self._anchor = element.get("data-anchor") or _anchor_of(element) or self._anchor
            self._emit(role=Role.HEADING, text=text, level=HEADINGS[element.tag])

    def _list(self, element: Element) -> None:
        numbered, start = element.tag == "ol", element.get("start", "")
        numbers = count(int(start) if start.isdecimal() and len(start) < 10 else 1)
        with self._within(role=Role.STEP if numbered else Role.ITEM, group=self._group()):
            self._builder.add(element.text)
            for item in element:
                self.flush()
                if item.tag == "li":
                    self._lead = f"{next(numbers)}." if numbered else "-"
                self.walk(item)
                self._lead = ""
                self._builder.add(item.tail)

    def _definitions(self, element: Element) -> None:
        terms: list[Text] = []
        topic = self._context.topic
        for child in (each for part in element for each in (part if part.tag == "div" else [part])):
            if child.tag == "dt":
                terms.append(_flat_text(child))
                continue
            if terms:
                self._term, terms = joined([each for term in terms for each in (Text(";"), term)][1:]), []
                topic = self._term.plain[:MAX_TITLE_LENGTH]
            with self._within(topic=topic):
                self.walk(child)
            terms, self._term = [*filter(None, [self._term])], None  # one with no text may still name something
            self._bare_terms(terms)
        self._bare_terms(terms)

    def _bare_terms(self, terms: list[Text]) -> None:
        for term in terms:
            self._emit(text=term)
        terms.clear()

    def _table(self, element: Element) -> None:
        header: tuple[str, ...] = ()
        caption = element.find("caption")
        topic = self._context.topic if caption is None else _flat_text(caption).plain[:MAX_TITLE_LENGTH]
        group = next(self._groups)
        rows = rows_of(element, _flat_text)
        for is_header, cells in rows:
            if is_header and len(rows) > 1:
                header = tuple(each.plain[:MAX_TITLE_LENGTH] for each in cells)
            elif any(each.plain for each in cells):
                self._emit(role=Role.ROW, cells=cells, header=header, group=group, topic=topic)


def _anchor_of(heading: Element) -> str:
    """Its own, one inside it or just before it, or that of the section which it begins."""
    places = [heading, *heading.iter("a")]
    if (before := heading.getprevious()) is not None and before.tag == "a" and not before.text:
        places.append(before)
    if (parent := heading.getparent()) is not None and (parent.tag == "section" or "section" in classes_of(parent)):
        places.append(parent)
    return next(filter(None, (each.get("id") or each.get("name") for each in places)), "")
