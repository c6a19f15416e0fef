"""Telling an app's own captions from the user's data, running text and OCR debris, and mending them."""

import re
from enum import Enum
from functools import lru_cache

from kg.text.english import MODIFIER_NAMES
from kg.text.interface import is_interface_word, nearest_interface_word

MODIFIERS = MODIFIER_NAMES | {"ctri": "Ctrl", "ctr": "Ctrl", "ctrt": "Ctrl"}  # as OCR reads them
# A list with these is a file chooser's.
USUAL_FOLDERS = frozenset({"Home", "Desktop", "Documents", "Downloads", "Music", "Pictures", "Videos", "Trash"})
MOST_WORDS = 7
LEAST_LETTERS = 3

_MODIFIER = "|".join(sorted(MODIFIERS, key=len, reverse=True))
_KEY = r"F\d\d?|[A-Z][a-z]{1,9}(?: (?:Up|Down))?|\S"
_CHORD = re.compile(rf"\(?((?:(?i:{_MODIFIER}) ?[+ ] ?|[⌘⌃⇧⌥] ?)+)({_KEY})\)?$")
_LONE_KEY = re.compile(r"F\d\d?|Delete|Del|Home|End|Tab|Insert|Page ?(?:Up|Down)|[A-Z\d+=#|%-]")
# An icon before a caption is read as a letter or two; an arrow, a slider's end or a value may follow it.
_ICON = re.compile(r"^(?:[\W_]+|(?:\w|II) (?=[A-Z])|[^\x00-\u024f]{1,2}\W*(?=[A-Z])|[A-HJ-Za-z](?=[A-Z][a-z]{2})|Q )+")
_TAIL = re.compile(r"(?:[\s.,…>\u203a▸▶\u00d7|_\[\]?-]|(?<=[a-z)]) ?X$| X$|\s[-+]?\d[\d.,]*\s?(?:%|px)?$)+$")
# What files, addresses, code, dates and coordinates have, and captions do not.
_DATA = re.compile(
    r'\w[._]\w|[\\@#"\[\]{}<>=$~*;!|]|(?:^|\s)/\w|/.*/|\d{3}|\d[:,/]\d|%\d|\s\s|\x27$|^NULL$|[^\x00-\u024f]'
)
_PROSE = re.compile(
    r"^(?:This|The|These|If|You|It|Here|There|We|Please|When)\b|\b(?:a|an|the|or|and|of|is|are|which|that)$"
    r"|[a-z][.,]+ |\b(?:which|(?:is|are) not)\b"
)
_TITLE_BREAK = re.compile(r"\s?(?:[\u2013\u2014]|::|\|)\s?|\s-\s?|:\s|\s(?=[/~]\w)")
_WORD = re.compile(r"[^\W\d_]+")


class Trust(Enum):
    """How far a text's place vouches for it: the share of its words that must be usual in interfaces."""

    BODY = 0.66  # anywhere in a window
    TITLE = 0.5
    COMMAND = 0.0  # a row of a menu, or a label with a colon


@lru_cache(maxsize=50_000)
def caption(text: str, trust: Trust = Trust.BODY) -> str:
    """A control's name in a run of text, or nothing for a value, a file's name or a sentence."""
    text = _TAIL.sub("", re.split(r":(?!\S)", _ICON.sub("", without_keys(text).strip()))[0])
    text = re.sub(r"\s*\([^)]*$", "", text)
    if text == "OK":
        return text
    found = _WORD.findall(text)
    if not found or not text[0].isupper() or len(found) > MOST_WORDS or max(map(len, found)) < LEAST_LETTERS:
        return ""
    if _DATA.search(text) or _PROSE.search(text) or ":" in text or text.count("(") != text.count(")"):
        return ""
    text = _WORD.sub(lambda word: _mended(word[0]), text)
    telling = [word for word in _WORD.findall(text) if len(word) >= LEAST_LETTERS]
    usual = sum(map(is_interface_word, telling))
    return text if usual >= trust.value * len(telling) and all(map(_is_pronounceable, telling)) else ""


def is_data(text: str) -> bool:
    """Whether a text is clearly a value or a name of the user's, as against a caption that was merely misread."""
    found = [word for word in _WORD.findall(text) if len(word) >= LEAST_LETTERS]
    if not found:
        return any(map(str.isdigit, text))
    if caption(text):
        return caption(text) in USUAL_FOLDERS
    return bool(_DATA.search(text.lstrip("*")) or not any(map(is_interface_word, found)))


def title_parts(title: str) -> list[str]:
    """The parts of a window's title that are the app's. Others name the open document."""
    parts = (re.sub(r"\s\([a-z][^)]*\)", "", part) for part in _TITLE_BREAK.split(title))
    return [found for part in parts if (found := caption(part, Trust.TITLE))]


def without_keys(text: str) -> str:
    return _CHORD.sub("", text)


def keys_in(text: str, alone: bool) -> tuple[list[str], str] | None:
    """The modifiers and the key at the end of a menu's row. `alone`: the text stands apart from the row's caption."""
    if chord := _CHORD.search(text):
        return [MODIFIERS[each.casefold()] for each in re.findall(_MODIFIER, chord[1], re.IGNORECASE)], chord[2]
    return ([], text) if alone and _LONE_KEY.fullmatch(text) else None


def _mended(word: str) -> str:
    """An underlined letter or the pointer makes OCR miss by one: "Eilter"."""
    if is_interface_word(word) or not word[1:].islower():
        return word
    near = nearest_interface_word(word)
    return word if near is None else near.capitalize() if word[0].isupper() else near


def _is_pronounceable(word: str) -> bool:
    return word.isupper() or is_interface_word(word) or bool(re.search("[aeiouy]", word.lower()))
