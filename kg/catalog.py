"""Reading an app's knowledge back from the graph."""

from typing import TYPE_CHECKING, Any

from kg.concepts import RELATIONS, Catalog, Concept
from kg.errors import BadInputError, NotFoundError, suggestion
from kg.pack import Pack, app_id

if TYPE_CHECKING:
    from kg.graph import Graph, Transaction


def list_apps(graph: "Graph | Transaction") -> list[str]:
    return [row["app"] for row in graph.read("apps")]


def choose_app(graph: "Graph", app: str | None) -> str:
    """The named app, which must be loaded, or the only one there is."""
    apps = list_apps(graph)
    if app is None and len(apps) == 1:
        return apps[0]
    if app is None:
        raise BadInputError(
            f"Add --app with one of: {', '.join(apps)}." if apps else "No app is loaded. Run 'kg load'."
        )
    if app_id(app) not in apps:
        raise _not_loaded(graph, app)
    return app_id(app)


def load_catalog(graph: "Graph | Transaction", app: str) -> Catalog:
    app = app_id(app)
    found = graph.read("catalog", app=app)
    if not found:
        raise _not_loaded(graph, app)
    return Catalog(app, (_concept(*row) for row in found[0]["concepts"]), found[0]["revision"])


def load_pack_from_graph(graph: "Graph", app: str) -> Pack:
    catalog = load_catalog(graph, app)
    title = next(row["title"] for row in graph.read("apps") if row["app"] == catalog.app)
    return Pack(catalog, title, load_image_files(graph, catalog.app))


def load_image_files(graph: "Graph", app: str) -> dict[str, bytes]:
    """By the image's name in the pack."""
    return {row["name"]: bytes(row["data"]) for row in graph.read("images", app=app)}


def _not_loaded(graph: "Graph | Transaction", app: str) -> NotFoundError:
    hint = suggestion(app, list_apps(graph), 3)
    return NotFoundError(f"The app {app!r} is not loaded.{hint} Load its pack with 'kg load'.")


def _concept(
    name: str, kind: str, label: str, aliases: list[str], description: str, mac: str, windows: str, links: list[Any]
) -> Concept:
    targets: dict[str, list[str]] = {relation: [] for relation in (*RELATIONS, "example")}
    for _, relation, target in sorted(links):
        targets[relation].append(target)
    is_a, belongs_to, shortcut, opened_by, images = map(tuple, targets.values())
    return Concept(
        name, kind, label, tuple(aliases), description, is_a, belongs_to, shortcut, opened_by, images, mac, windows
    )
