"""Opening the trained networks."""

import json
from functools import lru_cache
from pathlib import Path

from kg.errors import BadInputError
from kg.runtime.onnx import Session, open_session
from vision.weights import network_file

FORMAT = "1"


def open_network(name: str, folder: Path | None = None) -> tuple[Session, list[str]]:
    """A network, and the names of its classes."""
    path = network_file(name, folder)
    return _open(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=12)
def _open(path: Path, _modified: int) -> tuple[Session, list[str]]:
    session = open_session(path)
    facts = session.get_modelmeta().custom_metadata_map
    if facts.get("format") != FORMAT:
        raise BadInputError(f"{path} has format {facts.get('format')}, not {FORMAT}. Run 'vision train' again.")
    return session, json.loads(facts["classes"])
