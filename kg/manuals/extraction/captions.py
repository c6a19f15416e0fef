"""Telling a caption of the interface from the other things that manuals set in bold or in quotes."""

import re

from kg.text.interface import is_interface_word

MAX_WORDS = 7
MAX_LENGTH = 60  # characters
LEAST_USUAL_SHARE = 0.66  # of a caption's words, where only bold or quotes vouch for it
QUOTES = "'\"\u2018\u2019\u201c\u201d\u201e`"
# What the user is told to do with a control.
CLICK_VERBS = (
    r"(?:(?:right|left|double)[- ]?)?click(?:s|ing)?|choos(?:e|ing)|select(?:s|ing)?|press(?:ing)?|tap(?:ping)?|hit"
    r"|(?:un)?(?:check|tick)(?:ing)?|(?:en|dis)abl(?:e|ing)|(?:de)?activat(?:e|ing)|toggl(?:e|ing)|us(?:e|ing)"
    r"|open(?:s|ing)?|go(?:ing)?|navigat(?:e|ing)|pick|access(?:ing)?"
)
# A capitalised word of these begins a sentence, and not a name.
OPENING_WORDS = frozenset({
    "a", "after", "all", "also", "an", "and", "another", "any", "as", "at", "before", "both", "but", "by", "choose",
    "click", "close", "closes", "displays", "double-click", "each", "every", "for", "from", "go", "hit", "if", "in",
    "inside", "into", "it", "its", "just", "most", "navigate", "next", "note", "now", "on", "once", "one", "open",
    "opens", "or", "other", "our", "press", "right-click", "same", "see", "select", "several", "shows", "so", "some",
    "that", "the", "their", "then", "there", "these", "this", "those", "through", "to", "under", "use", "using", "via",
    "what", "when", "where", "which", "while", "with", "within", "you", "your",
})  # fmt: skip
SETTINGS_WINDOWS = frozenset({"preferences", "options", "properties"})  # a path goes on through their pages

_DATA = re.compile(r"\w[._]\w|[\\@#\[\]{}<>=$~*;|\u2192\u201c\u201d\"]|(?:^|\s)/\w|\d{3}|[a-z][.!?] |:|--")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_NUMBERING = re.compile(r"^(?:(?:Chapter|Step|Task) \d+[.:]?|[A-Z]?[\d.]+\.?|[A-Z]\.) ")


def tidy(text: str) -> str:
    """Without quotes, a colon, or the dots that promise a dialog."""
    text = text.strip(f" {QUOTES}").rstrip(f" .,:;\u2026{QUOTES}")
    return text.rstrip(")") if text.count(")") > text.count("(") else text


def title_of(heading: str) -> str:
    """Without its number, its article and its quotes."""
    bare = re.sub(f"[{QUOTES[1:]}]", "", _NUMBERING.sub("", heading).replace("\u2019s", "'s"))
    return tidy(re.sub(r"^The ", "", bare))


def is_caption(text: str) -> bool:
    """Whether it has the shape of one."""
    return (
        0 < len(text) <= MAX_LENGTH
        and len(text.split()) <= MAX_WORDS
        and text[0].isalnum()
        and not text[0].islower()
        and sum(map(str.isalpha, text)) > 1
        and text.count("(") == text.count(")")
        and not _DATA.search(text)
    )


def is_usual_caption(text: str) -> bool:
    """Whether it also has the words of one, which a place or a sample file has not."""
    found = _LETTERS.findall(text)
    usual = sum(map(is_interface_word, found))
    return is_caption(text) and (text.upper() == "OK" or usual >= max(1, LEAST_USUAL_SHARE * len(found)))
