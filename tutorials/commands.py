"""The `data` and `video` commands, and `kg load`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kg.console import app_option, json_option, open_graph, report, table
from tutorials.times import format_time

NAMES_SHOWN = 30
drop_questions_option = click.option(
    "--drop-questions", is_flag=True, help="Also delete the labelled questions that depend on what is removed."
)


@click.command()
@click.argument("pack", required=False, type=click.Path(path_type=Path))
@click.option("--app", help="The app's name, for a sheet with no pack.toml. With no PACK: only this bundled app.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@drop_questions_option
@json_option
def load(pack: Path | None, app: str | None, dry_run: bool, drop_questions: bool, as_json: bool) -> None:
    """Load a pack or, with no PACK, the bundled packs and the demo videos.

    Example: kg load my-app.xlsx --app my-app
    """
    from kg.loading import load_pack
    from kg.pack import bundled_packs, read_pack
    from tutorials.store import relink

    packs = [read_pack(pack or app, app)] if pack or app else [read_pack(path) for path in bundled_packs()]
    graph = open_graph()
    results = []
    for each in packs:
        results.append(asdict(load_pack(graph, each, dry_run=dry_run, drop_questions=drop_questions)))
        if not dry_run:
            relink(graph, each.app)
    report(results, as_json, lambda _: (line for result in results for line in _change_lines(result, dry_run)))


def _change_lines(changes: dict[str, Any], dry_run: bool) -> Iterator[str]:
    names = {
        "added": changes["added"],
        "changed": [f"{name} ({', '.join(columns)})" for name, columns in changes["changed"].items()],
        "removed": changes["removed"],
    }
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


@click.group()
def data() -> None:
    """Import transcripts and labelled questions."""


@data.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@app_option
@json_option
def import_(files: tuple[Path, ...], app: str | None, as_json: bool) -> None:
    """Import PsTuts JSON, or sheets of labelled questions. A file's stem names its split.

    Example: data import train.json dev.json --app photoshop
    """
    from kg.catalog import choose_app
    from tutorials.importing import import_files

    graph = open_graph()
    result = import_files(graph, files, choose_app(graph, app))
    splits = ", ".join(f"{split} {count:,}" for split, count in result.splits.items())
    line = (
        f"{result.app}: {result.videos:,} videos, {result.sentences:,} sentences, {result.questions:,} questions"
        + (f" ({splits})" if splits else "")
        + (f"; {result.changed_videos:,} videos new or changed." if result.changed_videos else "; no changes.")
    )
    report(asdict(result), as_json, lambda _: [line])


@click.group()
def video() -> None:
    """Add, list and remove tutorials."""


@video.command("list")
@click.option("--app", help="Only this app's videos.")
@json_option
def list_(app: str | None, as_json: bool) -> None:
    """List the videos."""
    from kg.catalog import choose_app
    from tutorials.store import list_videos

    def lines(videos: list[dict[str, Any]]) -> list[str]:
        rows = [(each["id"], each["app"], format_time(each["duration"]), each["title"]) for each in videos]
        return table(rows) or ["There are no videos. Add some with 'kg load', 'video add' or 'data import'."]

    graph = open_graph()
    report(list_videos(graph, app and choose_app(graph, app)), as_json, lines)


@video.command()
@click.argument("video_id", metavar="ID")
@json_option
def show(video_id: str, as_json: bool) -> None:
    """Show a video's sentences and what is on screen when."""
    from kg.catalog import load_catalog
    from tutorials.store import load_video

    def lines(shown: dict[str, Any]) -> Iterator[str]:
        yield f"{shown['id']}: {shown['title']} ({shown['app']}, {format_time(shown['duration'])})"
        yield from table(
            (f"{n:>5}", format_time(each["begin"]), each["text"]) for n, each in enumerate(shown["sentences"])
        )
        if shown["cues"]:
            yield "On screen:"
        yield from table(
            (f"  {format_time(cue['begin'])}-{format_time(cue['end'])}", cue["type"], cue["label"])
            for cue in shown["cues"]
        )

    graph = open_graph()
    found = load_video(graph, video_id)
    report(found.to_json(load_catalog(graph, found.app)), as_json, lines)


@video.command()
@click.argument("video_id", metavar="ID")
@drop_questions_option
@json_option
def remove(video_id: str, drop_questions: bool, as_json: bool) -> None:
    """Take a video out of the graph. Its file stays."""
    from tutorials.store import remove_video

    questions = remove_video(open_graph(), video_id, drop_questions)
    line = f"Removed {video_id}" + (f" and its {questions} labelled questions." if questions else ".")
    report({"removed": video_id, "questions": questions}, as_json, lambda _: [line])
