"""Which networks read an app's screens, and a stamp that changes whenever what they would see does."""

import hashlib
import shutil
from functools import lru_cache
from pathlib import Path

from kg.errors import BadInputError
from kg.runtime.files import replacing
from kg.settings import BUNDLED

# Raise this with any change to the code that turns frames into sightings. `video add` then reads videos again.
SEEING_VERSION = 3
BUNDLED_WEIGHTS = BUNDLED / "vision"
NETWORKS = ("detector", "controls", "appearance", "tools")


def network_file(name: str, folder: Path | None = None) -> Path:
    """The one in `folder`, or else the bundled one."""
    if folder and not any(folder.glob("*.onnx")):
        raise BadInputError(f"{folder} holds no .onnx file. Give a folder that 'vision train' wrote.")
    own = folder and folder / f"{name}.onnx"
    return own if own and own.is_file() else BUNDLED_WEIGHTS / f"{name}.onnx"


def network_sum(name: str, folder: Path | None = None) -> str:
    path = network_file(name, folder)
    return _checksum(path, path.stat().st_mtime_ns)


def vision_stamp(folder: Path | None = None) -> str:
    return "-".join([str(SEEING_VERSION), *(network_sum(name, folder) for name in NETWORKS if name != "tools")])


def app_weights(home: Path, app: str) -> Path | None:
    """The networks that `video add` uses for an app. None for the bundled ones."""
    folder = _in_use(home, app)
    return folder if any(folder.glob("*.onnx")) else None


def use_weights(home: Path, app: str, folder: Path | None) -> None:
    """From now on, use a copy of the folder's networks for the app or, with None, the bundled ones."""
    from vision.networks import open_network

    target = _in_use(home, app)
    if folder and folder.resolve() == target.resolve():
        return
    own = [name for name in NETWORKS if folder and network_file(name, folder).parent == folder]
    for name in own:
        open_network(name, folder)  # refuses a file that is no network of ours
    for name in NETWORKS:
        if name in own:
            with replacing(target / f"{name}.onnx") as scratch:
                shutil.copyfile(network_file(name, folder), scratch)
        else:
            (target / f"{name}.onnx").unlink(missing_ok=True)


def _in_use(home: Path, app: str) -> Path:
    return home / "vision" / app / "weights" / "in-use"


@lru_cache(maxsize=16)
def _checksum(path: Path, _modified: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]
