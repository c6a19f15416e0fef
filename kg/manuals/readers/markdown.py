"""Markdown, with what MyST, MkDocs, GitBook and Docusaurus add to it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from kg.manuals.limits import MAX_NESTING, MAX_TEXT_BYTES
from kg.manuals.readers.blocks import HEADINGS, NOTES
from kg.manuals.readers.markup import Element, parse, tag, with_heading_ids
from kg.manuals.readers.sphinx import directive_html, role_html
from kg.runtime.files import read_text

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(\w[\w-]* ?[:=].{0,20000}?)\n\1[ \t]*(?:\n|\Z)", re.DOTALL)
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}(.*)")
_CONTAINER = re.compile(r"([\w-]*)\s*\[?(.*?)\]?$")
_CUSTOM_ID = re.compile(r"\{:? ?#([\w.-]+)[^{}]{0,100}\}\s*$")
# Each flavour's own syntax, as Markdown or HTML that the parser knows.
REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        ("\u00a0", " "),
        (r"^(?:import .{1,200} from ['\"].*|export const .*|--8<--.*)$", ""),
        (r"\{/\*.{0,500}?\*/\}", ""),
        (r'^([ \t]*)===\+? "(.*)"[ \t]*$', r'\1!!! tab "\2"'),
        (r'\{% ?hint style="(\w+)" ?%\}', r'\n<div class="note-box \1">\n\n'),
        (r"\{% ?endhint ?%\}", "\n\n</div>\n\n"),
        (r'\{% ?tab title="([^"<\n]*)" ?%\}', r"\n<details><summary>\1</summary>\n\n"),
        (r'<TabItem [^<>]{0,200}?label="([^"<\n]*)"[^<>]{0,200}>', r"\n<details><summary>\1</summary>\n\n"),
        (r"\{% ?endtab ?%\}|</TabItem>", "\n\n</details>\n\n"),
        (r"(?<![\w+])\+\+(\w[\w-]{0,20}(?:\+[\w-]{1,20}){0,4})\+\+", r"<kbd>\1</kbd>"),
        (r"(?<=\))\{:? ?(?:[.#]|\w+=)[^{}\n]{0,200}\}", ""),
        (r":(?:material|fontawesome|octicons)-[\w-]{1,60}:", ""),
    )
]


def read(path: Path) -> Element:
    source = re.sub(r"\r\n?", "\n", read_text(path, MAX_TEXT_BYTES))
    title = ""
    if front := _FRONT_MATTER.match(source):
        source, title = source[front.end() :], _title(front[2])
    for pattern, replacement in REWRITES:
        source = pattern.sub(replacement, source)
    rendered = _parser().render(source, {"depth": 0})
    tree = parse(rendered if "<h1" in rendered or not title else tag("h1", escape(title)) + rendered)
    for heading in tree.iter(*HEADINGS):
        last, part = (heading[-1], "tail") if len(heading) else (heading, "text")
        if custom := _CUSTOM_ID.search(text := getattr(last, part) or ""):
            heading.set("id", custom[1])
            setattr(last, part, text[: custom.start()])
    for box in tree.xpath("//div[@class='admonition tab'][p[@class='admonition-title']]"):
        box.tag, box[0].tag = "details", "summary"
    return with_heading_ids(tree)


def _title(front_matter: str) -> str:
    with suppress(yaml.YAMLError):
        values = yaml.load(front_matter, yaml.BaseLoader)  # which makes only strings, lists and mappings
        if isinstance(values, dict) and isinstance(values.get("title"), str):
            return str(values["title"])
    return ""


@cache
def _parser() -> MarkdownIt:
    # Manuals indent text under tabs and steps far more often than they indent code.
    parser = MarkdownIt("commonmark", {"maxNesting": 5 * MAX_NESTING}).enable("table").disable("code")
    for plugin in (admon_plugin, colon_fence_plugin, deflist_plugin, myst_block_plugin, myst_role_plugin):
        parser.use(plugin)
    for name in ("fence", "colon_fence"):
        parser.add_render_rule(name, _fence)
    for name in ("myst_target", "myst_line_comment"):
        parser.add_render_rule(name, lambda *_: "")
    parser.add_render_rule(
        "myst_role", lambda _, tokens, at, *__: role_html(tokens[at].meta["name"], tokens[at].content)
    )
    return parser


def _fence(_: object, tokens: Sequence[Token], at: int, __: object, environment: dict[str, Any]) -> str:
    def render(source: str) -> str:
        if environment["depth"] >= MAX_NESTING:
            raise RecursionError
        return str(_parser().render(source, {"depth": environment["depth"] + 1}))

    token, info = tokens[at], tokens[at].info.strip()
    if directive := _DIRECTIVE.match(info):
        return directive_html(directive[1], directive[2], token.content, render)
    if token.type == "colon_fence" and (container := _CONTAINER.match(info)):
        name = container[1] if container[1].lower() in NOTES else "details"
        return directive_html(name, container[2], token.content, render)
    return tag("pre", escape(token.content))
