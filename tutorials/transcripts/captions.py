"""Reducing subtitle cues to what was said: no markup, sound effects, speakers' names or repeats."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from kg.errors import BadInputError
from tutorials.times import parse_time
from tutorials.transcripts.speakers import split_labels

SECONDS_PER_WORD = 0.4
# Twelve hours of fast speech are 150,000 words or 900,000 characters, and highlighting takes up to two cues a word.
MAX_CUES = 400_000
MAX_CHARACTERS = 2_000_000
FOLLOWS_WITHIN = 0.5  # seconds
# Only the tags that subtitles use: a tutorial may well speak of <Enter> or <div>.
_TAG = re.compile(r"<(/?)([bcisuv]|font|span|em|strong|lang|ruby|rt)([.\s][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_UNPRINTED = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff\ud800-\udfff]")
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s([^<>]+)>")
_WORD_TIME = re.compile(r"<((?:\d{1,2}:)?\d\d:[0-5]\d\.\d{1,3})>")
# Brackets also hold keys, sections and asides, so only those that end by naming a sound are dropped.
_SOUNDS = (
    r"musi(?:c|k|que|ca)|música|muziek|музыка|音楽|音乐|melody|song|jingle|applause?|inaudible|indistinct\w*|silence"
    r"|unintelligible|crosstalk|noises?|static|sounds?|chatter|automated|throat|language|playing|plays|continues|fades"
    r"|(?:laugh|chuckl|cough|sigh|gasp|groan|sneez|sniff|cheer|clap|beep|bark|rumbl|slam|chim|buzz|whoosh|clack|knock"
    r"|whistl|exhal|inhal)(?:s|e|es|ing|ping|ming|ter)?|(?:click|tick|ring)(?:s|ing)|typing"
)
_SOUND_LINE = re.compile(
    rf"^(?:[\[(] ?(?:[\w,'-]{{1,20}}\s){{0,3}}(?:{_SOUNDS}) ?[\])]|[♪♫].*)$", re.IGNORECASE | re.MULTILINE
)
_SOUND_WORD = re.compile(
    r"[\[(]\s*(?:music|applause|laugh\w*|inaudible|silence|cough\w*|sigh(?:s|ing)?|blank_audio|__)\s*[\])]|[♪♫]",
    re.IGNORECASE,
)
_NEW_SPEAKER = re.compile(r"^(?:>>+ ?|- (?=\w\w))", re.MULTILINE)


@dataclass(frozen=True)
class Caption:
    """A cue or, where words have their own times, a word."""

    begin: float
    end: float
    text: str
    speaker: str = ""


def spoken(cues: Iterable[Caption]) -> list[Caption]:
    """Cues as a file has them become plain text, in order, each said once."""
    listed = list(islice(cues, MAX_CUES + 1))
    if len(listed) > MAX_CUES:
        raise BadInputError(f"there are more cues than the limit of {MAX_CUES:,}. Split the video and its subtitles.")
    check_length(max((len(cue.text) for cue in listed), default=0))
    plain = _unhighlighted(sorted(dict.fromkeys(listed), key=lambda cue: cue.begin))
    # A styled file may draw one line several times, in layers.
    plain = _unrolled([cue for cue in dict.fromkeys(plain) if cue.text])
    check_length(sum(len(_WORD_TIME.sub("", cue.text)) for cue in plain))
    said = [_saying(cue, text) for cue in plain if (text := _without_sounds(cue.text))]
    return [word for cue in _with_ends(_without_labels(said)) for word in _timed_words(cue)]


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInputError(
            f"there is more text than the limit of {MAX_CHARACTERS:,} characters. Split the video and its subtitles."
        )


def _saying(cue: Caption, text: str) -> Caption:
    return cue if text == cue.text else Caption(cue.begin, cue.end, text, cue.speaker)


def _without_markup(cue: Caption) -> Caption:
    voice = _VOICE.search(cue.text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _without_tags(_BREAK.sub("\n", cue.text)))
    lines = (" ".join(line.split()) for line in _UNPRINTED.sub("", text).splitlines())
    return Caption(cue.begin, cue.end, "\n".join(filter(None, lines)), voice[1].strip() if voice else cue.speaker)


def _without_tags(text: str) -> str:
    """In "add a <span> here" the tag is a word: it stands alone amid others, and nothing closes it."""
    present = {(closing, name.lower()) for closing, name, _ in _TAG.findall(text)}

    def kept(tag: re.Match[str]) -> str:
        if not tag[2] or tag[3] or ("" if tag[1] else "/", tag[2].lower()) in present:
            return ""
        before, after = text[max(0, tag.start() - 2) : tag.start()], text[tag.end() : tag.end() + 1]
        return tag[0] if re.fullmatch(r"\w ", before) and after in " \n.,!?" else ""

    return _TAG.sub(kept, text) if present else text


def _unhighlighted(cues: list[Caption]) -> list[Caption]:
    """Highlighting shows a line once for each word, in other markup each time. The same markup again is said again."""
    result: list[Caption] = []
    styles: set[str] = set()
    shown = 0
    for cue in cues:
        plain, last = _without_markup(cue), result[-1] if result else None
        styled = bool(_TAG.search(cue.text))
        same = last and (last.text, last.speaker) == (plain.text, plain.speaker)
        if last and same and cue.begin - last.end < FOLLOWS_WITHIN and (styled or styles) and cue.text not in styles:
            result[-1] = replace(last, end=max(last.end, cue.end))
        else:
            result.append(plain)
            styles = set()
            # Known early to be too much, even if rolling shows each line several times.
            check_length((shown := shown + len(_WORD_TIME.sub("", plain.text))) // 4)
        if styled:
            styles.add(cue.text)
    return result


def _unrolled(cues: list[Caption]) -> list[Caption]:
    """Rolling captions show each line again, above the next one."""
    lines = [cue.text.split("\n") for cue in cues]
    repeats = [0]
    for (before, after), (earlier, new) in zip(pairwise(cues), pairwise(lines), strict=True):
        # A line loses its word times as it rolls up. One that has them is being said.
        old = [_WORD_TIME.sub("", line) for line in earlier[-4:]]
        shared = (count for count in range(min(len(old), len(new)), 0, -1) if old[-count:] == new[:count])
        repeats.append(next(shared, 0) if after.begin - before.end < FOLLOWS_WITHIN else 0)
    # In other files, a line that comes twice was said twice.
    scrolled = any(0 < count < len(new) for count, new in zip(repeats, lines, strict=False))
    timed = any(_WORD_TIME.search(cue.text) for cue in cues)
    if not timed and not (scrolled and sum(map(bool, repeats)) >= len(cues) / 3):
        return cues
    return [_saying(cue, "\n".join(new[count:])) for cue, new, count in zip(cues, lines, repeats, strict=False)]


def _without_sounds(text: str) -> str:
    return _SOUND_WORD.sub("", _SOUND_LINE.sub("", _NEW_SPEAKER.sub("", text))).strip()


def _without_labels(cues: list[Caption]) -> list[Caption]:
    if any(cue.speaker for cue in cues):  # the file has a better way to name them
        return cues
    result, speaker = [], ""
    for cue, (name, text) in zip(cues, split_labels([cue.text for cue in cues]), strict=True):
        speaker = name or speaker
        if text:
            result.append(Caption(cue.begin, cue.end, text, speaker))
    return result


def _with_ends(cues: list[Caption]) -> Iterator[Caption]:
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        end = cue.end if cue.end > cue.begin else cue.begin + SECONDS_PER_WORD * len(cue.text.split())
        # One person's line may stay on screen during their next, but they don't say both at once.
        if following and following.speaker == cue.speaker and following.begin > cue.begin:
            end = min(end, following.begin)
        yield Caption(cue.begin, end, cue.text, cue.speaker)


def _timed_words(cue: Caption) -> Iterator[Caption]:
    parts = _WORD_TIME.split(cue.text)
    times = [cue.begin, *sorted(min(max(parse_time(stamp), cue.begin), cue.end) for stamp in parts[1::2]), cue.end]
    for text, (begin, end) in zip(parts[::2], pairwise(times), strict=True):
        if words := text.split():
            # The time until the next word includes any pause, which tells where sentences end.
            end = min(end, begin + 2 * SECONDS_PER_WORD * len(words)) if len(parts) > 1 else end
            yield Caption(begin, end, " ".join(words), cue.speaker)
