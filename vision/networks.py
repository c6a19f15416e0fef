"""Where the trained networks are, and opening them."""

import json
from functools import cache
from pathlib import Path

from kg.errors import BadInputError
from kg.runtime.onnx import Session, open_session
from kg.settings import BUNDLED

FORMAT = "1"
WEIGHTS = BUNDLED / "vision"


def network_file(name: str, folder: Path | None = None) -> Path:
    """The one in `folder`, or else the bundled one."""
    if folder and not any(folder.glob("*.onnx")):
        raise BadInputError(f"{folder} holds no .onnx file. Give a folder that 'vision train' wrote.")
    return folder / f"{name}.onnx" if folder and (folder / f"{name}.onnx").is_file() else WEIGHTS / f"{name}.onnx"


@cache
def open_network(name: str, folder: Path | None = None) -> tuple[Session, list[str]]:
    """A network, and the names of its classes."""
    path = network_file(name, folder)
    session = open_session(path)
    facts = session.get_modelmeta().custom_metadata_map
    if facts.get("format") != FORMAT:
        raise BadInputError(f"{path} has format {facts.get('format')}, not {FORMAT}. Run 'vision train' again.")
    return session, json.loads(facts["classes"])
