"""The results of the `manual` commands, and the manual's part of `kg coverage`, as lines for people."""

from collections.abc import Iterator
from typing import Any

from kg.runtime.console import table

GAPS_SHOWN = 15
UNFINISHED = {"adding": "unfinished: add it again", "removing": "partly removed: remove it again"}


def added_lines(result: dict[str, Any]) -> Iterator[str]:
    for each in result["manuals"]:
        counts = {name: len(each[name]) for name in ("read", "removed", "skipped", "failed")}
        counts |= {"unchanged": each["unchanged"], "pictures looked at": each["pictures"]}
        done = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
        yield f"{each['name']}: {each['passages']:,} passages from {each['files']:,} files ({done})."
    added, removed = len(result["added"]), len(result["removed"])
    yield f"{result['app']}: {result['concepts']:,} concepts, {added:,} added and {removed:,} removed."


def list_lines(manuals: list[dict[str, Any]]) -> list[str]:
    rows = [
        (*(each[key] for key in ("app", "name", "files", "passages", "path")), UNFINISHED.get(each["state"], ""))
        for each in manuals
    ]
    return (
        table([("app", "manual", "files", "passages", "path", ""), *rows]) if rows else ["No manual. Run 'manual add'."]
    )


def removed_lines(result: dict[str, Any]) -> Iterator[str]:
    yield (
        f"Removed {result['manual']} from {result['app']}, "
        f"with {result['passages']:,} passages and {len(result['removed']):,} concepts."
    )


def gap_lines(gaps: dict[str, Any], kind: str | None) -> Iterator[str]:
    """With `kind`, all that is unexplained of that type."""
    if not kind:
        untaught = [
            f"{' > '.join(each['headings'])} ({each['link'] or each['file']})" for each in gaps["untaught_sections"]
        ]
        taught = gaps["sections"] - len(untaught)
        yield f"manual: videos teach {taught:,} of its {gaps['sections']:,} sections" + ". Not taught:" * bool(untaught)
        yield from _some(untaught, GAPS_SHOWN)
    unexplained = [each["label"] for each in gaps["unexplained"] if kind in (None, each["type"])]
    yield f"in videos, and never explained by the manual: {len(unexplained):,}"
    yield from _some(unexplained, len(unexplained) if kind else GAPS_SHOWN)


def _some(lines: list[str], most: int) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most:,} more, which --json lists"
