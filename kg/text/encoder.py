"""Sentence embeddings from MiniLM, run with onnxruntime."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from kg.runtime.files import replacing
from kg.runtime.hub import verified_download
from kg.runtime.progress import track
from kg.settings import download_folder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Stored vectors are comparable only with those of the very same model.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
DIMENSIONS = 384
MAX_TOKENS = 128
REMEMBERED_TEXTS = 4096
Vectors = NDArray[np.float32]
Item = TypeVar("Item")


class TextEncoder:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        from kg.runtime.onnx import open_session

        self._session = open_session(_fetch("onnx/model_quantized.onnx"), threads=1)
        self._tokenizer = Tokenizer.from_str(vocabulary())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self.encode_one = lru_cache(REMEMBERED_TEXTS)(self._encode)

    def has_word(self, word: str) -> bool:
        """Whether it is among the twenty thousand or so commonest English words."""
        return self._tokenizer.token_to_id(word) is not None

    def _encode(self, text: str) -> Vectors:
        """A unit vector. Texts are never batched: in a quantised network, a batch would change each other's vectors."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    def ahead(self, items: Sequence[Item], text_of: Callable[[Item], str]) -> Iterator[Item]:
        """The items, each once `encode_one` remembers its text. A run of texts on all cores is far quicker."""
        for start in range(0, len(items), REMEMBERED_TEXTS // 2):
            run = items[start : start + REMEMBERED_TEXTS // 2]
            self.encode([text_of(item).encode(errors="replace").decode() for item in run])
            yield from run

    def encode(self, texts: Sequence[str], title: str = "Encoding") -> Vectors:
        distinct = list(dict.fromkeys(texts))
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            vectors = dict(zip(distinct, track(pool.map(self.encode_one, distinct), title, len(distinct)), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.array([vectors[text] for text in texts], np.float32).reshape(len(texts), DIMENSIONS)


@cache
def text_encoder() -> TextEncoder:
    return TextEncoder()


def vocabulary() -> str:
    """BERT's, as a tokenizer's JSON."""
    return _fetch("tokenizer.json").decode()


def _fetch(name: str) -> bytes:
    sha256 = FILES[name]
    path = download_folder() / "minilm" / Path(name).name
    if path.is_file() and hashlib.sha256(data := path.read_bytes()).hexdigest() == sha256:
        return data
    data = verified_download(REPOSITORY, name, REVISION, sha256, f"You can also put the file at {path}")
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    return data
