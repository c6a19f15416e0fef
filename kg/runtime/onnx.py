"""onnxruntime, with its telemetry off. Import this before any library that imports onnxruntime."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from kg.errors import BadInputError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

Session: TypeAlias = onnxruntime.InferenceSession


def open_session(model: Path | bytes, threads: int = 0, weights: Mapping[str, NDArray[Any]] | None = None) -> Session:
    """`threads` of 0 means one for each core. `weights` are for a model that comes without its own."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Idle threads that spin would take the cores from Neo4j and from other networks.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in (weights or {}).values()]
    if weights:
        options.add_external_initializers(list(weights), values)  # the session copies them
    try:
        return Session(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class
        name = model if isinstance(model, Path) else "The network"
        raise BadInputError(f"{name} is not a usable ONNX model: {error}") from error


def run(session: Session, inputs: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    """The first output of a network from a model file, which may have been made for other inputs."""
    try:
        output: NDArray[Any] = session.run(None, inputs)[0]
    except (InvalidArgument, ValueError) as error:
        cause = " ".join(str(error).split())
        raise BadInputError(f"The model does not fit this Cuegraph ({cause}). Run 'qa train' again.") from error
    return output
