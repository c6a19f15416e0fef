"""Subtitle files: SRT, WebVTT, ASS, SBV and Whisper's JSON, told apart by what they hold."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kg.errors import BadInputError, CuegraphError
from kg.runtime.files import read_text
from tutorials.times import parse_time
from tutorials.transcripts.captions import Caption, spoken
from tutorials.transcripts.cue_files import dialogue_lines, timed_blocks

SUFFIXES = (".vtt", ".srt", ".ass", ".ssa", ".sbv", ".json")
MAX_BYTES = 50_000_000
_ASS_SECTION = re.compile(r"^\[(?:script info|events)\]", re.IGNORECASE | re.MULTILINE)
_FIRST_TIMES = re.compile(r"^[ \t]*+\d++:\d", re.MULTILINE)
_SEGMENT_LISTS = ("segments", "transcription", "chunks")  # Whisper's own, whisper.cpp's and Transformers'


def read_subtitles(path: Path) -> list[Caption]:
    """What is said, in order. A file with no cues says nothing; a file that is not subtitles is an error."""
    text = read_text(path, MAX_BYTES, unicode_only=True)
    # Files that were joined have a byte-order mark at each seam.
    for old, new in (("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\ufeff", "")):
        text = text.replace(old, new)
    text = text.lstrip()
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


def _cues(text: str) -> Iterator[Caption]:
    """A file's start decides its format, since later on a cue may quote any other."""
    times = _FIRST_TIMES.search(text)
    if text[:6].upper() != "WEBVTT" and _ASS_SECTION.search(text, 0, times.start() if times else len(text)):
        return dialogue_lines(text)
    return _whisper(text) if re.match(r"\{|\[\s*[{\]]", text) else timed_blocks(text)


def _whisper(text: str) -> Iterator[Caption]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"it is not valid JSON: {error}.") from error
    if isinstance(data, dict):
        data = next((data[key] for key in _SEGMENT_LISTS if key in data), None)
    if not isinstance(data, list):
        raise BadInputError("it has no list of 'segments', as Whisper writes.")
    for number, segment in enumerate(data, 1):
        try:
            yield from _segment(segment)
        except (CuegraphError, KeyError, TypeError, ValueError, AttributeError) as error:
            raise BadInputError(f"segment {number} needs a start, an end and a text: {str(segment)[:80]}") from error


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
