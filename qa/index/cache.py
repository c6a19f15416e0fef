"""Each app's ConceptIndex, saved in the home until its concepts change."""

from contextlib import suppress
from itertools import starmap
from pathlib import Path

from kg.concepts import Catalog, Concept
from kg.errors import BadInputError, CuegraphError
from kg.settings import BUNDLED
from qa.index.concepts import ConceptIndex, compile_index
from qa.models.files import ModelFile


def prepare_index(catalog: Catalog, home: Path) -> ConceptIndex:
    """Prepare an app's concepts, and keep the result in the home for `cached_index`."""
    if not len(catalog):
        raise BadInputError(f"{catalog.app} has no concepts to answer with. Load a pack; 'kg suggest' drafts one.")
    if concept_index := cached_index(catalog.app, catalog.revision, home):
        return concept_index
    compiled = compile_index(catalog, _read_cache(catalog.app, home))
    compiled.details.update(stamp=_stamp(catalog.revision), concepts=[list(vars(each).values()) for each in catalog])
    # Answering needs no cache, so a full disk must not stop it.
    with suppress(OSError):
        compiled.save(_cache_path(catalog.app, home))
    return ConceptIndex(catalog, compiled)


def cached_index(app: str, revision: str, home: Path) -> ConceptIndex | None:
    """The index of this revision of the app, if an earlier command saved one."""
    compiled = _read_cache(app, home) if revision else None
    if compiled is None or compiled.details.get("stamp") != _stamp(revision):
        return None
    rows = ([tuple(cell) if isinstance(cell, list) else cell for cell in row] for row in compiled.details["concepts"])
    return ConceptIndex(Catalog(app, starmap(Concept, rows), revision), compiled)


def _cache_path(app: str, home: Path) -> Path:
    return home / "cache" / f"{app}.safetensors"


def _read_cache(app: str, home: Path) -> ModelFile | None:
    try:
        cached = ModelFile.load(_cache_path(app, home))
    except CuegraphError:
        return None
    return cached if {"keys", "vectors"} <= cached.arrays.keys() else None


def _stamp(revision: str) -> list[object]:
    """Changes with the graph, and with an upgrade of the code that compiles an index."""
    sources = [path for folder in ("kg", "qa") for path in (BUNDLED.parent / folder).rglob("*.py")]
    return [revision, max(path.stat().st_mtime_ns for path in sources)]
