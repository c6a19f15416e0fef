"""The names of windows, tools and controls in a sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg.manuals.document import Style, Text
from kg.manuals.extraction.captions import CLICK_VERBS, OPENING_WORDS, QUOTES, is_caption, is_usual_caption, tidy
from kg.manuals.extraction.keys import MODIFIERS

WINDOW_WORDS = {
    **dict.fromkeys(("dialog box", "dialog window", "dialog", "dialogue", "window", "wizard"), "dialog"),
    **dict.fromkeys(("panel", "pane", "docker", "dock", "toolbar", "sidebar", "deck"), "panel"),
    "tool": "tool",
}
# What a manual calls a control, and the word that ends the concept's name.
CONTROL_WORDS = {
    **dict.fromkeys(("toolbar button", "button", "icon"), "Button"),
    **dict.fromkeys(("check box", "checkbox", "tick box"), "Check Box"),
    **dict.fromkeys(("text box", "textbox", "text field", "input field"), "Text Box"),
    **dict.fromkeys(
        (f"drop{gap}down{kind}" for kind in (" menu", " list", "") for gap in ("", "-", " ")), "Dropdown List"
    ),
    "radio button": "Radio Button", "combo box": "Combo Box", "slider": "Slider", "tab": "Tab",
    **dict.fromkeys(("option", "field", "box", "list", "setting", "parameter", "toggle", "switch", "command"), ""),
}  # fmt: skip
MAX_NAME_WORDS = 4  # of a window's name that has no markup
CUE_LENGTH = 40  # characters

_KINDS = "|".join(sorted((*WINDOW_WORDS, *CONTROL_WORDS, "menu"), key=len, reverse=True))
_KIND_AFTER = re.compile(rf"[\u2026\"'\u201d\u2019]?[ -]({_KINDS})(s?)\b(?!-)", re.IGNORECASE)
_KIND_BEFORE = re.compile(rf"\b(?:the|on) ({_KINDS}) [\"'\u201c\u2018]?$", re.IGNORECASE)
_WINDOW_ENDING = re.compile(rf"(.+?) ({'|'.join(WINDOW_WORDS)})", re.IGNORECASE)
_PLAIN_NAME = re.compile(
    rf"\b[Tt]he ((?:[A-Z][\w/-]*)(?: (?:(?:and|&|to|of|by) )?[A-Z][\w/-]*){{0,{MAX_NAME_WORDS - 1}}}?)"
    rf"(?= (?i:{_KINDS})\b)"
)
_QUOTED = re.compile(rf"(?<!\w)[{QUOTES}]([A-Z][^{QUOTES}]{{1,60}})[{QUOTES}](?!\w)")
_CLICKED = re.compile(rf"\b({CLICK_VERBS}|under|set)(?: on| to)?(?: the)?:? [\"'\u201c]?$", re.IGNORECASE)
# Where it is, or a phrase, or a path.
_NO_WINDOW = re.compile(r"^(?:Left|Right|Top|Bottom|Upper|Lower|Main|Side|Pop-?up)$| (?:to|in|of|the|new|this)$| - ")
_FIRM_VERB = re.compile(r"click|press|hit|tap|(?:un)?(?:check|tick)|(?:en|dis)abl|(?:de)?activat|toggl|under|set")


class Name(NamedTuple):
    start: int
    end: int  # after the word that says what it is
    type: str  # dialog, panel, tool, menu or option
    caption: str
    sure: bool = True
    part: str = ""
    declared: bool = False  # by its markup, as against bold or quotes


def window_named(title: str) -> tuple[str, str] | None:
    """The type and the caption, if the title is like "Scale Image dialog"."""
    found = _WINDOW_ENDING.fullmatch(title)
    if not found or not is_caption(caption := tidy(found[1])) or _NO_WINDOW.search(caption):
        return None
    first = caption.split()[0].lower()
    is_phrase = " " in caption and (first.endswith("ing") or re.search(r"\b(?:the|a|an|in|with)\b", caption, re.I))
    if is_phrase or caption.lower() in OPENING_WORDS:
        return None
    return WINDOW_WORDS[found[2].lower()], _full(caption, found[2])


def names_in(text: Text, taken: list[tuple[int, int]]) -> list[Name]:
    """`taken` are the parts that are keys or menu paths."""
    found: list[Name] = []
    for start, end, styles in _candidates(text):
        is_free = not any(start < last and first < end for first, last in (*taken, *(each[:2] for each in found)))
        if is_free and (name := _name(text, start, end, styles)):
            found.append(name)
    return sorted(found)


def _candidates(text: Text) -> Iterator[tuple[int, int, set[Style]]]:
    for start, end in dict.fromkeys((each.start, each.end) for each in text.marks):
        yield start, end, {each.style for each in text.marks if (each.start, each.end) == (start, end)}
    yield from ((*each.span(1), {Style.EMPHASIS}) for each in _QUOTED.finditer(text.plain))
    yield from ((*each.span(1), set()) for each in _PLAIN_NAME.finditer(text.plain))


def _full(caption: str, kind: str) -> str:
    """A toolbar and a panel may have the same name."""
    return f"{caption} Toolbar" if kind.lower() == "toolbar" else caption


def _name(text: Text, start: int, end: int, styles: set[Style]) -> Name | None:
    caption, before = tidy(text.plain[start:end]), text.plain[max(0, start - CUE_LENGTH) : start]
    declared = bool(styles & {Style.LABEL, Style.MENU})
    after = _KIND_AFTER.match(text.plain, end)
    if not is_caption(caption) or caption.lower() in MODIFIERS or Style.KEY in styles:
        return None
    if styles and not (after and after[1].lower() in CONTROL_WORDS) and (window := window_named(caption)):
        return Name(start, end, *window, sure=declared or is_usual_caption(window[1]))
    said = after or _KIND_BEFORE.search(before)
    kind, stop = (said[1].lower() if said else ""), (after.end() if after else end)
    usual = declared or is_usual_caption(caption)
    if kind in WINDOW_WORDS:
        if (after and after[2]) or _NO_WINDOW.search(caption) or caption.lower() in OPENING_WORDS:
            return None
        if caption.isupper() and not usual:  # the name of a program or a format
            return None
        return Name(start, stop, WINDOW_WORDS[kind], _full(caption, kind), usual and bool(styles or after))
    if kind == "menu":
        return Name(start, stop, "menu", caption, sure=False)
    if kind:
        vague = kind in ("field", "list", "box", "parameter", "command") and not declared  # also said of data
        sure = not vague and bool(styles)
        return Name(start, stop, "option", caption, sure, CONTROL_WORDS[kind], sure) if usual else None
    if declared:
        return Name(start, end, "option", caption, Style.LABEL in styles, declared=True)
    if styles - {Style.LINK} and usual and (clicked := _CLICKED.search(before)):
        return Name(start, end, "option", caption, bool(_FIRM_VERB.match(clicked[1].lower())))
    return None
