"""The order of the scorer's inputs, as named groups of columns. A model file records the order it was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kg.errors import BadInputError
from qa.arrays import Floats


class LayoutError(BadInputError):
    """A model needs inputs that this Cuegraph does not compute."""


@dataclass(frozen=True)
class Group:
    """Adjacent columns. `columns` names each one, unless there is only one or they are an embedding's dimensions."""

    name: str
    width: int = 1
    columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, columns: Sequence[str]) -> "Group":
        return cls(name, len(columns), tuple(columns))


@dataclass(frozen=True)
class Layout:
    """Features describe each candidate answer. Facts describe the question and the moment as a whole."""

    features: tuple[Group, ...]
    facts: tuple[Group, ...]

    @classmethod
    def from_json(cls, stored: Any) -> "Layout":
        def groups(part: str) -> tuple[Group, ...]:
            return tuple(Group(each["name"], each["width"], tuple(each["columns"])) for each in stored[part])

        return cls(groups("features"), groups("facts"))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def widths(self) -> tuple[int, int]:
        """The number of feature columns, and of fact columns."""
        return sum(group.width for group in self.features), sum(group.width for group in self.facts)

    def check_against(self, available: "Layout") -> None:
        """Raise LayoutError unless `available` has each of these groups, with the same columns. It may have more."""
        for part, needed, offered in (
            ("feature", self.features, available.features),
            ("fact", self.facts, available.facts),
        ):
            by_name = {group.name: group for group in offered}
            for group in needed:
                found, needs = by_name.get(group.name), f"it needs the {part} group {group.name!r}"
                if found is None:
                    raise LayoutError(f"{needs}, which this Cuegraph does not compute")
                if found.width != group.width:
                    raise LayoutError(f"{needs} with width {group.width}, and here its width is {found.width}")
                if found.columns != group.columns:
                    raise LayoutError(f"{needs} with the columns {group.columns}, and here they are {found.columns}")

    def arrange(self, features: Mapping[str, Floats], facts: Mapping[str, ArrayLike]) -> tuple[Floats, Floats]:
        """The scorer's inputs, [candidates, features] and [facts]. Groups that this layout lacks are left out.

        Args:
            features: by group, [candidates] or [candidates, width].
            facts: by group, a number or [width].
        """
        return (
            np.column_stack([features[group.name] for group in self.features]),
            np.concatenate([facts[group.name] for group in self.facts], axis=None, dtype=np.float32),
        )

    def feature_columns(self, name: str) -> slice | None:
        """Where a group lies among the features, or None if this layout lacks it."""
        start = 0
        for group in self.features:
            if group.name == name:
                return slice(start, start + group.width)
            start += group.width
        return None
