"""A home's graph and trained models in one zip file, and back again."""

import json
import shutil
import tempfile
import time
import zlib
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from kg.errors import BadInputError
from kg.runtime.files import replacing, scratch_beside
from kg.runtime.progress import track
from kg.server.process import LocalServer

BACKUP_FORMAT = 1
MANIFEST = "cuegraph-backup.json"
GRAPH, PASSWORD = "neo4j/data", "neo4j/password"
# What a backup holds. The rest of a home is logs, caches and training images, which can be made again.
PARTS = (PASSWORD, GRAPH, "models", "reproduce", "vision/*/weights")


def back_up(home: Path, target: Path, *, overwrite: bool = False) -> None:
    """Neo4j Community cannot be copied as it runs, so it is stopped meanwhile. Other commands wait for it."""
    if target.exists() and not overwrite:
        raise BadInputError(f"{target} already exists. Choose another name, or add --overwrite.")
    if not (home / GRAPH).is_dir():
        raise BadInputError(f"{home} holds no graph to back up. Check CUEGRAPH_HOME.")
    if any(target.resolve().is_relative_to(part) for part in _parts(home)):
        raise BadInputError(f"{target} is among the files to back up. Choose a place outside {home}")
    server = LocalServer(home)
    # Private, because it holds the server's password.
    with replacing(target, 0o600) as scratch, server.stopped() as was_running:
        paths = [path for part in _parts(home) for path in (part, *part.rglob("*"))]
        with ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, json.dumps({"format": BACKUP_FORMAT}))
            for path in track(paths, "Backing up"):
                archive.write(path, path.relative_to(home))
    if was_running:
        server.start()


def restore(home: Path, source: Path, *, replace: bool = False) -> Path | None:
    """Make the home hold what the backup does. What it held is moved to a folder, which is returned."""
    server = LocalServer(home)
    _require_consent(home, replace)
    with scratch_beside(home / "restored") as staged:
        _unpack(source, staged)
        with server.stopped():
            _require_consent(home, replace)
            kept = None
            if _parts(home):
                kept = Path(tempfile.mkdtemp(prefix=time.strftime("replaced-%Y-%m-%d-"), dir=home))
                _move_parts(home, kept)
            _move_parts(staged, home)
    return kept


def _parts(home: Path) -> list[Path]:
    return [path for pattern in PARTS for path in home.glob(pattern)]


def _require_consent(home: Path, replace: bool) -> None:
    if _parts(home) and not replace:
        raise BadInputError(
            f"{home} already holds a graph or models. Add --replace to move them aside, "
            "or set CUEGRAPH_HOME to a new folder."
        )


def _move_parts(source: Path, target: Path) -> None:
    for part in _parts(source):
        moved = target / part.relative_to(source)
        moved.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(part, moved)


def _unpack(source: Path, folder: Path) -> None:
    """Every file's checksum is verified here, before the home is touched."""
    try:
        with ZipFile(source) as archive:
            version = json.loads(archive.read(MANIFEST))["format"]
            if version != BACKUP_FORMAT:
                raise BadInputError(
                    f"{source} has format {version!r}, and this Cuegraph reads {BACKUP_FORMAT}. Upgrade Cuegraph."
                )
            for name in archive.namelist():
                if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                    raise BadZipFile(f"{name!r} lies outside the home")
            size, free = sum(each.file_size for each in archive.infolist()), shutil.disk_usage(folder.parent).free
            if size > free:
                raise BadInputError(
                    f"{source} unpacks to {size // 10**6} MB, and the disk of {folder.parent} has {free // 10**6} MB "
                    "free. Free some space and run the command again."
                )
            folder.mkdir(mode=0o700)
            archive.extractall(folder)
        if not (folder / GRAPH / "databases").is_dir() or not (folder / PASSWORD).is_file():
            raise BadZipFile("it lacks the graph or its password")
        (folder / PASSWORD).chmod(0o600)
    except (BadZipFile, KeyError, TypeError, ValueError, EOFError, RuntimeError, zlib.error) as error:
        raise BadInputError(
            f"{source} is damaged, or is not from 'db backup' ({error}). Use another copy. Nothing was changed."
        ) from error
