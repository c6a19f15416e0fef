"""Carrying evidence along the graph's relations."""

import numpy as np

from kg.concepts import Catalog
from qa.arrays import Floats, Indices


def links_along(catalog: Catalog, relation: str) -> Indices:
    """[2, links]: the catalog positions of the source and the target of each link of this relation."""
    position = catalog.positions
    pairs = {(position[each.name], position[name]) for each in catalog for name in getattr(each, relation)}
    return np.array(sorted(pairs), np.int64).reshape(-1, 2).T


class Hop:
    """Gives each receiver the largest value among its senders, and 0 to a concept that has none."""

    def __init__(self, links: Indices, size: int) -> None:
        """`links` is [2, links]: receivers and their senders."""
        self._receivers, self._senders = links[:, np.argsort(links[0], kind="stable")]
        self._size = size
        receivers, starts, counts = np.unique(self._receivers, return_index=True, return_counts=True)
        # Receivers with about as many senders share a rectangle, padded with repeats: ten times quicker than reduceat.
        # Widths are powers of four, which keeps the rectangles few.
        widths = 4 ** np.ceil(np.log2(counts) / 2).astype(np.int64)
        self._rectangles = [
            self._senders[starts[widths == width] + np.arange(width)[:, None] % counts[widths == width]]
            for width in sorted(set(widths.tolist()))
        ]
        self._places = np.zeros(size, np.int64)
        self._places[receivers[np.argsort(widths, kind="stable")]] = np.arange(len(receivers)) + 1

    def __call__(self, values: Floats) -> Floats:
        """`values` has the concepts on its first axis."""
        largest = [values.take(senders, axis=0).max(axis=0) for senders in self._rectangles]
        return np.concatenate([np.zeros_like(values[:1]), *largest]).take(self._places, axis=0)

    def total(self, values: Floats) -> Floats:
        """The sum over each receiver's senders."""
        return np.bincount(self._receivers, values.take(self._senders), self._size).astype(np.float32)
