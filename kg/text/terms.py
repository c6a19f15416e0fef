"""Reducing names, speech and questions to the same terms, so that `Command++` meets "command plus"."""

import re
from functools import lru_cache
from itertools import groupby

import Stemmer

from kg.text.english import ARTICLES, MODIFIER_PATTERN, MODIFIER_TERMS

Terms = tuple[str, ...]

SYMBOLS = {
    "+": "plus", "-": "minus", "=": "equals", "[": "left bracket", "]": "right bracket", "{": "left brace",
    "}": "right brace", "/": "slash", "\\": "backslash", ",": "comma", ".": "period", ";": "semicolon",
    "'": "apostrophe", "`": "backtick", "~": "tilde", "<": "less", ">": "greater", "*": "asterisk", "#": "hash",
}  # fmt: skip
SPELLINGS = {
    "cmd": "command", "ctrl": "control", "opt": "option", "okay": "ok", "esc": "escape", "del": "delete",
    "colour": "color", "colours": "color", "grey": "gray", "centre": "center", "dialogue": "dialog",
    "checkbox": "check box", "checkmark": "check mark", "dropdown": "drop down", "textbox": "text box",
    "spacebar": "space bar", "toolbar": "tool bar", "popup": "pop up", "hotkey": "shortcut", "zero": "0",
}  # fmt: skip
_SYMBOL_KEY = re.compile(rf"\b({MODIFIER_PATTERN})\s?\+\s?([{re.escape(''.join(SYMBOLS))}])(?!\w)")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


def words(text: str) -> list[str]:
    """Lower-case words, with keys' symbols spelled out."""
    text = text.casefold().replace("\u2019", "'").replace("&", " and ").replace("⌘", " command ").strip()
    text = SYMBOLS.get(text) or _SYMBOL_KEY.sub(lambda match: f"{match[1]} {SYMBOLS[match[2]]}", text)
    return [part for word in _WORD.findall(text) for part in SPELLINGS.get(word, word).split()]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer is not safe to share between threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=4096)
def terms(text: str) -> Terms:
    """Stems, with each run of modifier keys in one order, since people say them in any."""
    runs = groupby((stem(word) for word in words(text) if word not in ARTICLES), key=MODIFIER_TERMS.__contains__)
    return tuple(term for are_modifiers, run in runs for term in (sorted(run) if are_modifiers else run))
