"""A page of a saved site or a help folder, without its navigation."""

import re
from html import escape
from pathlib import Path

from bs4 import UnicodeDammit
from bs4.dammit import EncodingDetector

from kg.errors import BadInputError
from kg.manuals.limits import MAX_TEXT_BYTES
from kg.manuals.readers.blocks import BLOCK_TAGS, HEADINGS
from kg.manuals.readers.markup import Element, parse, tag
from kg.runtime.files import read_bytes

FURNITURE_TAGS = frozenset({"nav", "header", "footer", "aside", "dialog"})
FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "complementary"})
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav(?:bar|header|footer|igation)?|(?:sphinx)?sidebar|breadcrumbs?|toc|toctree|footer|masthead"
    r"|headerlink|hash-link|pagination|pager|related(?:topics)?|skip|cookies?|feedback|sr-only|edit-this-page)"
    r"(?:$|[\s_-])"
)
_NOTE_NAME = re.compile("admonition|note|warning|tip|callout")
_FRONT_MATTER = re.compile(r"\A---\r?\n.{0,5000}?\n---\r?\n", re.DOTALL)


def read(path: Path) -> Element:
    data = read_bytes(path, MAX_TEXT_BYTES)
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    text = UnicodeDammit(data or b" ", user_encodings=["utf-8", declared or "windows-1252"]).unicode_markup or ""
    if "\0" in text.rstrip("\0"):
        raise BadInputError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    page = parse(_FRONT_MATTER.sub("", text))
    if base := next(iter(page.xpath("//base/@href")), ""):
        for picture in page.iter("img"):
            picture.set("src", base[: base.rfind("/") + 1] + picture.get("src", ""))
    content = _content(page)
    for element in [each for each in content.iterdescendants() if _is_furniture(each) or _is_passed_over(each)]:
        element.drop_tree()
    if next(content.iter(*HEADINGS), None) is None and (title := page.findtext(".//title")):
        heading = parse(tag("h1", escape(title))).find(".//h1")
        heading.tail, content.text = content.text, None
        content.insert(0, heading)
    return content


def _content(page: Element) -> Element:
    for query in ("//article", "//main | //*[@role='main']", "//body"):
        found = page.xpath(query)
        if len(found) == 1 and (query != "//article" or found[0].find(".//h1") is not None):
            return found[0]
    return page


def _is_furniture(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '') if element.tag == 'div' else ''}".lower()
    if "section" in names.split() or (element.tag == "aside" and _NOTE_NAME.search(names)):
        return False
    if element.tag in FURNITURE_TAGS or element.get("role") in FURNITURE_ROLES or _FURNITURE_NAME.search(names):
        # Themes also give such names to what holds the whole page.
        return element.tag == "nav" or element.find(".//h1") is None
    return False


def _is_passed_over(element: Element) -> bool:
    """Of hidden wordings side by side, a script shows one. The last is the fallback."""
    if element.get("hidden") is None or element.tag in BLOCK_TAGS:
        return False
    following = element.getnext()
    return following is not None and following.get("hidden") is not None
