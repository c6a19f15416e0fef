"""Reading an app's knowledge back from the graph."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kg.concepts import RELATIONS, Catalog, Concept
from kg.errors import BadInputError, NotFoundError, suggestion
from kg.pack import Pack, app_id
from kg.sources.layers import Kind, read_knowledge
from kg.sources.merging import merge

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


def load_catalog(graph: "Graph | Transaction", app: str, *, hidden: bool = False) -> Catalog:
    """With `hidden`, also the concepts that the owner has hidden."""
    app = app_id(app)
    found = graph.read("catalog", app=app)
    if not found:
        raise _not_loaded(graph, app)
    catalog = Catalog(app, (_concept(*row) for row in found[0]["concepts"]), found[0]["revision"])
    return catalog if hidden else catalog.visible


def load_pack_from_graph(graph: "Graph", app: str) -> Pack:
    """What the app's sheets say, with the owner's edits. What manuals and videos gave is left out."""
    app = choose_app(graph, app)
    knowledge = read_knowledge(graph, app)
    catalog = merge(knowledge.without([Kind.MANUAL, Kind.QUOTED])).visible
    linked = {to for each in catalog for relation, to in each.links() if each.source_of(relation) == "pack"}
    stated = catalog.only(lambda each: "pack" in each.sources or each.name in linked)
    unlearned: Any = (replace(each, **dict.fromkeys(each.learned, ())) for each in stated)  # type: ignore[arg-type]
    concepts = [replace(each, sources=("pack",), learned=()) for each in unlearned]
    title = next(row["title"] for row in graph.read("apps") if row["app"] == app)
    used = {name for each in concepts for name in each.images}
    images = {name: data for name, data in load_image_files(graph, app).items() if name in used}
    return Pack(
        Catalog(app, concepts), title, images, includes=tuple(each.id for each in knowledge.of_kind(Kind.ADDED))
    )


def load_image_files(graph: "Graph | Transaction", app: str) -> dict[str, bytes]:
    """By the image's name in the pack."""
    return {row["name"]: bytes(row["data"]) for row in graph.read("images", app=app)}


def _not_loaded(graph: "Graph | Transaction", app: str) -> NotFoundError:
    hint = suggestion(app, list_apps(graph), 3)
    return NotFoundError(f"The app {app!r} is not loaded.{hint} Load its pack with 'kg load'.")


def _concept(
    name: str, kind: str, label: str, aliases: list[str], description: str, mac: str, windows: str, place: str,
    sources: list[str], seen_as: list[str], hidden: bool, links: list[Any],
) -> Concept:  # fmt: skip
    targets: dict[str, list[str]] = {relation: [] for relation in (*RELATIONS, "example")}
    for _, relation, target, _ in sorted(links):
        targets[relation].append(target)
    sourced = {relation: source for _, relation, _, source in sorted(links)}
    learned, documented = (tuple(key for key in sourced if sourced[key] == each) for each in ("video", "manual"))
    is_a, belongs_to, shortcut, opened_by, images = map(tuple, targets.values())
    return Concept(
        name, kind, label, tuple(aliases), description, is_a, belongs_to, shortcut, opened_by, images, mac, windows,
        place, tuple(sources), learned, tuple(seen_as), hidden, documented,
    )  # fmt: skip
