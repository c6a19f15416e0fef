"""The cues of SRT, WebVTT, SBV and ASS text.

pysubs2 and webvtt-py take an arrow, a number or two times in a cue's text for structure, and drop it without a word.
Tutorials are full of such text, so here a line's place in the file also decides what it is.
"""

import re
from collections.abc import Iterator

from kg.errors import BadInputError
from tutorials.transcripts.captions import Caption, check_length

_STAMP = r"(?:\d{1,2}:)?\d{1,3}:\d{1,2}(?:[.,:]\d{1,9})?"
_TIMING = re.compile(rf"({_STAMP})[ \t]*(?:-{{1,3}}|[\u2013\u2014])>[ \t]*({_STAMP})(?![\d:])(.*)")
_SBV_TIMING = re.compile(r"(\d{1,2}:\d\d?:\d\d?\.\d{1,9}), ?(\d{1,2}:\d\d?:\d\d?\.\d{1,9})()")
_STARTS_WITH_TIME = re.compile(r"^[^\S\n]*+-?\d++:\d.*", re.MULTILINE)
_SETTINGS = re.compile(r"(?:\s++\w++:\S++)*+")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|\Z)")
_ASS_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_ASS_LINE = re.compile(r"^[ \t]*+(format|dialogue):(.*)", re.IGNORECASE | re.MULTILINE)
_ASS_ESCAPE = re.compile(r"(\b[A-Za-z]:\\\S*)|\\[Nnh]|\{[=*][^{}]*\}|\{\}")
_ASS_DRAWING = re.compile(r"\{[^{}]{0,500}\\p[1-9][^{}]*+\}[^{]*")


def timed_blocks(text: str) -> Iterator[Caption]:
    """The cues of SRT, WebVTT or SBV: each has whatever lies between its times and the next cue's name or number."""
    webvtt = text[:6].upper() == "WEBVTT"
    cue, start, number, spaced = None, 0, None, False
    for line, timing in _timings(text, webvtt):
        body = text[start : line.start()]
        above, _, last = body.rstrip().rpartition("\n")
        last, adjacent = last.strip(), body[len(body.rstrip()) :].count("\n") == 1
        apart = "\n" in above and not above.rpartition("\n")[2].strip()
        counted = last.isdecimal() and len(last) < 10 and timing.re is _TIMING
        if cue is None:
            spaced = counted and not adjacent
            named = counted
        elif counted:
            named = (adjacent or spaced) and (apart or int(last) - 1 == number)
        else:
            named = webvtt and adjacent and apart and bool(above.strip() or above.endswith("\n"))
        number = int(last) if counted and named else None
        if cue:
            yield _with_text(cue, above if named else body, webvtt)
        rest = "" if _SETTINGS.fullmatch(timing[3]) else timing[3]
        cue, start = Caption(_seconds(timing[1]), _seconds(timing[2]), rest), line.end()
    if cue:
        yield _with_text(cue, text[start:], webvtt)
    elif not webvtt:
        raise BadInputError("it has no timed cues. Save it as SRT, WebVTT, ASS, SBV or Whisper's JSON.")


def _timings(text: str, webvtt: bool) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The lines that give a cue's times. The first decides which of the two spellings the file has."""
    patterns, first, quoted = [_TIMING, _SBV_TIMING], True, 0
    for line in _STARTS_WITH_TIME.finditer(text):
        written = line[0].strip()
        timing = next(filter(None, (pattern.fullmatch(written) for pattern in patterns)), None)
        above = text[max(0, line.start() - 300) : line.start()].split("\n")
        earlier, previous, _ = (each.strip() for each in ["", "", *above][-3:])
        heads_block = not previous or (not earlier and (previous.isdecimal() or (webvtt and "-->" not in previous)))
        if first or heads_block:
            if not timing and "-->" in written:
                raise BadInputError(
                    f"{written[:80]!r} is not a cue's times. Write them like 00:00:01,500 --> 00:00:04,000"
                )
        elif timing and not _is_exact(timing, numbered=previous.isdecimal()):
            timing = None
        if timing:
            patterns, first = [timing.re], False
            yield line, timing
        else:
            check_length(quoted := quoted + len(line[0]) + 1)


def _is_exact(timing: re.Match[str], numbered: bool) -> bool:
    """Amid a cue's words, "16:9 --> 4:3" is more of them. Exact times there mean that a blank line is missing."""
    fraction = re.search("[.,]", timing[1] + timing[2])
    return bool(_SETTINGS.fullmatch(timing[3]) and (fraction or (numbered and timing[1].count(":") == 2)))


def _with_text(cue: Caption, body: str, webvtt: bool) -> Caption:
    check_length(len(body))
    if webvtt:
        first, *others = re.split(r"\n[ \t]*\n", body)
        body = "\n".join([first, *(block for block in others if not _NOT_A_CUE.match(block.lstrip()))])
    # Converters leave ASS's line break in other formats, where it must not be mistaken for part of C:\Users\Notes.
    body = re.sub(r"(?<=[\w.,!?])\\N(?=[A-Z][a-z]|- )|(?<=[.,!?])\\N", "\n", body)
    return Caption(cue.begin, cue.end, (cue.text + body).strip())


def _seconds(stamp: str) -> float:
    clock, _, fraction = stamp.replace(",", ".").partition(".")
    parts = clock.split(":")
    if len(parts) == 4:
        fraction = parts.pop()
    whole = sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
    return round(whole + float(f"0.{fraction or 0}"), 3)


def dialogue_lines(text: str) -> Iterator[Caption]:
    """The cues of ASS or SSA. Styles and attachments are of no use here, and are where files depart from the rules."""
    fields = _ASS_FIELDS
    for line in _ASS_LINE.finditer(text):
        check_length(len(line[2]))
        if line[1].lower() == "format":
            named = [name.strip().lower() for name in line[2].split(",")]
            fields = named if {"start", "end", "text"} <= set(named) else fields
            continue
        values = dict(zip(fields, line[2].split(",", len(fields) - 1), strict=False))
        times = [values.get(key, "").strip() for key in ("start", "end")]
        if len(values) < len(set(fields)) or not all(re.fullmatch(f"-?{_STAMP}", time) for time in times):
            raise BadInputError(
                f"the Dialogue line {line[2].strip()[:80]!r} does not fit its Format line. Save the file again."
            )
        begin, end = (0.0 if time.startswith("-") else _seconds(time) for time in times)
        yield Caption(begin, end, dialogue_text(values["text"]))


def dialogue_text(text: str) -> str:
    """Without drawings and escapes. Styles stay, as in other formats, since they show which word is highlighted."""
    return _ASS_ESCAPE.sub(
        lambda found: found[1] or {"\\N": "\n", "\\n": "\n", "\\h": " "}.get(found[0], ""), _ASS_DRAWING.sub("", text)
    )
