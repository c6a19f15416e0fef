"""The `serve` command."""

import click

from kg.runtime.console import open_graph
from qa.commands import model_option


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--token", envvar="CUEGRAPH_TOKEN", show_envvar=True, help="A secret that every client must give.")
@click.option("--open", "open_browser", is_flag=True, help="Open the player in a browser.")
@model_option
def serve(port: int, host: str, token: str | None, open_browser: bool, model: str | None) -> None:
    """Start the player and the HTTP API. Ctrl+C stops them.

    Example: serve --port 8080 --open
    """
    import webbrowser

    from web.server import Server, listen

    def announce(url: str) -> None:
        click.echo(f"Cuegraph is at {url} (API reference: {url}/docs)")
        if open_browser:
            webbrowser.open(url)

    with listen(host, port, token) as listener:
        Server(open_graph(), listener, token, model).run(announce)
