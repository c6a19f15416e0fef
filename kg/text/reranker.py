"""How well a passage answers a question, by a cross-encoder run with onnxruntime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, load_file, save_file

from kg.errors import UnavailableError
from kg.runtime.files import replacing
from kg.runtime.hub import verified_download
from kg.runtime.progress import log
from kg.settings import BUNDLED, download_folder
from kg.text.encoder import vocabulary

REPOSITORY, REVISION = "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"
SHA256 = "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"
GRAPH = BUNDLED / "starter" / "reranker.onnx"
LAYERS, HEADS = 6, 12
MAX_TOKENS = 160
REMEMBERED_PAIRS = 4096
WEIGHT_LEVELS = 63  # of 127: with more, sums overflow on processors that lack VNNI


class Reranker:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        from kg.runtime.onnx import open_session

        self._session = open_session(GRAPH.read_bytes(), threads=1, weights=prepared_weights())
        self._tokenizer = Tokenizer.from_str(vocabulary())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._score = lru_cache(REMEMBERED_PAIRS)(self._run)
        self._pool = ThreadPoolExecutor(os.cpu_count())

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """Logits: from about -11 for an unrelated passage to 10 for one that answers."""
        return list(self._pool.map(self._score, [question] * len(passages), passages))

    def _run(self, question: str, passage: str) -> float:
        tokens = self._tokenizer.encode(question, passage.encode(errors="replace").decode())
        rows = {"ids": tokens.ids, "positions": range(len(tokens.ids)), "sides": tokens.type_ids}
        return float(self._session.run(None, {name: np.array([row], np.int64) for name, row in rows.items()})[0][0, 0])


@cache
def reranker() -> Reranker:
    return Reranker()


def prepared_weights() -> dict[str, NDArray[Any]]:
    """The published weights in a quarter of their size, which is done once."""
    path = _weights_file()
    try:
        return load_file(path)
    except (OSError, SafetensorError):
        published = load(verified_download(REPOSITORY, "model.safetensors", REVISION, SHA256, ""))
    weights: dict[str, NDArray[Any]] = {}
    for name, array in ((name.removeprefix("bert."), array) for name, array in published.items()):
        if array.ndim == 2 and not name.startswith("embeddings"):
            scale = np.abs(array).max(axis=1) / WEIGHT_LEVELS
            weights[name] = np.ascontiguousarray(np.round(array.T / scale).astype(np.int8))
            weights[name.replace("weight", "scale")] = scale
        elif array.dtype == np.float32:
            weights[name] = array.astype(np.float16) if "word_embeddings" in name else array
    with replacing(path) as scratch:
        save_file(weights, scratch)
    return weights


def fetch_ahead() -> None:
    """While something is being added the network is likely there, and when a question needs the model it may not be."""
    try:
        if not _weights_file().exists():
            prepared_weights()
    except UnavailableError as error:
        log.warning("Answers cannot quote until their model is fetched. %s", error)


def _weights_file() -> Path:
    return download_folder() / "reranker" / f"{SHA256[:12]}.safetensors"
