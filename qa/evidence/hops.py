"""Carrying evidence along the graph's relations."""

import numpy as np

from kg.concepts import Catalog
from qa.query import Floats


class Hop:
    """Gives each receiver the largest value among its senders, and 0 to a concept that has none."""

    def __init__(self, receivers_and_senders: list[tuple[int, int]]) -> None:
        self.pairs = sorted(set(receivers_and_senders))
        receivers, self._senders = np.array(self.pairs, np.int64).reshape(-1, 2).T
        self.receivers, self._starts = np.unique(receivers, return_index=True)

    @classmethod
    def along(cls, catalog: Catalog, relation: str) -> "Hop":
        """From a relation's targets to the concepts that name them: for belongs_to, from owners to their options."""
        position = catalog.positions
        return cls([(position[each.name], position[name]) for each in catalog for name in getattr(each, relation)])

    def reversed(self) -> "Hop":
        return Hop([(sender, receiver) for receiver, sender in self.pairs])

    def __call__(self, values: Floats, combine: np.ufunc = np.maximum) -> Floats:
        """`values` has the concepts on its last axis."""
        result = np.zeros_like(values)
        if self.pairs:
            sent = values.take(self._senders, axis=-1)
            single = len(self._senders) == len(self.receivers)
            result[..., self.receivers] = sent if single else combine.reduceat(sent, self._starts, axis=-1)
        return result
