"""The `data` and `video` commands, and those of `kg` that work on videos too."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg.concepts import TYPES
from kg.runtime.console import app_option, json_option, open_graph, report
from tutorials import display

if TYPE_CHECKING:
    from kg.graph import Graph
    from kg.sources.writing import Changes

drop_questions_option = click.option(
    "--drop-questions", is_flag=True, help="Also delete the labelled questions that depend on what is removed."
)


@click.command()
@click.argument("pack", required=False, type=click.Path(path_type=Path))
@click.option("--app", help="The app's name, for a sheet with no pack.toml. With no PACK: only this bundled app.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--add", "adding", is_flag=True, help="Add to the app's pack, and remove nothing from it.")
@click.option("--replace", "replace_own", is_flag=True, help="Put a bundled pack back over yours, with all its demos.")
@drop_questions_option
@json_option
def load(pack: Path | None, app: str | None, adding: bool, as_json: bool, **options: bool) -> None:
    """Load a pack or, with no PACK, the bundled packs and the demo videos.

    A pack replaces the one before it. What other sheets added, and what videos gave, stays. A sheet with the column
    adds_to, as 'kg suggest' writes, adds to the pack.

    Example: kg load my-app.xlsx --app my-app
    """
    from concurrent.futures import ThreadPoolExecutor

    from kg.pack import bundled_packs, read_pack
    from kg.text.encoder import text_encoder
    from tutorials.pack_loading import load_with_videos

    # Read first, so that a mistake in a sheet is reported without waiting for Neo4j.
    packs = [read_pack(path, app, adds=adding) for path in ([pack] if pack else bundled_packs(app))]
    with ThreadPoolExecutor() as pool:
        if not pack and not options["dry_run"]:
            # The demos need it, and on a new machine it downloads while Neo4j does. A failure shows when it is used.
            pool.submit(text_encoder)
        graph = open_graph()
    results = [load_with_videos(graph, each, **options) for each in packs]
    report(
        results,
        as_json,
        lambda _: (line for result in results for line in display.change_lines(result, options["dry_run"])),
    )


@click.command()
@click.argument("target", metavar="[FOLDER]", required=False, type=click.Path(path_type=Path))
@app_option
@click.option("--min-times", type=click.IntRange(1), default=1, help="Only what was seen or heard this often.")
@click.option("--overwrite", is_flag=True, help="Write over an earlier sheet.")
@json_option
def suggest(target: Path | None, app: str | None, min_times: int, overwrite: bool, as_json: bool) -> None:
    """Write a sheet of the concepts that only an app's videos give, with pictures, to review and load.

    Loading it takes over its rows as you edited them, and hides the ones that you deleted.

    FOLDER may also be a .csv file. The default is APP-suggestions.

    Example: kg suggest my-pack --app my-app
    """
    from kg.catalog import choose_app
    from tutorials.suggest import suggest as write_suggestions

    graph = open_graph()
    app = choose_app(graph, app)
    target = target or Path(f"{app}-suggestions")
    result = write_suggestions(graph, app, target, min_times=min_times, overwrite=overwrite)
    report(asdict(result), as_json, display.suggestion_lines)


@click.command()
@app_option
@click.option("--type", "kind", type=click.Choice(TYPES), help="List all of one type, instead of a few of each.")
@json_option
def coverage(app: str | None, kind: str | None, as_json: bool) -> None:
    """Report the concepts and the manual's sections that no video teaches, and what the manual never explains.

    Example: kg coverage --app gimp --type tool
    """
    from kg.catalog import choose_app
    from tutorials.coverage import coverage as measure

    graph = open_graph()
    result = measure(graph, choose_app(graph, app))
    result["untaught"] = [each for each in result["untaught"] if kind in (None, each["type"])]
    report(result, as_json, lambda _: display.coverage_lines(result, kind))


def _report_edit(app: str | None, as_json: bool, edit: "Callable[[Graph, str], Changes]") -> None:
    from kg.catalog import choose_app
    from tutorials.store import relink

    graph = open_graph()
    changes = edit(graph, choose_app(graph, app))
    relink(graph, changes.app)
    report(asdict(changes), as_json, lambda result: display.change_lines(result, dry_run=False))


@click.command()
@click.argument("name")
@click.argument("new_name")
@app_option
@json_option
def rename(name: str, new_name: str, app: str | None, as_json: bool) -> None:
    """Rename a concept, whichever source gave it. Its parts and questions follow, and no later add undoes it.

    Example: kg rename "Bufer Dialog" "Buffer Dialog" --app my-app
    """
    from kg.editing import rename_concept

    _report_edit(app, as_json, lambda graph, chosen: rename_concept(graph, chosen, name, new_name))


@click.command()
@click.argument("name")
@click.argument("into")
@app_option
@json_option
def merge(name: str, into: str, app: str | None, as_json: bool) -> None:
    """Make two concepts one, called INTO. No later add undoes it.

    Example: kg merge "Layer Panel" "Layers Panel" --app my-app
    """
    from kg.editing import merge_concepts

    _report_edit(app, as_json, lambda graph, chosen: merge_concepts(graph, chosen, name, into))


@click.command()
@click.argument("name")
@app_option
@click.option("--undo", is_flag=True, help="Show it again.")
@json_option
def hide(name: str, app: str | None, undo: bool, as_json: bool) -> None:
    """Keep a concept and its parts out of all answers and lists. No later add undoes it.

    Example: kg hide "Holiday Photos Panel" --app my-app
    """
    from kg.editing import hide_concept

    _report_edit(app, as_json, lambda graph, chosen: hide_concept(graph, chosen, name, not undo))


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
    report(asdict(import_files(graph, files, choose_app(graph, app))), as_json, display.import_lines)


@click.group()
def video() -> None:
    """Add, list and remove tutorials."""


@video.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--app", help="The app that they show. It needs no pack. May be left out if only one is loaded.")
@click.option("--new-app", is_flag=True, help="Accept an app whose name looks like a misspelling of a loaded one.")
@click.option("--id", "video_id", help="For one video: its id, instead of its file's stem. May be an imported video's.")
@click.option(
    "--subtitles", type=click.Path(path_type=Path), help="For one video: SRT, WebVTT, ASS, SBV or Whisper JSON."
)
@click.option("--title", help="For one video: its title, instead of the one in its file.")
@click.option("--model", envvar="CUEGRAPH_WHISPER", help="Whisper, for videos with no subtitles: a name or a folder.")
@click.option("--language", help="The spoken language, such as en, if Whisper should not guess.")
@click.option("--speech/--no-speech", default=True, help="Transcribe videos that have no subtitles.")
@click.option("--screen/--no-screen", default=True, help="Read the screen. A later run without --no-screen catches up.")
@click.option("--force", is_flag=True, help="Read files again although they have not changed.")
@click.option("--replace", is_flag=True, help="Let a file take its id, and corrections, from another recording.")
@click.option(
    "--weights",
    metavar="FOLDER",
    help="From now on, read this app with the networks that 'vision train' wrote there, or 'bundled'.",
)
@click.option("--workers", type=click.IntRange(1, 256), default=1, metavar="N", help="Use N local processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Use a Dask cluster, whose workers see the same paths.")
@json_option
def add(
    paths: tuple[Path, ...],
    app: str | None,
    new_app: bool,
    video_id: str | None,
    subtitles: Path | None,
    title: str | None,
    weights: str | None,
    workers: int,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Add video files, and folders of them. What has not changed is skipped; what has moved is linked again.

    Example: video add ~/Screencasts --app my-app
    """
    from kg.catalog import choose_app
    from kg.errors import report_all
    from kg.text.reranker import fetch_ahead
    from tutorials.ingest.adding import add_videos
    from tutorials.ingest.plan import Options

    graph = open_graph()
    outcomes = add_videos(
        graph,
        paths,
        app or choose_app(graph, None),
        Options(**options),
        video_id=video_id,
        subtitles=subtitles,
        title=title,
        new_app=new_app,
        workers=workers,
        scheduler=scheduler,
        weights=weights,
    )
    fetch_ahead()
    report([asdict(outcome) for outcome in outcomes], as_json, display.outcome_lines)
    errors = [outcome.error for outcome in outcomes if outcome.error]
    report_all(f"{len(errors)} of {len(outcomes)} could not be added:", errors)


@video.command("list")
@click.option("--app", help="Only this app's videos.")
@json_option
def list_(app: str | None, as_json: bool) -> None:
    """List the videos."""
    from kg.catalog import choose_app
    from tutorials.ingest.origins import load_origins
    from tutorials.store import list_videos

    graph = open_graph()
    missing = {each.id: {"missing": each.path} for each in load_origins(graph).values() if each.missing}
    videos = list_videos(graph, app and choose_app(graph, app))
    report([each | missing.get(each["id"], {}) for each in videos], as_json, display.list_lines)


@video.command()
@click.argument("video_id", metavar="ID")
@click.option("--chapters", "as_chapters", is_flag=True, help="Print its chapters instead, as WebVTT.")
@json_option
def show(video_id: str, as_chapters: bool, as_json: bool) -> None:
    """Show a video's sentences and what is on screen when.

    Example: video show v12 --chapters > v12.chapters.vtt
    """
    from kg.catalog import load_catalog
    from tutorials.chapters import chapters, to_webvtt
    from tutorials.ingest.origins import load_origins
    from tutorials.store import load_video

    graph = open_graph()
    found = load_video(graph, video_id)
    catalog = load_catalog(graph, found.app)
    if as_chapters:
        parts = chapters(found, catalog)
        report([part.to_json() for part in parts], as_json, lambda _: to_webvtt(parts).splitlines())
    else:
        origin = load_origins(graph, found.id).get(found.id)
        missing = {"missing": origin.path} if origin and origin.missing else {}
        report(found.to_json(catalog) | missing, as_json, display.video_lines)


@video.command()
@click.argument("video_id", metavar="ID")
@json_option
def steps(video_id: str, as_json: bool) -> None:
    """List what was chosen, clicked and typed in a video, in order.

    Example: video steps v12
    """
    from kg.catalog import load_catalog
    from tutorials.chapters import grouped_steps
    from tutorials.store import load_video

    found = load_video(open_graph(), video_id)
    groups = grouped_steps(found, load_catalog(open_graph(), found.app))
    report(
        [step.to_json() | {"chapter": title} for title, part in groups for step in part], as_json, display.step_lines
    )


@video.command()
@click.argument("video_id", metavar="ID")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace OUT if it exists.")
@json_option
def guide(video_id: str, out: Path, overwrite: bool, as_json: bool) -> None:
    """Write a video's steps as an illustrated how-to: one .html file, or .md with a folder of pictures.

    Example: video guide v12 border.html
    """
    from tutorials.guide import write_guide

    written = write_guide(open_graph(), video_id, out, overwrite)
    report(asdict(written), as_json, lambda _: [f"Wrote {written.steps} steps to {written.path}."])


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
