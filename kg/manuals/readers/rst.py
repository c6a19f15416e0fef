"""reStructuredText as Sphinx projects write it. No conf.py is run, and no file is included."""

import re
from html import escape
from pathlib import Path

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from kg.errors import BadInputError
from kg.manuals.limits import MAX_NESTING, MAX_TEXT_BYTES
from kg.manuals.readers.blocks import NOTES
from kg.manuals.readers.markup import Element, parse, tag
from kg.manuals.readers.sphinx import directive_html, role_html
from kg.runtime.files import read_text

MAX_LINE_LENGTH = 10_000  # characters; docutils takes quadratic time over a line
MAX_SUBSTITUTION_LENGTH = 1000  # characters of HTML
SETTINGS = {
    "file_insertion_enabled": False, "raw_enabled": False, "report_level": 5, "halt_level": 5,
    "syntax_highlight": "none", "line_length_limit": MAX_LINE_LENGTH,
}  # fmt: skip
TAGS = {
    "paragraph": "p", "strong": "strong", "emphasis": "em", "title_reference": "em", "literal": "code",
    "literal_block": "pre", "doctest_block": "pre", "bullet_list": "ul", "list_item": "li", "definition_list": "dl",
    "term": "dt", "definition": "dd", "field_list": "dl", "field_name": "dt", "field_body": "dd", "option_list": "dl",
    "option_group": "dt", "description": "dd", "thead": "thead", "row": "tr", "table": "table", "line": "div",
    "caption": "figcaption", "block_quote": "div", "rubric": "h6",
}  # fmt: skip
SILENT = frozenset({"comment", "substitution_definition", "footnote_reference", "label", "pending", "meta"})
_ROLE = re.compile(r":([\w:+.-]+):`(.*)`", re.DOTALL)
_DIRECTIVE = re.compile(r"\.\. +([\w:+.-]+?) ?::(.*)\n?((?s:.*))")


def read(path: Path) -> Element:
    source = read_text(path, MAX_TEXT_BYTES)
    for number, line in enumerate(source.splitlines(), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise BadInputError(f"{path}, line {number}, is over the limit of {MAX_LINE_LENGTH:,} characters.")
    return parse(_Translator().render(source))


class _Translator:
    """docutils reports Sphinx's roles and directives as errors, with their source. That source is read here."""

    def __init__(self) -> None:
        self._settings = get_default_settings(Parser)
        vars(self._settings).update(SETTINGS)
        self._substitutions: dict[str, str] = {}
        self._depth = 0

    def render(self, source: str) -> str:
        if self._depth > MAX_NESTING:
            raise RecursionError
        document = new_document("manual", self._settings)
        Parser().parse(source, document)
        for name, definition in document.substitution_defs.items():
            self._substitutions[name] = self._children(definition, 0)[:MAX_SUBSTITUTION_LENGTH]
        self._depth += 1
        rendered = self._children(document, 0)
        self._depth -= 1
        return rendered

    def _children(self, node: nodes.Element, level: int) -> str:
        return "".join(
            self._element(child, level) if isinstance(child, nodes.Element) else escape(child.astext())
            for child in node.children
        )

    def _element(self, node: nodes.Element, level: int) -> str:
        name = node.tagname
        if name in SILENT or (name == "field_list" and node.parent.tagname == "document" and node.parent[0] is node):
            return ""
        if name == "system_message":
            found = _DIRECTIVE.match(node[-1].astext()) if isinstance(node[-1], nodes.literal_block) else None
            return directive_html(found[1], found[2], found[3], self.render) if found else ""
        if name == "problematic":
            role = _ROLE.fullmatch(node.astext())
            return role_html(role[1], re.sub(r"\\(.)", r"\1", role[2])) if role else escape(node.astext())
        if name == "substitution_reference":
            return self._substitutions.get(node["refname"], escape(node.astext()))
        if name == "image":
            return _picture(node)
        return self._wrapped(node, self._children(node, level + (name == "section")), level)

    def _wrapped(self, node: nodes.Element, inner: str, level: int) -> str:
        name, parent = node.tagname, node.parent
        if name == "title" and parent.tagname == "section":
            return tag(f"h{min(level, 6)}", inner, id=next(iter(parent["ids"]), nodes.make_id(node.astext())))
        if name == "title":
            return tag("caption" if parent.tagname == "table" else "p", inner)
        if name in NOTES or name == "admonition":
            return tag("div", inner, class_=name if name in NOTES else "note")
        if name == "entry":
            return tag("td", inner, rowspan=str(node.get("morerows", 0) + 1), colspan=str(node.get("morecols", 0) + 1))
        if name == "enumerated_list":
            return tag("ol", inner, start=str(node.get("start", 1)))
        if name == "reference":
            return tag("a", inner, href="#")
        return tag(TAGS[name], inner) if name in TAGS else inner


def _picture(node: nodes.Element) -> str:
    picture = tag("img", src=node["uri"], alt=node.get("alt", ""))
    return picture if isinstance(node.parent, nodes.TextElement) else tag("p", picture)
