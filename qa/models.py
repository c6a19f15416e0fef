"""Which model answers for an app, and making it ready."""

from contextlib import suppress
from itertools import starmap
from pathlib import Path

from safetensors import SafetensorError

from kg.concepts import Catalog, Concept
from kg.errors import CuegraphError
from kg.settings import BUNDLED
from qa.evidence.pool import Pool, compile_pool
from qa.model_files import ModelFile
from qa.query import Ranker

STARTER = BUNDLED / "starter" / "model.safetensors"


def trained_model_path(home: Path, app: str) -> Path:
    return home / "models" / f"{app}.safetensors"


def model_path(home: Path, app: str, choice: str | Path | None = None) -> Path:
    """The chosen file, or 'starter'. By default, the app's trained model if it has one, else the starter."""
    if choice is not None:
        if str(choice) != "starter" and not Path(choice).is_file():
            raise CuegraphError(f"There is no model file {choice}. Give a file from 'qa train --output', or 'starter'.")
        return STARTER if str(choice) == "starter" else Path(choice)
    trained = trained_model_path(home, app)
    return trained if trained.exists() else STARTER


def load_ranker(path: Path, pool: Pool) -> Ranker:
    model = ModelFile.load(path)
    if model.details.get("app") not in (None, pool.catalog.app):
        raise CuegraphError(f"{path} was trained for {model.details['app']}, not {pool.catalog.app}. Run 'qa train'.")
    if model.details["kind"] == "paper":
        from qa.paper.ranker import PaperRanker

        return PaperRanker(model, pool.catalog)
    from qa.evidence.ranker import EvidenceRanker

    return EvidenceRanker(model, pool)


def prepare_pool(catalog: Catalog, home: Path) -> Pool:
    """Prepare an app's concepts, and keep the result in the home for `kept_pool`."""
    if not len(catalog):
        raise CuegraphError(f"{catalog.app} has no concepts to answer with. Load a pack; 'kg suggest' drafts one.")
    if pool := kept_pool(catalog.app, catalog.revision, home):
        return pool
    compiled = compile_pool(catalog, _read_cache(catalog.app, home))
    compiled.details.update(stamp=_stamp(catalog.revision), concepts=[list(vars(each).values()) for each in catalog])
    # Answering needs no cache, so a full disk must not stop it.
    with suppress(OSError, SafetensorError):
        compiled.save(_cache_path(catalog.app, home))
    return Pool(catalog, compiled)


def kept_pool(app: str, revision: str, home: Path) -> Pool | None:
    """The pool of this revision of the graph, if an earlier command prepared it."""
    compiled = _read_cache(app, home) if revision else None
    if compiled is None or compiled.details.get("stamp") != _stamp(revision):
        return None
    rows = ([tuple(cell) if isinstance(cell, list) else cell for cell in row] for row in compiled.details["concepts"])
    return Pool(Catalog(app, starmap(Concept, rows), revision), compiled)


def _cache_path(app: str, home: Path) -> Path:
    return home / "cache" / f"{app}.safetensors"


def _read_cache(app: str, home: Path) -> ModelFile | None:
    try:
        cached = ModelFile.load(_cache_path(app, home))
    except CuegraphError:
        return None
    return cached if {"keys", "vectors"} <= cached.arrays.keys() else None


def _stamp(revision: str) -> list[object]:
    """Changes with the graph, and with an upgrade of the code that compiles a pool."""
    sources = [path for folder in ("kg", "qa/evidence") for path in (BUNDLED.parent / folder).glob("*.py")]
    return [revision, max(path.stat().st_mtime_ns for path in sources)]
