"""What all commands share: options, output and the connection."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from kg.runtime.terminal import printable

if TYPE_CHECKING:
    from kg.graph import Graph

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
app_option = click.option("--app", help="The app's name, as in its pack. May be left out if only one is loaded.")


def open_graph() -> "Graph":
    """A connection that closes with the command."""
    from kg.graph import connect

    return click.get_current_context().with_resource(connect())


def report(data: Any, as_json: bool, lines: Callable[[Any], Iterable[str]]) -> None:
    """Print `data` on stdout: as one line of JSON if `as_json`, or else as the text that `lines(data)` gives."""
    if as_json:
        click.echo(json.dumps(data))
    else:
        for line in lines(data):
            # Users' text must not be able to send escape sequences to the terminal.
            click.echo("".join(char if char.isprintable() or char == "\n" else " " for char in line))


def tell(message: str) -> None:
    """Print a message on stderr, even with --quiet."""
    click.echo(printable(message), err=True)


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]


def sections(titled: dict[str, list[str]]) -> list[str]:
    """A table of titles and their values, one value to a line. A title with no values is left out."""
    return table(
        ("" if index else f"  {title}", value)
        for title, values in titled.items()
        for index, value in enumerate(filter(None, values))
    )
