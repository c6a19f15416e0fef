"""`kg load`: packs, the demo videos that come with them, and matching an app's videos to its new pack."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from kg.graph import Graph
from kg.loading import load_pack
from kg.pack import Pack, bundled_packs
from kg.pack.merging import added_to_loaded, is_addition
from tutorials.ingest.demos import load_demos
from tutorials.store import relink


def load_with_videos(
    graph: Graph, pack: Pack, path: Path, *, adding: bool = False, dry_run: bool = False, drop_questions: bool = False
) -> dict[str, Any]:
    """Load `pack`, which was read from `path`, and return what changed."""
    wanted = added_to_loaded(graph, pack) if adding or is_addition(path) else pack
    changes = asdict(load_pack(graph, wanted, dry_run=dry_run, drop_questions=drop_questions))
    if any(path.samefile(folder) and pack.app == folder.name for folder in bundled_packs()):
        changes["videos"] = asdict(load_demos(graph, path, pack.app, dry_run))
    if not dry_run:
        relink(graph, pack.app)
    return changes
