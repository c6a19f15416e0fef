"""Telling a speaker's label, "Ann:", from a spoken term, "Opacity:". In doubt, the words stay."""

import re
from collections import Counter
from collections.abc import Sequence

_NUMBERED = r"(?i:speaker|spk)[ _-]?(?:\d{1,3}|[A-Z])"
_ROLES = "MAN|WOMAN|NARRATOR|INSTRUCTOR|PRESENTER|TEACHER|STUDENT|PROFESSOR|AUDIENCE|INTERVIEWER|SPEAKER"
_PRONOUNS = r"(?i:\((?:he|she|they) ?/[a-z/ ]{2,20}\))"
_CERTAIN = re.compile(
    rf"(?:[\[(]({_NUMBERED})[\])]:?|({_NUMBERED}|(?:{_ROLES})(?: \d)?|[^:\n]{{1,60}} {_PRONOUNS}):)(?:\s|\Z)"
)
_POSSIBLE = re.compile(r"([^:\n]{1,80}):(?:\s|\Z)")
_NAME = re.compile(r"\[?[^\W\d_]+(?:[ '.-]{1,2}[^\W\d_]+){0,3}\]?")
_HEADING = re.compile(
    r"(?:pro )?(?:tip|note|step|hint|warning|example|shortcut|option|important|remember|question|answer|windows|mac"
    r"|macos|linux|before|after|input|output|result|next|then|first|part)(?: \w+)?",
    re.IGNORECASE,
)
MOST = 0.8


def split_labels(texts: Sequence[str]) -> list[tuple[str, str]]:
    """For each cue of a file: the speaker that it names, or nothing, and the rest of it."""
    certain = [_CERTAIN.match(text) for text in texts]
    labels = [sure or _POSSIBLE.match(text) for sure, text in zip(certain, texts, strict=True)]
    parts = [
        (label[label.lastindex or 0], text[label.end() :]) if label else ("", text)
        for label, text in zip(labels, texts, strict=True)
    ]
    people = _people(parts)
    return [
        part if sure or part[0] in people else ("", text)
        for sure, part, text in zip(certain, parts, texts, strict=True)
    ]


def _people(parts: list[tuple[str, str]]) -> set[str]:
    """A file that names speakers does so from its first cue, and they speak again. A list names each term once."""
    if not parts or not parts[0][0]:
        return set()
    spoken = {word for _, rest in parts for word in re.findall(r"\w+", rest)}
    # A term also comes up in lower case, and what follows it carries on its sentence.
    turns = Counter(name for name, _ in parts if name and not _HEADING.fullmatch(name))
    opening = {name for name, rest in parts if not rest[:1].islower()}
    names = {name: count for name, count in turns.items() if name in opening and name.lower() not in spoken}
    again = {name for name, count in names.items() if count > 1}
    # Meeting programs label every cue, with whatever people call themselves.
    if sum(names.values()) >= MOST * len(parts) and 2 * sum(names[name] for name in again) > len(parts):
        return set(turns)
    again = {name for name in again if _NAME.fullmatch(name) and (name.istitle() or name.isupper())}
    return again if parts[0][0] in again or len(again) > 1 else set()
