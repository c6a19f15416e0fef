"""The `search` command."""

from typing import Any

import click

from kg.console import json_option, open_graph, report, table
from tutorials.times import format_time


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
