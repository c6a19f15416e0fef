"""Reducing subtitle cues to what was said: no markup, sound effects, speakers' names or repeats."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tutorials.times import parse_time

SECONDS_PER_WORD = 0.4
# Only the tags that subtitles use: a tutorial may well speak of <Enter> or <div>.
_TAG = re.compile(r"</?(?:[bcisuv]|font|span|em|strong|lang|ruby|rt)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>|\\N", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^<>]+)>")
_WORD_TIME = re.compile(r"<((?:\d+:)?\d\d:[0-5]\d\.\d{1,3})>")
_SOUND_LINES = re.compile(r"\A(?:(?:\[[^\[\]]*\]|\([^()]*\)|[♪♫][^\n]*)(?:\n|\Z))+")
_SOUND_WORD = re.compile(
    r"[\[(]\s*(?:music|applause|laugh\w*|inaudible|silence|cough\w*|sigh\w*|blank_audio|__)\s*[\])]|[♪♫]", re.IGNORECASE
)
_NEW_SPEAKER = re.compile(r"^(?:>>+ ?|- (?=\w\w))", re.MULTILINE)
_LABEL = re.compile(r"^(Speaker[ _]\w+|[A-Z][^\W\d]+(?:[ '.-]{1,2}[A-Z][^\W\d]*){0,3}):(?:[ \n]|\Z)")


@dataclass(frozen=True)
class Caption:
    """A cue or, where words have their own times, a word."""

    begin: float
    end: float
    text: str
    speaker: str = ""


def spoken(cues: Sequence[Caption]) -> list[Caption]:
    """Cues as a file has them become plain text, in order, each said once."""
    ordered = sorted(dict.fromkeys(cues), key=lambda cue: cue.begin)
    plain = [_without_markup(cue) for cue in ordered]
    # A styled file may draw one line several times, in layers.
    plain = _unrolled([cue for cue in dict.fromkeys(plain) if cue.text])
    said = [cue for each in plain if (cue := replace(each, text=_without_sounds(each.text))).text]
    return [word for cue in _with_ends(_without_labels(said)) for word in _timed_words(cue)]


def _without_markup(cue: Caption) -> Caption:
    voice = _VOICE.search(cue.text)
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", cue.text)))
    text = re.sub("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff\ud800-\udfff]", "", text)
    lines = (" ".join(line.split()) for line in text.splitlines())
    return replace(cue, text="\n".join(filter(None, lines)), speaker=voice[1] if voice else cue.speaker)


def _unrolled(cues: list[Caption]) -> list[Caption]:
    """Rolling captions show each line again, above the next one."""
    lines = [_WORD_TIME.sub("", cue.text).split("\n") for cue in cues]
    repeats = [0]
    for (before, after), (old, new) in zip(pairwise(cues), pairwise(lines), strict=True):
        shared = (count for count in range(min(len(old), len(new), 4), 0, -1) if old[-count:] == new[:count])
        repeats.append(next(shared, 0) if after.begin - before.end < 0.5 else 0)
    # In other files, a line that comes twice was said twice.
    scrolled = any(0 < count < len(new) for count, new in zip(repeats, lines, strict=False))
    timed = any(_WORD_TIME.search(cue.text) for cue in cues)
    if not timed and not (scrolled and sum(map(bool, repeats)) >= len(cues) / 3):
        return cues
    return [
        replace(cue, text="\n".join(cue.text.split("\n")[count:])) for cue, count in zip(cues, repeats, strict=False)
    ]


def _without_sounds(text: str) -> str:
    return _SOUND_WORD.sub("", _SOUND_LINES.sub("", _NEW_SPEAKER.sub("", text))).strip()


def _without_labels(cues: list[Caption]) -> list[Caption]:
    """ "Ann:" names a speaker only in a file that opens with such a label and has more; "Tip:" elsewhere is speech."""
    labels = [_LABEL.match(cue.text) for cue in cues]
    labelled = bool(labels and labels[0]) and sum(map(bool, labels)) > 1
    result, speaker = [], ""
    for cue, label in zip(cues, labels, strict=True):
        text = cue.text
        if label and (labelled or (label[1].isupper() and label[0].endswith("\n"))):
            speaker, text = label[1], text[label.end() :]
        if text:
            result.append(replace(cue, text=text, speaker=cue.speaker or speaker))
    return result


def _with_ends(cues: list[Caption]) -> Iterator[Caption]:
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        end = cue.end if cue.end > cue.begin else cue.begin + SECONDS_PER_WORD * len(cue.text.split())
        # One person's line may stay on screen during their next, but they don't say both at once.
        if following and following.speaker == cue.speaker and following.begin > cue.begin:
            end = min(end, following.begin)
        yield replace(cue, end=end)


def _timed_words(cue: Caption) -> Iterator[Caption]:
    parts = _WORD_TIME.split(cue.text)
    times = [cue.begin, *sorted(min(max(parse_time(stamp), cue.begin), cue.end) for stamp in parts[1::2]), cue.end]
    for text, (begin, end) in zip(parts[::2], pairwise(times), strict=True):
        if words := text.split():
            # The time until the next word includes any pause, which tells where sentences end.
            end = min(end, begin + 2 * SECONDS_PER_WORD * len(words)) if len(parts) > 1 else end
            yield Caption(begin, end, " ".join(words), cue.speaker)
