"""`kg load`: a pack, the demo videos that come with it, and matching the app's videos to it."""

from dataclasses import asdict
from typing import Any

from kg.catalog import load_catalog
from kg.graph import Graph
from kg.loading import OwnPackError, load_pack
from kg.pack import Pack
from kg.settings import BUNDLED
from kg.sources.writing import Changes
from tutorials.ingest.demos import load_demos
from tutorials.store import relink


def load_with_videos(
    graph: Graph, pack: Pack, *, dry_run: bool = False, drop_questions: bool = False, replace_own: bool = False
) -> dict[str, Any]:
    """What changed. A bundled pack leaves alone one that the owner loaded under its name, and removed demos."""
    try:
        changes = asdict(
            load_pack(graph, pack, dry_run=dry_run, drop_questions=drop_questions, replace_own=replace_own)
        )
    except OwnPackError as error:
        changes = asdict(Changes(pack.app, len(load_catalog(graph, pack.app)), [], {}, [])) | {"kept": str(error)}
    if pack.bundled:
        changes["videos"] = asdict(load_demos(graph, BUNDLED / pack.app, pack.app, dry_run, bring_back=replace_own))
    if not dry_run:
        relink(graph, pack.app)
    return changes
