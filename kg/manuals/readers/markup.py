"""Writing and parsing the HTML that all readers share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias

from lxml import etree, html

Element: TypeAlias = html.HtmlElement
_CONTROL = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def parse(markup: str) -> Element:
    """The whole document. The parser follows no link and loads no entity."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    tree: Element | None = etree.fromstring(_CONTROL.sub(" ", markup).encode() or b" ", parser)
    if any(each.level_name == "FATAL" and "depth" in each.message for each in parser.error_log):
        raise RecursionError  # the parser would drop the rest without a word
    return html.Element("html") if tree is None else tree


def tag(name: str, inner: str = "", /, **attributes: str) -> str:
    """`inner` is HTML. An attribute `class_` is written class, and `data_x` data-x."""
    pairs = "".join(f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>{inner}</{name}>"


def table(rows: Iterable[Sequence[str]], header_rows: int) -> str:
    cells = ("".join(tag("th" if at < header_rows else "td", cell) for cell in row) for at, row in enumerate(rows))
    return tag("table", "".join(tag("tr", row) for row in cells))


def with_heading_ids(tree: Element) -> Element:
    """Give headings the anchors that GitHub, MkDocs and Docusaurus would."""
    used: Counter[str] = Counter()
    for heading in tree.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        slug = re.sub(r"[^\w -]", "", heading.text_content().strip().lower()).replace(" ", "-")
        if not heading.get("id"):
            heading.set("id", f"{slug}-{used[slug]}" if used[slug] else slug)
            used[slug] += 1
    return tree
