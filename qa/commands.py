"""The `ask`, `search` and `qa` commands."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg.errors import BadInputError, CuegraphError
from kg.runtime.console import app_option, json_option, open_graph, report, table, tell
from qa import display
from tutorials.times import format_time

if TYPE_CHECKING:
    from qa.answering import Answerer

model_option = click.option(
    "--model", metavar="FILE", help="A model file, or 'starter', in place of the app's default."
)


def _box(_context: click.Context, _option: click.Parameter, value: str | None) -> tuple[int, ...] | None:
    if value is None:
        return None
    parts = [part.strip() for part in value.split(",")]
    if len(parts) not in (2, 4) or not all(part.isdecimal() for part in parts):
        raise click.BadParameter(f"{value!r} is not X,Y or X,Y,WIDTH,HEIGHT in whole pixels.")
    return (*map(int, parts), 0, 0)[:4]


@click.command()
@click.argument("question", nargs=-1)
@click.option("--video", metavar="ID|FILE", help="An id from 'video list', or a file, which is added first, once.")
@click.option("--app", help="For a file: its app. By default, the loaded one that it shows, or else one of its own.")
@click.option("--t", metavar="TIME", help="When: 34, 34.5, 0:34, 1:02:03 or 1m34s.")
@click.option("--sentence", type=int, metavar="N", help="When, as a sentence number from 0.")
@click.option("--at", "box", metavar="X,Y[,W,H]", callback=_box, help="Point at a spot or box of the frame, in pixels.")
@click.option("--previous", metavar="NAME", help="The last answer's name, for a follow-up question.")
@click.option(
    "--batch",
    type=click.Path(allow_dash=True, path_type=Path),
    help="Answer JSON Lines of {video, t or sentence, question}; - reads standard input.",
)
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="How many candidates to give.")
@click.option("--platform", type=click.Choice(["mac", "windows", "linux"]), help="Whose keys to show.")
@model_option
@json_option
def ask(
    question: tuple[str, ...], batch: Path | None, app: str | None, model: str | None, as_json: bool, **options: Any
) -> None:
    """Ask about a moment of a video.

    With no QUESTION, shows the moment, then answers each line that you type or pipe in.

    Example: ask --video v12 --t 34 "What is this dialog?"
    """
    if batch and (question or any(options[name] is not None for name in ("video", "t", "sentence", "box", "previous"))):
        raise click.UsageError("--batch takes each question, video and time from its file. Leave the others out.")
    if not batch and not options["video"]:
        raise click.UsageError("Add --video and --t TIME. The video is a file, or an id from 'video list'.")
    from qa.answering import Answerer
    from qa.answering.request import Request

    if not batch:  # a mistake is better found before a file is added than after
        Request.checked(" ".join(question) or "?", options["t"], options["sentence"])
        options["video"] = _video_id(options["video"], app)
    answerer = Answerer(open_graph(), model)
    if batch:
        _answer_batch(answerer, batch, top=options["top"], platform=options["platform"])
    elif question:
        report(answerer.ask(question=" ".join(question), **options), as_json, display.answer_lines)
    else:
        _converse(answerer, as_json, options)


def _video_id(video: str, app: str | None) -> str:
    """No id has a slash. Any other value is a file only if there is one of that name, with a suffix."""
    if not re.search(r"[/\\]", video) and not (Path(video).suffix and os.path.isfile(video)):  # noqa: PTH113
        return video
    from tutorials.ingest.single import add_video

    return add_video(open_graph(), video, app)


def _answer_batch(answerer: "Answerer", path: Path, **options: Any) -> None:
    import io

    from kg.runtime.files import read_text
    from kg.runtime.progress import track
    from qa.batch import answer_lines, arriving_lines

    if str(path) == "-":
        results: Iterable[dict[str, Any]] = answer_lines(answerer, arriving_lines(sys.stdin.buffer), **options)  # type: ignore[arg-type]
    else:
        lines = list(io.StringIO(read_text(path), None))
        results = track(answer_lines(answerer, [lines], **options), "Answering", len(lines))
    errors = []
    for result in results:
        report(result, True, display.answer_lines)
        errors += [result["error"]] if "error" in result else []
    if errors:
        raise BadInputError("\n  ".join([f"{len(errors)} lines of {path} were not answered:", *errors[:20]]))


def _converse(answerer: "Answerer", as_json: bool, options: dict[str, Any]) -> None:
    report(answerer.moment(options["video"], options["t"], options["sentence"]), as_json, display.moment_lines)
    interactive = sys.stdin.isatty()
    failed = False
    for line in filter(None, map(str.strip, _typed_lines() if interactive else sys.stdin)):
        if not interactive and not as_json:
            report(line, False, lambda text: [f"\n? {text}"])
        try:
            result = answerer.ask(question=line, **options)
        except CuegraphError as error:
            tell(f"Error: {error}")
            failed = not interactive
            continue
        report(result, as_json, display.answer_lines)
        options["previous"] = result["answer"]["name"] if result["answer"] else options["previous"]
    if failed:
        sys.exit(1)


def _typed_lines() -> Iterator[str]:
    prompt = partial(click.prompt, "\n?", default="", show_default=False, prompt_suffix=" ", err=True)
    click.echo("Type a question. An empty line ends.", err=True)
    with suppress(click.Abort):
        yield from iter(prompt, "")


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--app", help="Only this app's videos.")
@click.option("--top", type=int, default=10, show_default=True, help="How many moments.")
@json_option
def search(words: tuple[str, ...], app: str | None, top: int, as_json: bool) -> None:
    """Find moments in all videos, by what is said, what is on screen and the concepts in them.

    Example: search "layer mask"
    """
    from qa.search import search as find

    def lines(moments: list[dict[str, Any]]) -> list[str]:
        rows = [
            (
                each["video"],
                format_time(each["t"]),
                " ".join(filter(None, [each["text"], *(f"[{title}]" for title in each["on_screen"][:1])])),
            )
            for each in moments
        ]
        return table(rows) or ["No moment matches. Try other words."]

    report([moment.to_json() for moment in find(open_graph(), " ".join(words), app, top)], as_json, lines)


@click.group()
def qa() -> None:
    """Train and measure the models that answer questions."""


@qa.command()
@app_option
@click.option(
    "--model",
    "kind",
    type=click.Choice(["evidence", "paper"]),
    default="evidence",
    show_default=True,
    help="Cuegraph's own ranker, or the paper's base network.",
)
@click.option("--epochs", type=click.IntRange(1), help="Passes over the questions.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--vectors",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="fastText vectors (.bin, .vec, .vec.gz) such as Common Crawl's. Implies --model paper.",
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Save here, and keep the app's default."
)
@json_option
def train(app: str | None, as_json: bool, **options: Any) -> None:
    """Train a model, which becomes the app's default. Needs the train extra.

    Labelled questions are used where there are some, except those of dev and test splits.

    Example: qa train --app photoshop
    """
    from kg.catalog import choose_app
    from qa.training import train_model

    graph = open_graph()
    result = train_model(graph, choose_app(graph, app), **options)
    line = "Trained on {labelled:,} labelled and {generated:,} generated questions in {seconds:.0f} s: {path}"
    report(result, as_json, lambda _: [line.format(**result)])


@qa.command("eval")
@app_option
@click.option("--split", default="dev", show_default=True, help="The stem of an imported file.")
@model_option
@click.option("--baselines", is_flag=True, help="Also measure majority, word overlap and embedding retrieval.")
@json_option
def eval_(app: str | None, split: str, model: str | None, baselines: bool, as_json: bool) -> None:
    """Measure a model on labelled questions, ranking all of the app's concepts.

    Example: qa eval --app photoshop --split dev
    """
    from kg.catalog import choose_app
    from qa.evaluation import evaluate

    graph = open_graph()
    result = evaluate(graph, choose_app(graph, app), split, model, baselines)
    if result["videos_in_training"]:
        click.echo(f"The model was trained on {len(result['videos_in_training'])} of these videos.", err=True)
    report(result, as_json, display.evaluation_lines)


@qa.command()
@click.option("--app", help="Only this app.")
@click.option("--seeds", type=click.IntRange(1), default=1, show_default=True, help="Runs of each row to average.")
@click.option("--epochs", type=click.IntRange(1), help="Passes over the questions.")
@click.option(
    "--truth",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of videos' true cues, as STEM.json. Beside each video is always tried.",
)
@click.option(
    "--output", type=click.Path(file_okay=False, path_type=Path), help="Where runs are kept.  [default: the home]"
)
@json_option
def reproduce(
    app: str | None, seeds: int, epochs: int | None, truth: tuple[Path], output: Path | None, as_json: bool
) -> None:
    """Train every model of the paper, and print its tables beside ours. Resumes where it stopped.

    Example: qa reproduce --truth packs/gimp/truth
    """
    from kg.catalog import choose_app
    from qa.paper.reproduction import reproduce_all

    graph = open_graph()
    folder = output or graph.settings.home / "reproduce"
    result = reproduce_all(graph, folder, list(truth), seeds, epochs, app and choose_app(graph, app))
    report(result, as_json, display.reproduction_lines)
