"""Where the trained networks are, and opening them."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from kg.errors import CuegraphError
from kg.onnx import Session, open_session
from kg.settings import BUNDLED

FORMAT = "1"
WEIGHTS = BUNDLED / "vision"


@cache
def open_network(name: str, folder: Path | None = None) -> tuple[Session, list[str]]:
    """The network in `folder`, or else the bundled one, and the names of its classes."""
    if folder and not any(folder.glob("*.onnx")):
        raise CuegraphError(f"{folder} holds no .onnx file. Give a folder that 'vision train' wrote.")
    path = folder / f"{name}.onnx" if folder and (folder / f"{name}.onnx").is_file() else WEIGHTS / f"{name}.onnx"
    session: Any = open_session(path)
    facts = session.get_modelmeta().custom_metadata_map
    if facts.get("format") != FORMAT:
        raise CuegraphError(f"{path} has format {facts.get('format')}, not {FORMAT}. Run 'vision train' again.")
    return session, json.loads(facts["classes"])
