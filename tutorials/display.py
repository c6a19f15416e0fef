"""The results of this package's commands, as lines for people."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from shlex import quote
from typing import Any

from kg.runtime.console import table
from tutorials.manuals.display import gap_lines
from tutorials.times import format_time

NAMES_SHOWN = 30
UNTAUGHT_SHOWN = 8


def change_lines(changes: dict[str, Any], dry_run: bool) -> Iterator[str]:
    names = {
        "added": changes["added"],
        "changed": [f"{name} ({', '.join(columns)})" for name, columns in changes["changed"].items()],
        "removed": changes["removed"],
    }
    names |= {"renamed": [f"{old} to {new}" for old, new in changes["renamed"].items()]} if changes["renamed"] else {}
    summary = (
        ", ".join(f"{len(each):,} {verb}" for verb, each in names.items()) if any(names.values()) else "no changes"
    )
    yield f"{changes['app']}: {changes['concepts']:,} concepts; {summary}{' (dry run)' if dry_run else ''}."
    for verb, each in names.items():
        if verb != "added" or len(each) < changes["concepts"]:
            yield from (f"  {verb}: {name}" for name in each[:NAMES_SHOWN])
            if len(each) > NAMES_SHOWN:
                yield f"  {verb}: {len(each) - NAMES_SHOWN:,} more, which --json lists"
    for name, count in changes["dropped_questions"].items():
        yield f"  {count} labelled questions {'need --drop-questions to go' if dry_run else 'went'} with {name}"
    if "kept" in changes:
        yield f"  {changes['kept']}"
    demos = changes.get("videos", {})
    if demos.get("loaded"):
        yield f"  demo videos {'to load' if dry_run else 'loaded'}: {', '.join(demos['loaded'])}"
    if demos.get("removed"):
        yield f"  demo videos left out, as you removed them: {', '.join(demos['removed'])}"
    if demos.get("taken"):
        yield f"  demo videos left out, as videos of yours have their ids: {', '.join(demos['taken'])}"


def suggestion_lines(result: dict[str, Any]) -> Iterator[str]:
    types = Counter(row["type"] for row in result["suggestions"])
    counts = ", ".join(f"{kind} {count:,}" for kind, count in types.items()) or "nothing that the pack lacks"
    yield f"{result['app']}: {types.total():,} suggestions from {result['videos']:,} videos ({counts})."
    yield f"Review {result['sheet']}, then run: kg load {quote(result['sheet'])} --app {quote(result['app'])}"


def coverage_lines(result: dict[str, Any], kind: str | None) -> Iterator[str]:
    yield f"{result['app']}: its videos teach {result['taught']:,} of {result['concepts']:,} concepts."
    for name, counts in result["types"].items():
        if kind in (None, name):
            labels = [each["label"] for each in result["untaught"] if each["type"] == name]
            yield f"{name}: {counts['taught']:,} of {counts['concepts']:,}" + (". Not taught:" if labels else "")
            yield from (f"  {label}" for label in labels[: None if kind else UNTAUGHT_SHOWN])
            if not kind and len(labels) > UNTAUGHT_SHOWN:
                yield f"  and {len(labels) - UNTAUGHT_SHOWN:,} more, which --type {name} lists"
    if result["manual"]:
        yield from gap_lines(result["manual"], kind)


def import_lines(result: dict[str, Any]) -> Iterator[str]:
    splits = ", ".join(f"{split} {count:,}" for split, count in result["splits"].items())
    yield (
        "{app}: {videos:,} videos, {sentences:,} sentences, {questions:,} questions".format(**result)
        + (f" ({splits})" if splits else "")
        + (f"; {result['changed_videos']:,} videos new or changed." if result["changed_videos"] else "; no changes.")
    )


def outcome_lines(outcomes: list[dict[str, Any]]) -> Iterator[str]:
    for each in outcomes:
        if each["status"] not in ("unchanged", "failed"):
            counts = f"{each['sentences']} sentences ({each['transcript']}), {each['cues']} cues"
            source = "" if each["id"] == Path(each["path"]).stem else f", from {each['path']}"
            yield f"{each['status']} {each['id']}: " + (counts + source if each["transcript"] else each["path"])
            yield from (f"  {note}" for note in each["notes"])
    yield ", ".join(f"{count} {status}" for status, count in Counter(each["status"] for each in outcomes).items()) + "."


def list_lines(videos: list[dict[str, Any]]) -> list[str]:
    rows = [(each["id"], each["app"], format_time(each["duration"]), each["title"]) for each in videos]
    moved = [_moved(each["id"], each["app"], each["missing"]) for each in videos if "missing" in each]
    return table(rows) + moved or ["There are no videos. Add some with 'kg load', 'video add' or 'data import'."]


def video_lines(shown: dict[str, Any]) -> Iterator[str]:
    yield f"{shown['id']}: {shown['title']} ({shown['app']}, {format_time(shown['duration'])})"
    if "missing" in shown:
        yield _moved(shown["id"], shown["app"], shown["missing"])
    yield from table((f"{n:>5}", format_time(each["begin"]), each["text"]) for n, each in enumerate(shown["sentences"]))
    if shown["cues"]:
        yield "On screen:"
    yield from table(
        (f"  {format_time(cue['begin'])}-{format_time(cue['end'])}", cue["type"], cue["label"]) for cue in shown["cues"]
    )


def step_lines(steps: list[dict[str, Any]]) -> Iterator[str]:
    for chapter, part in groupby(steps, lambda step: step["chapter"]):
        yield chapter
        yield from (f"  {format_time(step['t']):>5}  {step['text']}" for step in part)
    if not steps:
        yield "No steps were seen."


def _moved(video_id: str, app: str, path: str) -> str:
    return f"The file of {video_id} is missing: {path}. If it has moved, run: video add NEW_PATH --app {quote(app)}"
