"""fastText word vectors: trained on the library's own text, or read from a published file."""

import gzip
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.errors import BadInputError

DIMENSIONS = 300


class WordVectors:
    """A fastText model, which has a vector for any word, seen or not."""

    def __init__(self, model: Any) -> None:
        self._model = model

    @classmethod
    def train(cls, sentences: Iterable[Sequence[str]], dimensions: int = DIMENSIONS, epochs: int = 10) -> "WordVectors":
        import fasttext

        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder) / "corpus.txt"
            corpus.write_text("".join(" ".join(words) + "\n" for words in sentences), encoding="utf-8")
            # One thread makes training repeatable.
            options = {"dim": dimensions, "epoch": epochs, "minCount": 1, "bucket": 50_000, "thread": 1, "verbose": 0}
            return cls(fasttext.train_unsupervised(str(corpus), **options))

    def __call__(self, words: Sequence[str]) -> NDArray[np.float32]:
        vectors = [self._model.get_word_vector(word) for word in words]
        return np.array(vectors, dtype=np.float32).reshape(len(words), self._model.get_dimension())


def read_vectors(path: Path, words: Sequence[str]) -> NDArray[np.float32]:
    """Rows for `words` from a .bin, .vec or .vec.gz file such as Common Crawl's; zeros where a .vec lacks the word."""
    try:
        if path.suffix.lower() == ".bin":
            import fasttext

            return WordVectors(fasttext.load_model(str(path)))(words)
        rows = {word: row for row, word in enumerate(words)}
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            vectors = np.zeros((len(words), int(next(lines).split()[1])), np.float32)
            for line in lines:
                word, _, numbers = line.partition(" ")
                if word in rows:
                    vectors[rows[word]] = np.array(numbers.split(), np.float32)
        return vectors
    except (OSError, ValueError, IndexError, StopIteration, EOFError) as error:
        raise BadInputError(f"{path} is not a fastText .bin, .vec or .vec.gz file: {error}") from error
