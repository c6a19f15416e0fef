"""Telling when two spellings are the same caption."""

import re
from functools import lru_cache

from kg.concepts import KEY_TYPES
from kg.text.english import ARTICLES, WIDGET_KINDS
from kg.text.terms import words

_ENDINGS = {
    "option": re.compile(rf"(?<=\S) (?:{'|'.join(WIDGET_KINDS)})$", re.IGNORECASE),
    **dict.fromkeys(("dialog", "panel"), re.compile(r"(?<=\S) (?:dialog|panel|pane|window)$", re.IGNORECASE)),
    "tool": re.compile(r"(?<=\S) tool$", re.IGNORECASE),
}


@lru_cache(maxsize=100_000)
def caption_key(caption: str, kind: str = "") -> str:
    """Without case, spaces, punctuation, plurals, or the word that says that it is of the type `kind`."""
    if kind in KEY_TYPES:
        *modifiers, key = re.split(r"\+(?=.)", caption)
        return " ".join([*sorted(word for each in modifiers for word in words(each)), *(words(key) or [key])])
    bare = _ENDINGS[kind].sub("", caption) if kind in _ENDINGS else caption
    singular = (re.sub(r"(?<=\w\w[^su])s$", "", word) for word in words(bare) if word not in ARTICLES)
    return "".join(singular) or caption


def family(kind: str) -> str:
    """People say "dialog" for a panel, and the other way round."""
    return "window" if kind in ("dialog", "panel") else "keys" if kind in KEY_TYPES else kind
