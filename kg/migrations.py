"""Bringing a stored graph to the format that this release reads."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kg.errors import UnavailableError
from kg.runtime.progress import log, track

if TYPE_CHECKING:
    from kg.concepts import Catalog, Concept
    from kg.graph import Graph, Transaction
    from kg.sources.layers import Knowledge

GRAPH_FORMAT = 2


def upgrade(graph: "Graph", stored_format: int) -> None:
    """In one transaction, so that a killed upgrade leaves the graph in its old format, to be upgraded next time."""
    if stored_format == GRAPH_FORMAT:
        return
    if stored_format not in range(1, GRAPH_FORMAT):
        raise UnavailableError(
            f"The graph at {graph.login.uri} has format {stored_format}, and this Cuegraph reads {GRAPH_FORMAT}. "
            "Upgrade Cuegraph. Nothing was changed."
        )

    def work(transaction: "Transaction") -> None:
        # Another command may have done it while this one waited for the lock.
        if transaction.write("format_lock")[0]["format"] == 1:
            for row in track(transaction.read("apps"), "Upgrading"):
                _give_sources(transaction, row["app"])
            transaction.write("format_raise", format=2)

    log.info("Upgrading the graph from format %d to %d, once.", stored_format, GRAPH_FORMAT)
    graph.transaction(work)


def _give_sources(transaction: "Transaction", app: str) -> None:
    """In format 1, every concept came from a sheet, and no record was kept of which."""
    from kg.catalog import load_catalog
    from kg.settings import BUNDLED
    from kg.sources.layers import Kind, Knowledge, Layer, write_knowledge

    transaction.write("app_lock", app=app)
    catalog = load_catalog(transaction, app)
    images = {row["name"]: row["sha256"] for row in transaction.read("image_sums", app=app)}
    knowledge = Knowledge(app)
    if len(catalog):
        own = knowledge.with_layer(Layer(Kind.PACK, Kind.PACK, catalog.as_stated(), images))
        knowledge = _as_bundled_with_additions(catalog, images) or own
    write_knowledge(transaction, Knowledge(app), knowledge)
    # `kg load` brought all of a pack's demos, so one that is absent was removed.
    demos = [path.stem for path in (BUNDLED / app).glob("videos/*.mp4")] if len(catalog) else []
    transaction.write("format_2_app", app=app, demos=demos)


def _as_bundled_with_additions(catalog: "Catalog", images: dict[str, str]) -> "Knowledge | None":
    """If the app has all that the bundled pack says, the rest is the owner's addition, and outlives a new release."""
    from kg.pack import bundled_packs, image_sums, read_pack
    from kg.sources.layers import Kind, Knowledge, Layer
    from kg.sources.merging import merge

    if catalog.app not in (folder.name for folder in bundled_packs()):
        return None
    pack = read_pack(bundled_packs(catalog.app)[0])
    bundled, sums = {each.name: each for each in pack.catalog.as_stated()}, image_sums(pack.image_files)
    bundled = {name: replace(each, place="") for name, each in bundled.items()}  # format 1 had no places
    more = tuple(
        _beyond(each, bundled.get(each.name)) for each in catalog.as_stated() if each != bundled.get(each.name)
    )
    knowledge = Knowledge(catalog.app).with_layer(Layer(Kind.PACK, Kind.PACK, tuple(bundled.values()), sums, True))
    if more:
        own_images = {name: images[name] for each in more for name in each.images}
        knowledge = knowledge.with_layer(Layer(f"{Kind.ADDED}-format-1", Kind.ADDED, more, own_images))
    return knowledge if knowledge.images == images and list(merge(knowledge)) == list(catalog) else None


def _beyond(concept: "Concept", bundled: "Concept | None") -> "Concept":
    if bundled is None:
        return concept
    cells: dict[str, Any] = {
        key: tuple(v for v in cell if v not in vars(bundled)[key]) if isinstance(cell, tuple) else ""
        for key, cell in vars(concept).items()
        if key not in ("name", "type", "sources", "hidden") and (isinstance(cell, tuple) or cell == vars(bundled)[key])
    }
    return replace(concept, **cells)
