"""Subtitle files: SRT, WebVTT, ASS, SBV and Whisper's JSON, told apart by what they hold."""

import json
import re
import warnings
from pathlib import Path
from typing import Any

from kg.errors import BadInputError, CuegraphError
from kg.runtime.files import read_text
from tutorials.times import parse_time, stamp
from tutorials.transcripts.captions import Caption, spoken

SUFFIXES = (".vtt", ".srt", ".ass", ".ssa", ".sbv", ".json")
MAX_BYTES = 50_000_000
_STAMP = r"(?:(\d{1,2}):)?(\d{1,3}):(\d{1,2})(?:[.,:](\d{1,9}))?"
_TIMING = re.compile(rf"^[ \t]*{_STAMP}[ \t]*-{{1,3}}>[ \t]*{_STAMP}(?![\d:]).*$", re.MULTILINE)
_SBV_TIMING = re.compile(r"^[ \t]*(\d+:\d\d?:\d\d?\.\d+), ?(\d+:\d\d?:\d\d?\.\d+)[ \t]*$", re.MULTILINE)
_ARROW_LINE = re.compile(r"^[ \t]*-?\d+:\d.*-->.*$", re.MULTILINE)
_SEGMENT_LISTS = ("segments", "transcription", "chunks")  # Whisper's own, whisper.cpp's and Transformers'


def read_subtitles(path: Path) -> list[Caption]:
    """What is said, in order. A file with no cues says nothing; a file that is not subtitles is an error."""
    text = re.sub("\r{0,2}\n|\r", "\n", read_text(path, MAX_BYTES)).lstrip("\ufeff \t\n")
    try:
        return spoken(_cues(text)) if text else []
    except CuegraphError as error:
        raise BadInputError(f"Cannot read the subtitles {path}: {error}") from error


def is_transcript(path: Path) -> bool:
    """Whether a JSON file is Whisper's: recorders and downloaders leave other JSON beside a video."""
    with path.open("rb") as stream:
        start = stream.read(2_000_000).replace(b"\0", b"").lower()
    keys = ("start",) if b"[" in start[:8] else _SEGMENT_LISTS
    return b'"text"' in start and any(f'"{key}"'.encode() in start for key in keys)


def _cues(text: str) -> list[Caption]:
    if re.search(r"^\[(script info|events)\]", text, re.IGNORECASE | re.MULTILINE):
        return _substation(text)
    if re.match(r"\{|\[\s*[{\]]", text):
        return _whisper(text)
    text = _SBV_TIMING.sub(r"\1 --> \2", text)
    for line in _ARROW_LINE.findall(text):
        if not _TIMING.match(line):
            raise BadInputError(f"{line[:80]!r} is not a cue's times. Write them like 00:00:01,500 --> 00:00:04,000")
    # The libraries skip, without a word, a cue whose times are spelt loosely.
    text, count = _TIMING.subn(lambda match: f"{_stamp(*match.groups()[:4])} --> {_stamp(*match.groups()[4:])}", text)
    if text[:6].upper() == "WEBVTT":
        return _webvtt(text)
    if not count:
        raise BadInputError("it has no timed cues. Save it as SRT, WebVTT, ASS, SBV or Whisper's JSON.")
    return _subrip(text)


def _stamp(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> str:
    return stamp(3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}"))


def _webvtt(text: str) -> list[Caption]:
    import webvtt

    # A cue's text may begin with a line of spaces, and the blank line before a cue may be missing.
    text = re.sub(r"(-->.*\n)(?:[ \t]*\n)+(?!\s|NOTE|.*\n?.*-->)", r"\1", text)
    blocks = (block.strip() for block in re.split(r"\n[ \t]*\n", text))
    cues = "\n\n".join(_TIMING.sub(r"\n\g<0>", block) for block in blocks if "-->" in block)
    return [
        Caption(parse_time(cue.start), parse_time(cue.end), cue.raw_text)
        for cue in webvtt.from_string(f"WEBVTT\n\n{cues}").captions
    ]


def _subrip(text: str) -> list[Caption]:
    import pysubs2

    events = pysubs2.SSAFile.from_string(text, "srt", keep_html_tags=True)
    return [Caption(event.start / 1000, event.end / 1000, event.text) for event in events]


def _substation(text: str) -> list[Caption]:
    import pysubs2

    # Styles and attachments are of no use here, and are where files differ from the standard.
    lines = [line.strip() for line in text.split("\n") if line.lstrip().startswith("Dialogue:")]
    try:
        with warnings.catch_warnings(action="ignore"):
            events = pysubs2.SSAFile.from_string("\n".join(["[Events]", *lines]), "ssa" if "Marked=" in text else "ass")
    except (ValueError, IndexError, pysubs2.Pysubs2Error) as error:
        raise BadInputError(f"a Dialogue line is damaged ({error}). Save the file again.") from error
    return [Caption(each.start / 1000, each.end / 1000, each.plaintext) for each in events.get_text_events()]


def _whisper(text: str) -> list[Caption]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"it is not valid JSON: {error}.") from error
    if isinstance(data, dict):
        data = next((data[key] for key in _SEGMENT_LISTS if key in data), None)
    if not isinstance(data, list):
        raise BadInputError("it has no list of 'segments', as Whisper writes.")
    captions = []
    for number, segment in enumerate(data, 1):
        try:
            captions += _segment(segment)
        except (CuegraphError, KeyError, TypeError, ValueError, AttributeError) as error:
            raise BadInputError(f"segment {number} needs a start, an end and a text: {str(segment)[:80]}") from error
    return captions


def _segment(segment: dict[str, Any]) -> list[Caption]:
    words = segment.get("words") or []
    if words and all(isinstance(word.get(key), int | float) for word in words for key in ("start", "end")):
        texts = [word.get("word", word.get("text")).strip() for word in words]
        if " ".join(texts).split() == segment["text"].split():
            return [Caption(parse_time(w["start"]), parse_time(w["end"]), t) for w, t in zip(words, texts, strict=True)]
    if "offsets" in segment:
        begin, end = segment["offsets"]["from"] / 1000, segment["offsets"]["to"] / 1000
    else:
        begin, end = segment.get("timestamp") or (segment["start"], segment["end"])
    return [Caption(parse_time(begin), parse_time(end or 0), segment["text"].strip())]
