"""The results of the `db` and `kg` commands, as lines for people."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil
from typing import Any

from kg.runtime.console import sections, table

INCOMING_TITLES = {"is_a": "kinds", "belongs_to": "holds", "shortcut": "triggers", "opened_by": "opens"}
SHOWN_PER_RELATION = 40
NO_APP = "No app is loaded. Run 'kg load'."


def status_lines(status: dict[str, Any]) -> Iterator[str]:
    yield f"Neo4j is {'running' if status['running'] else 'starting' if 'pid' in status else 'not running'}."
    yield from table(
        (f"  {key.replace('_', ' ')}", value) for key, value in status.items() if not isinstance(value, bool) and value
    )


def check_lines(results: dict[str, Any]) -> Iterator[str]:
    for name, result in results.items():
        relations = sum(result["relations"].values())
        yield f"{name}: {result['concepts']:,} concepts, {relations:,} relations, no errors."
        yield from (f"  Advice: {note}" for note in result["advice"])
    if not results:
        yield NO_APP


def stats_lines(results: dict[str, Any]) -> Iterator[str]:
    for name, result in results.items():
        yield f"{name}: {result['concepts']:,} concepts, {result['images']:,} images" + (
            f"; {result['hidden']:,} more are hidden" if result["hidden"] else ""
        )
        for part in ("types", "relations"):
            yield f"  {part}: " + ", ".join(f"{key} {count:,}" for key, count in result[part].items())
        for source, said in result["sources"].items():
            types = ", ".join(f"{key} {count:,}" for key, count in said["types"].items())
            counts = "{concepts:,} concepts, {only:,} of them from it alone, and {relations:,} relations".format(**said)
            yield f"  source {source}: {counts} ({types})"
    if not results:
        yield NO_APP


def concept_lines(concept: dict[str, Any]) -> Iterator[str]:
    yield f"{concept['label']}  ({concept['type']} in {concept['app']})"
    titled = {
        "about": [concept["description"]],
        "sources": [", ".join(concept["sources"]) + " (hidden; 'kg hide --undo' shows it)" * concept["hidden"]],
        "aliases": [", ".join(concept["aliases"])],
        "images": concept["images"],
    }
    for relation, targets in concept["relations"].items():
        titled[relation.replace("_", " ")] = [each["label"] for each in targets]
    for relation, sources in concept["incoming"].items():
        more = [f"and {len(sources) - SHOWN_PER_RELATION} more"] if len(sources) > SHOWN_PER_RELATION else []
        titled[INCOMING_TITLES[relation]] = [each["label"] for each in sources[:SHOWN_PER_RELATION]] + more
    titled["explained in"] = [
        f"{' > '.join(each['headings'])} ({each['link'] or each['file']})".strip() for each in concept["passages"]
    ]
    titled["appears in"] = list(_appearance_lines(concept["appearances"])) or ["no video"]
    nearest = [f"{each['label']} ({each['similarity']:.2f})" for each in concept["neighbours"]]
    titled["nearest"] = nearest or ["none yet: run 'kg embed'"]
    yield from sections(titled)


def _appearance_lines(appearances: list[dict[str, Any]]) -> Iterator[str]:
    videos = [list(group) for _, group in groupby(appearances, lambda each: each["video"])]
    for group in videos[:SHOWN_PER_RELATION]:
        times = {how: [str(ceil(each["begin"])) for each in group if each["how"] == how] for how in ("said", "shown")}
        ways = "; ".join(f"{how} at {', '.join(dict.fromkeys(each))} s" for how, each in times.items() if each)
        yield f"{group[0]['video']} ({group[0]['title']}): {ways}"
    if len(videos) > SHOWN_PER_RELATION:
        yield f"and {len(videos) - SHOWN_PER_RELATION} more videos, which --json lists"
