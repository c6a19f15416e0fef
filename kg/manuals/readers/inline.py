"""Collecting the running text of HTML, with its marks."""

import re
import unicodedata

from kg.manuals.document import Mark, Picture, Style, Text
from kg.manuals.readers.markup import Element

TAG_STYLES = {
    "b": Style.STRONG, "strong": Style.STRONG, "i": Style.EMPHASIS, "em": Style.EMPHASIS, "cite": Style.EMPHASIS,
    "code": Style.CODE, "tt": Style.CODE, "samp": Style.CODE, "kbd": Style.KEY,
}  # fmt: skip
# The classes that DocBook, DITA, Sphinx, Asciidoctor and help authoring tools write.
CLASS_STYLES = {
    **dict.fromkeys(("guilabel", "guibutton", "uicontrol", "wintitle", "ui", "ui-element", "button"), Style.LABEL),
    **dict.fromkeys(("guimenu", "guisubmenu", "guimenuitem", "menuselection", "menuchoice"), Style.MENU),
    **dict.fromkeys(("menucascade", "menuseq", "menuitem", "submenu", "menupath"), Style.MENU),
    **dict.fromkeys(("keycap", "keycombo", "keycode", "keyseq", "keys", "key", "kbd", "shortcut"), Style.KEY),
    **dict.fromkeys(("bold", "strong", "emph"), Style.STRONG),
}
MAX_MARK_LENGTH = 200  # characters; a longer stretch of bold names nothing

_TEMPLATE_TAG = re.compile(r"\{%[^{}]{0,500}%\}|\{\{[^{}]{0,500}\}\}|\{#[^{}]{0,500}#\}|<%[^<>]{0,500}%>")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")


def classes_of(element: Element) -> list[str]:
    return str(element.get("class", "")).lower().split()


def style_of(element: Element) -> Style | None:
    if named := next(filter(None, map(CLASS_STYLES.get, classes_of(element))), None):
        return named
    if element.tag == "a" and element.get("href"):
        return Style.LINK
    return Style.STRONG if _BOLD.search(element.get("style", "")) else TAG_STYLES.get(element.tag)


class TextBuilder:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._marks: list[Mark] = []
        self._pictures: list[Picture] = []
        self._space = False  # one is due before the next word
        self.length = 0

    def add(self, text: str | None, literal: bool = False) -> None:
        """Unless it is `literal`, what a site's generator would fill in is left out."""
        if not text:
            return
        text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text if literal else _TEMPLATE_TAG.sub("", text)))
        if words := " ".join(text.split()):
            words = f" {words}" if self.length and (self._space or text[0].isspace()) else words
            self._pieces.append(words)
            self.length += len(words)
            self._space = False
        self._space = self._space or text[-1:].isspace()

    def mark(self, start: int, style: Style) -> None:
        """From `start` to the present end."""
        if 0 < self.length - start <= MAX_MARK_LENGTH or style is Style.LINK:
            self._marks.append(Mark(start, self.length, style))

    def picture(self, source: str, caption: str) -> None:
        self._pictures.append(Picture(self.length, source, " ".join(caption.split())))

    def text(self) -> Text:
        plain = "".join(self._pieces)
        marks = {each._replace(start=each.start + plain.startswith(" ", each.start)) for each in self._marks}
        ordered = sorted((each for each in marks if each.start < each.end), key=lambda m: (m[0], -m[1], m[2].value))
        return Text(plain, tuple(ordered), tuple(self._pictures))
