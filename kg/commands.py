"""The `db` and `kg` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg import display
from kg.errors import BadInputError
from kg.runtime.console import app_option, json_option, open_graph, report

if TYPE_CHECKING:
    from kg.server.process import LocalServer


@click.group()
def db() -> None:
    """Run the local Neo4j server. Other commands start it when they need it."""


def _local_server() -> "LocalServer":
    from kg.server.process import LocalServer
    from kg.settings import Settings

    settings = Settings.from_environment()
    if settings.remote:
        raise BadInputError(
            f"NEO4J_URI is set to {settings.remote.uri}, a server that Cuegraph does not manage. "
            "Use that server's own tools, or unset it to use the local one."
        )
    return LocalServer(settings.home)


def _status() -> dict[str, Any]:
    from kg.settings import Settings

    if remote := Settings.from_environment().remote:
        open_graph()
        return {"running": True, "managed": False, "uri": remote.uri, "username": remote.username}
    server = _local_server()
    status = {"running": False, "managed": True, "folder": str(server.folder)}
    if state := server.status():
        status |= {"running": state.ready, "pid": state.pid, "uri": state.uri, "browser": state.browser_url}
        status |= {"username": "neo4j", "password_file": str(server.password_file)}
    return status


@db.command()
@json_option
def start(as_json: bool) -> None:
    """Start Neo4j, fetching it first if need be."""
    open_graph()
    report(_status(), as_json, display.status_lines)


@db.command()
@json_option
def stop(as_json: bool) -> None:
    """Stop the local server. Its data stays."""
    stopped = _local_server().stop()
    report({"stopped": stopped}, as_json, lambda _: ["Neo4j has stopped." if stopped else "Neo4j was not running."])


@db.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether Neo4j is running, and where."""
    report(_status(), as_json, display.status_lines)


@db.command()
@json_option
def browse(as_json: bool) -> None:
    """Open Neo4j Browser, and say how to log in."""
    import webbrowser
    from urllib.parse import urlencode

    server = _local_server()
    state = server.start()
    if not state.browser_url:
        raise BadInputError(
            f"Neo4j runs at {state.uri}, but Neo4j Browser could not be fetched. To try again, run 'db stop', then "
            f"'db browse'. Any other client can log in as neo4j, with the password in {server.password_file}"
        )
    url = f"{state.browser_url}?{urlencode({'dbms': state.uri.replace('://', '://neo4j@')})}"
    login = [f"Neo4j Browser: {url}", f"Log in as neo4j, with the password in {server.password_file}"]
    report(_status() | {"browser": url}, as_json, lambda _: login)
    webbrowser.open(url)


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Write over an earlier backup.")
@json_option
def backup(file: Path, overwrite: bool, as_json: bool) -> None:
    """Save the graph, with its corrections, and the trained models in a zip file. Neo4j pauses meanwhile.

    Example: db backup cuegraph-backup.zip
    """
    from kg.backup import back_up

    back_up(_local_server().home, file, overwrite=overwrite)
    size = file.stat().st_size
    report({"file": str(file), "bytes": size}, as_json, lambda _: [f"Wrote {file} ({size / 10**6:,.1f} MB)."])


@db.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="If the home has a graph or models, move them to a folder in it.")
@json_option
def restore(file: Path, replace: bool, as_json: bool) -> None:
    """Put back what 'db backup' saved. Nothing is deleted.

    Example: db restore cuegraph-backup.zip
    """
    from kg.backup import restore as restore_home

    home = _local_server().home
    kept = restore_home(home, file, replace=replace)
    lines = [f"Restored {file} into {home}", *([f"What was there is now in {kept}"] if kept else [])]
    report({"home": str(home), "replaced": kept and str(kept)}, as_json, lambda _: lines)


@click.group()
def kg() -> None:
    """Load, check and look into apps' knowledge."""


@kg.command()
@click.argument("pack", required=False, type=click.Path(path_type=Path))
@app_option
@json_option
def check(pack: Path | None, app: str | None, as_json: bool) -> None:
    """Check a pack without loading it or, with no PACK, the loaded apps.

    Example: kg check my-app.xlsx --app my-app
    """
    from kg.pack import read_pack
    from kg.reports import advice, load_catalogs, statistics

    read = read_pack(pack, app) if pack else None
    if read and any(
        target not in read.catalog
        for each in read.catalog
        for relation, target in each.links()
        if relation != "shortcut"
    ):
        from kg.loading import load_pack

        load_pack(open_graph(), read, dry_run=True)  # it adds to an app, and only that can tell whether its links hold
    catalogs = [read.catalog] if read else load_catalogs(open_graph(), app)
    report({each.app: statistics(each) | {"advice": advice(each)} for each in catalogs}, as_json, display.check_lines)


@kg.command()
@click.option("--app", help="Only this app.")
@json_option
def stats(app: str | None, as_json: bool) -> None:
    """Count each app's concepts, relations and images, and what each source gave."""
    from kg.reports import load_catalogs, statistics

    report({each.app: statistics(each) for each in load_catalogs(open_graph(), app)}, as_json, display.stats_lines)


@kg.command()
@click.argument("name")
@click.option("--app", help="Look only in this app.")
@click.option("--method", type=click.Choice(["deepwalk", "node2vec"]), default="deepwalk", help="For the neighbours.")
@json_option
def show(name: str, app: str | None, method: str, as_json: bool) -> None:
    """Show a concept's relations, its nearest neighbours and where it appears.

    NAME may be a label or an alias. If it fits several concepts, each is shown; with --json, one to a line.

    Example: kg show "Crop Tool" --app photoshop
    """
    from kg.reports import describe, find_concepts

    graph = open_graph()
    for catalog, concept in find_concepts(graph, name, app):
        report(describe(graph, catalog, concept, method), as_json, display.concept_lines)


@kg.command()
@click.option("--app", help="Only this app.")
@click.option("--dimensions", type=click.IntRange(2, 1024), default=300, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@json_option
def embed(app: str | None, dimensions: int, seed: int, as_json: bool) -> None:
    """Compute DeepWalk and node2vec embeddings and store them on the nodes. Needs the train extra."""
    from kg import embeddings
    from kg.catalog import list_apps

    graph = open_graph()
    counts = {each: embeddings.embed(graph, each, dimensions, seed) for each in ([app] if app else list_apps(graph))}
    report(counts, as_json, lambda _: [f"{name}: embedded {count:,} concepts." for name, count in counts.items()])


@kg.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@app_option
@click.option("--overwrite", is_flag=True, help="Write into a folder that is not empty.")
@json_option
def export(folder: Path | None, app: str | None, overwrite: bool, as_json: bool) -> None:
    """Write what an app's sheets say as one pack, in FOLDER or in one named after the app.

    Example: kg export my-gimp --app gimp
    """
    from kg.catalog import choose_app, load_pack_from_graph
    from kg.export import write_pack

    graph = open_graph()
    pack = load_pack_from_graph(graph, choose_app(graph, app))
    if not len(pack.catalog):
        raise BadInputError(f"No sheet says anything about {pack.app}. 'kg suggest' writes what its videos gave.")
    folder = folder or Path(pack.app)
    write_pack(pack, folder, overwrite=overwrite)
    written = {"app": pack.app, "folder": str(folder), "concepts": len(pack.catalog), "images": len(pack.image_files)}
    report(written, as_json, lambda _: [f"Wrote {written['concepts']:,} concepts of {pack.app} to {folder}"])
