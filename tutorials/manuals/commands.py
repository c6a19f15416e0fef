"""The `manual` commands."""

from pathlib import Path

import click

from kg.runtime.console import app_option, json_option, open_graph, report, tell
from tutorials.manuals import display


@click.group()
def manual() -> None:
    """Learn an app from its manual."""


@manual.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path), metavar="PATH...")
@click.option("--app", help="The app that it describes, which may be new. May be left out if only one is loaded.")
@click.option("--url", help="Where it is published, for links to its passages. {page} stands for a file's path.")
@click.option("--no-screenshots", is_flag=True, help="Do not run vision on its pictures this time.")
@json_option
def add(paths: tuple[Path, ...], app: str | None, url: str | None, no_screenshots: bool, as_json: bool) -> None:
    """Read files or folders of Markdown, reStructuredText, HTML, PDF, Word or text, or a sheet of shortcuts.

    Adding again reads only what has changed. A file that cannot be read is listed, and the rest go on.

    Example: manual add docs/ --app my-app --url https://example.org/docs/
    """
    from kg.catalog import choose_app, list_apps
    from kg.text.reranker import fetch_ahead
    from tutorials.manuals.adding import add_manuals

    graph = open_graph()
    if app is None and not list_apps(graph):
        raise click.UsageError("Add --app NAME, to say which app the manual describes.")
    result = add_manuals(graph, paths, app or choose_app(graph, None), url=url, screenshots=not no_screenshots)
    fetch_ahead()
    report(result, as_json, display.added_lines)
    causes = [cause for each in result["manuals"] for cause in each["failed"].values()]
    if causes:
        tell("\n  ".join([f"{len(causes):,} file{'s' * (len(causes) > 1)} could not be read:", *causes]))
        click.get_current_context().exit(1)


@manual.command("list")
@click.option("--app", help="Only this app.")
@json_option
def list_(app: str | None, as_json: bool) -> None:
    """List the manuals, with their files and passages."""
    from kg.catalog import choose_app, list_apps
    from kg.manuals.store import list_manuals

    graph = open_graph()
    apps = [choose_app(graph, app)] if app else list_apps(graph)
    report([each.to_json() for name in apps for each in list_manuals(graph, name)], as_json, display.list_lines)


@manual.command()
@click.argument("name")
@app_option
@click.option("--drop-questions", is_flag=True, help="Also delete the labelled questions that only it gave an answer.")
@json_option
def remove(name: str, app: str | None, drop_questions: bool, as_json: bool) -> None:
    """Remove a manual, by its name or its path, with the concepts that only it gave. Its files stay.

    Example: manual remove docs --app my-app
    """
    from tutorials.manuals.adding import remove_manual

    report(remove_manual(open_graph(), name, app, drop_questions=drop_questions), as_json, display.removed_lines)
