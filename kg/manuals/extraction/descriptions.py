"""Choosing the sentence or two that explain a thing."""

import re
from textwrap import shorten

from kg.manuals.document import Text
from kg.manuals.extraction.captions import CLICK_VERBS, QUOTES
from kg.manuals.extraction.statements import Quality

MAX_LENGTH = 300  # characters, which leaves an answer room to name the thing
TWO_SENTENCES_LENGTH = 240
LEAST_OTHER_WORDS = 5  # besides the name; "Click OK" explains nothing
LEAST_USE_WORDS = 8

_LEADS = re.compile(rf"(?:(?:The|An?|With the|Using the|Clicking(?: on)?(?: the)?|Pressing) )?[{QUOTES}]?")
_EXPLAINS = re.compile(
    rf"[{QUOTES}]?(?: \([^()]{{1,40}}\))?,? (?:[a-z]+ ){{0,2}}?(?:[a-z]{{2,}}s|is|can|will|you can)\b"
)
_PLACED = re.compile(rf"(?:\w+[:,] )?(?:In|Under|With|From)(?: the)? [{QUOTES}]?")
_AIM_BEFORE = re.compile(r"(?:^|, )(?:To|to|If you (?:want|need|would)|You can|In order to) ")
_AIM_AFTER = re.compile(
    rf"[{QUOTES})]*(?: [\w-]+){{0,5}}?,? (?:to|which|so that|if you want) (?!the\b|an?\b|[A-Z\d])\w"
)
_NAVIGATES = re.compile(rf"\b(?:{CLICK_VERBS})\b", re.IGNORECASE)
_EXPLAINS_NOTHING = re.compile(
    rf"^(?:See|Please see|Refer to|[{QUOTES}][^{QUOTES}]*[{QUOTES}]?\.?$)(?!\w)|\b(?:TODO|FIXME)\b"
    r"|^[^.]{0,60}\b(?:described|explained|covered) (?:in|with|above|below|here)\b"
)
_REFERS_BACK = re.compile(r"(?:To \w+|For) (?:so|this|that|it|them)\b|(?:It|This) (?:is|can)\b|\w+ it with\b")
_STEP_WORDS = re.compile(r"^(?:Next|Then|Now|Finally|First|Also|Alternatively|Optional(?:ly)?)[,:]? (\w)")


def opening(text: Text) -> str:
    """Its first sentence, and the second if both are short."""
    ends = [end for _, end in text.sentence_spans()][:2]
    if len(ends) == 2 and ends[1] <= TWO_SENTENCES_LENGTH and not text.plain[: ends[1]].endswith(":"):
        return as_description(text.plain[: ends[1]])
    return as_description(text.plain[: ends[0]]) if ends else ""


def as_description(sentence: str) -> str:
    text = _STEP_WORDS.sub(lambda found: found[1].upper(), sentence.strip(" :;,"))
    text = shorten(text[:1].upper() + text[1:], MAX_LENGTH, placeholder="\u2026")
    if (" " not in text and text.isascii()) or _EXPLAINS_NOTHING.search(text):
        return ""
    text += "\u2026" * sentence.endswith(":")  # a list follows
    return text if text.rstrip(f"){QUOTES}").endswith((".", "!", "?", "\u2026")) else f"{text}."


def with_antecedent(sentence: str, previous: str) -> str:
    """A sentence such as "To do so, click X" needs the sentence before it."""
    both = f"{previous} {sentence}"
    return both if previous.endswith(".") and _REFERS_BACK.match(sentence) and len(both) <= MAX_LENGTH else sentence


def quality_of(sentence: str, start: int, end: int) -> Quality:
    """How well a sentence explains what it names from `start` to `end`."""
    before, after = sentence[:start], sentence[end:]
    others = len(before.split()) + len(after.split())
    if others < LEAST_OTHER_WORDS or sentence.endswith("?"):
        return Quality.NONE
    if _LEADS.fullmatch(before) and _EXPLAINS.match(after):
        return Quality.SUBJECT
    if _PLACED.fullmatch(before) or _AIM_AFTER.match(after) or _AIM_BEFORE.search(before):
        return Quality.PURPOSE
    return Quality.USE if others >= LEAST_USE_WORDS and len(_NAVIGATES.findall(sentence)) < 2 else Quality.NONE
