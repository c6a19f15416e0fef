"""Array types, and small array operations used in answering."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


def dot(left: Floats, right: Floats) -> Floats:
    """`left @ right` for a vector and a matrix, on this thread: waking BLAS's threads can cost 20 times the product."""
    product: Floats = np.einsum("i,ij->j", left, right) if left.ndim == 1 else np.vecdot(left, right)
    return product


def largest(values: Floats, count: int) -> Indices:
    """The positions of the largest values, in no order."""
    return np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    result: Floats = shifted - np.log(np.exp(shifted).sum())
    return result
