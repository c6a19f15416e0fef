"""The PsTuts-VQA format: a JSON list of videos, each with timed sentences and, optionally, questions."""

import json
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from kg.errors import BadInputError, CuegraphError, report_all
from kg.runtime.files import read_text
from tutorials.ids import check_id
from tutorials.times import parse_time
from tutorials.transcripts.sentences import MAX_SENTENCES
from tutorials.video import Question, Sentence, Video

SECONDS_PER_SENTENCE = 4.0


def read_pstuts(path: Path, app: str) -> list[tuple[Video, list[Question]]]:
    """The videos of a file with their questions, whose split is the file's stem."""
    try:
        entries = json.loads(read_text(path, unicode_only=True))
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path} is not valid JSON: {error}.") from error
    videos, problems = [], []
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        try:
            videos.append(_read_video(_record(entry, "the video"), app, path.stem.lower()))
        except CuegraphError as error:
            problems.append(f"{path}, video number {number}: {error}")
    report_all(f"{path} is not in the PsTuts format:", problems)
    return videos


def repair_times(begins: list[float | None], ends: list[float | None], length: float) -> list[tuple[float, float]]:
    """Ordered intervals from times that may be missing, reversed or overlapping."""
    starts = [begin if begin is not None else end for begin, end in zip(begins, [0.0, *ends], strict=False)]
    known = [(index, start) for index, start in enumerate(starts) if start is not None]
    if not known:
        return []
    last_index, last_start = known[-1]
    finish = max(length, ends[-1] or 0) or last_start + SECONDS_PER_SENTENCE * (len(starts) - last_index)
    known.append((len(starts), max(finish, last_start)))
    spread = [a + (b - a) * (k - i) / (j - i) for (i, a), (j, b) in pairwise(known) for k in range(i, j)]
    ordered = list(accumulate([*spread, known[-1][1]], max))
    return [
        (begin, end if end is not None and end > begin else following)
        for begin, end, following in zip(ordered, ends, ordered[1:], strict=False)
    ]


def _read_video(entry: dict[str, Any], app: str, split: str) -> tuple[Video, list[Question]]:
    lines = [_record(line, "a sentence") for line in _list(entry, "transcripts", required=True)]
    if len(lines) > MAX_SENTENCES:
        raise BadInputError(f"it has {len(lines):,} sentences, and the limit is {MAX_SENTENCES:,}. Split the video.")
    ids = [_whole(line.get("sent_id", index)) for index, line in enumerate(lines)]
    if len(set(ids)) < len(ids):
        raise BadInputError("two sentences have the same sent_id.")
    lines = [line for _, line in sorted(zip(ids, lines, strict=True), key=lambda pair: pair[0])]
    positions = {sent_id: position for position, sent_id in enumerate(sorted(ids))}
    length = _time(entry.get("length")) or 0.0
    times = repair_times(
        [_time(line.get("begin")) for line in lines], [_time(line.get("end")) for line in lines], length
    )
    video = Video(
        id=_text(entry, "video_id"),
        app=app,
        title=_storable(entry.get("title") or ""),
        duration=max([length, *(end for _, end in times)]),
        sentences=tuple(Sentence(*span, _text(line, "sent", "")) for span, line in zip(times, lines, strict=True)),
        description=_storable(entry.get("desc") or ""),
        source=_storable(entry.get("url") or ""),
    )
    check_id(video.id)
    questions = []
    for pair in (_record(pair, "a question") for pair in _list(entry, "qa")):
        position = positions.get(_whole(pair.get("sent_id")))
        if position is None:
            raise BadInputError(f"the question {pair.get('q')!r} has sent_id {pair['sent_id']}, which no sentence has.")
        questions.append(
            Question(video.id, video.time_of(position), position, _text(pair, "q", ""), _text(pair, "a"), split)
        )
    return replace(video, title=video.title or video.id), questions


def _record(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInputError(f"{what} is {str(value)[:40]!r}, not an object.")
    return {key.strip().lower(): item for key, item in value.items()}


def _list(record: dict[str, Any], key: str, required: bool = False) -> list[Any]:
    value = record.get(key)
    if value is None and not required:
        return []
    if not isinstance(value, list):
        raise BadInputError(f"{key!r} is missing, or is not a list.")
    return value


def _text(record: dict[str, Any], key: str, if_blank: str | None = None) -> str:
    value = record.get(key)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip() or if_blank if isinstance(value, str | int) else None
    if text is None:
        raise BadInputError(f"{key!r} is missing or is not text in {str(record)[:80]}")
    return _storable(text)


def _storable(value: Any) -> str:
    """JSON can hold half of a surrogate pair, which no database can."""
    return str(value).strip().encode(errors="replace").decode()


def _whole(value: Any) -> int:
    try:
        if float(value).is_integer():
            return int(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadInputError(f"sent_id is {value!r}, not a whole number.")


def _time(value: Any) -> float | None:
    unusable = isinstance(value, int | float) and not value >= 0  # negative, or not a number
    return None if value in (None, "") or unusable else parse_time(value)
