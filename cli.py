"""Cuegraph's command line. A command's module is imported only when the command is used."""

import atexit
import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from kg.errors import CuegraphError, explain
from kg.runtime.terminal import printable, set_up_messages

COMMANDS = {
    "ask": "qa.commands",
    "data": "tutorials.commands",
    "db": "kg.commands",
    "kg": "kg.commands",
    "manual": "tutorials.manuals.commands",
    "qa": "qa.commands",
    "search": "qa.commands",
    "serve": "web.commands",
    "video": "tutorials.commands",
    "vision": "vision.commands",
}
# These sit under `kg` for users, but work on videos too, which the kg package may not import.
KG_COMMANDS = dict.fromkeys(("coverage", "hide", "load", "merge", "rename", "suggest"), "tutorials.commands")


@contextmanager
def _printable_errors() -> Iterator[None]:
    """Click quotes arguments and paths in its errors as they were typed."""
    try:
        yield
    except click.ClickException as error:
        message = printable(error.format_message())
        if message == error.format_message():
            raise
        if isinstance(error, click.UsageError):
            raise click.UsageError(message, error.ctx) from error
        raise click.ClickException(message) from error


class Cuegraph(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(COMMANDS[cmd_name]), cmd_name)
        if cmd_name == "kg" and isinstance(command, click.Group):
            for name, module in KG_COMMANDS.items():
                command.add_command(getattr(import_module(module), name))
        return command

    @_printable_errors()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)

    @_printable_errors()
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CuegraphError, OSError) as error:
            if ctx.params["debug"] or isinstance(error, BrokenPipeError):
                raise
            raise click.ClickException(explain(error) if isinstance(error, OSError) else str(error)) from error


@click.group(cls=Cuegraph, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="cuegraph", prog_name="cuegraph")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress.")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
def main(quiet: bool, debug: bool) -> None:
    """Pause a software tutorial, ask a question, and get an answer from the software's knowledge graph."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not end the command.
        sys.stdout.reconfigure(errors="replace")
    # Collecting a pack's objects on the way out would add a noticeable part to a short command.
    atexit.register(gc.freeze)
    set_up_messages(quiet, debug)


if __name__ == "__main__":
    main()
