"""What a question is for, guessed from its wording by a linear model over its embedding and its word pairs."""

import zlib
from functools import cache
from itertools import pairwise

import numpy as np
from safetensors.numpy import load_file

from kg.settings import BUNDLED
from kg.text.encoder import text_encoder
from kg.text.terms import stem, words
from qa.arrays import Floats, log_softmax

MODEL = BUNDLED / "starter" / "purposes.safetensors"
PURPOSES = (
    "identify",  # what is this dialog
    "keys",  # shortcut for that
    "find",  # where do I set the size; which button confirms
    "way",  # how did he get this; how do I open it
    "did",  # what did she just click
    "value",  # what did he type
    "next",  # what comes next
    "recap",  # list the steps
    "when",  # when does she save
    "does",  # what does this do
    "means",  # what is a mask; what is the difference
    "why",  # why did he; why is mine greyed out
    "how",  # how do I do something
    "other",  # nothing about the program
)
BUCKETS = 4096
EMBEDDING_GAIN = 4.0  # brings a unit vector to the weight of a question's word pairs


def features_of(question: str) -> Floats:
    said = ["^", *map(stem, words(question)), "$"]
    grams = np.zeros(BUCKETS, np.float32)
    for gram in (*said[1:-1], *map(" ".join, pairwise(said)), " ".join(said[:3]), " ".join(said[:4])):
        grams[zlib.crc32(gram.encode()) % BUCKETS] = 1
    return np.concatenate(
        [EMBEDDING_GAIN * text_encoder().encode_one(question), grams / len(said) ** 0.25, [1]], dtype=np.float32
    )


def purposes_of(question: str) -> dict[str, float]:
    """The probability of each."""
    return dict(zip(PURPOSES, np.exp(log_softmax(features_of(question) @ _weights())).tolist(), strict=True))


@cache
def _weights() -> Floats:
    return load_file(MODEL)["weights"].astype(np.float32)
