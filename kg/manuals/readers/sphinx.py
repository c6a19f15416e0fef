"""Sphinx's roles and directives, which reStructuredText and MyST share. None is run: each only gives its text."""

import csv
import re
from collections.abc import Callable
from html import escape
from textwrap import dedent

from lxml import html

from kg.manuals.readers.blocks import NOTES
from kg.manuals.readers.markup import Element, parse, table, tag

ROLE_TAGS = {"kbd": "kbd", "file": "code", "samp": "code", "command": "code", "code": "code", "math": "code"}
LINK_ROLES = frozenset({"ref", "doc", "numref", "download", "any"})
SILENT_ROLES = re.compile(r"octicon|fa[sbr]?$|material-|icon|cite|footcite")
SILENT_DIRECTIVES = frozenset({
    "include", "literalinclude", "raw", "toctree", "contents", "index", "meta", "video", "youtube", "vimeo", "todo",
    "highlight", "bibliography", "tableofcontents", "button-link", "button-ref", "mermaid", "graphviz", "eval-rst",
    "autosummary", "tabularcolumns",
})  # fmt: skip
CODE_DIRECTIVES = frozenset({"code", "code-block", "code-cell", "sourcecode", "math", "ipython", "doctest", "prompt"})
TITLED_DIRECTIVES = frozenset(
    {"dropdown", "tab", "tab-item", "group-tab", "card", "grid-item-card", "details", "topic"}
)
_OPTIONS = re.compile(r"\A\s*?(?:---\n(?:.*\n)*?---(?:\n|\Z)|(?:[ \t]*:[\w-]+:(?:[ \t].*)?(?:\n|\Z))+)")

Render = Callable[[str], str]


def role_html(name: str, content: str) -> str:
    content = " ".join(content.split())
    if name in ("guilabel", "menuselection"):  # & marks the underlined letter
        return tag("span", escape(re.sub(r"&(&|(?=\S))|--(?=>)", r"\1", content)), class_=name)
    if name in ROLE_TAGS:
        return tag(ROLE_TAGS[name], escape(content))
    if SILENT_ROLES.match(name):
        return ""
    title, bracket, _ = content.partition(" (" if name == "abbr" else "<")
    if name in LINK_ROLES:
        return tag("a", escape(title.strip() if bracket else re.sub("[_/-]", " ", title)), href="#")
    return escape(title.strip() or content)


def directive_html(name: str, argument: str, content: str, render: Render) -> str:
    """`render` turns the source of what the directive holds into HTML."""
    name, argument, content = name.lower(), argument.strip(), dedent(content)
    options = found[0] if (found := _OPTIONS.match(content)) else ""
    body = dedent(content[len(options) :])
    if name in SILENT_DIRECTIVES:
        return ""
    if name in CODE_DIRECTIVES:
        return tag("pre", escape(body))
    if name in ("figure", "image"):
        picture = tag("img", src=argument, alt=_option(options, "alt"))
        return tag("figure", picture + tag("figcaption", render(body)))
    if name in NOTES or name in ("admonition", "seealso"):
        kind = next((each for each in NOTES if each == name or each in _option(options, "class")), "note")
        return tag("div", render(f"{argument}\n\n{body}"), class_=kind)
    if name == "list-table":
        rows = parse(render(body)).xpath("/html/body/ul/li/ul")
        header_rows = int(_option(options, "header-rows") not in ("", "0"))
        return table(([_inner(cell) for cell in row] for row in rows), header_rows) if rows else render(body)
    if name == "csv-table":
        return _csv_table(_option(options, "header"), body, render)
    title = tag("summary", render(argument)) if name in TITLED_DIRECTIVES else ""
    return tag("details", title + render(body))


def _option(options: str, name: str) -> str:
    found = re.search(rf"^[ \t]*:?{name}:(.*)", options, re.MULTILINE)
    return found[1].strip() if found else ""


def _inner(item: Element) -> str:
    item.tag = "div"
    return str(html.tostring(item, encoding="unicode", with_tail=False))


def _csv_table(header: str, body: str, render: Render) -> str:
    try:
        rows = list(csv.reader([header, *body.splitlines()], skipinitialspace=True))
    except csv.Error:
        return render(body)
    return table(([render(cell) for cell in row] for row in rows if row), int(bool(header)))
