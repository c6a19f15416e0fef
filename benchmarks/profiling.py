"""PROFILE for every query that the product runs meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

import neo4j

import cypher


@dataclass
class Profile:
    """Of the query's costliest run."""

    hits: int = 0
    scans: set[str] = field(default_factory=set)


def operators(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from operators(child)


def scans(plan: dict[str, Any]) -> set[str]:
    """The steps that read all nodes, or all of a label, index or type of relationship."""
    names = ((each["operatorType"].partition("@")[0], each["args"].get("Details", "")) for each in operators(plan))
    return {f"{name} {details}" for name, details in names if name.endswith("Scan")}


@contextmanager
def profiled() -> Iterator[dict[str, Profile]]:
    """Yields the profiles by the query's name; they fill in as queries run."""
    names = {cypher.query(path.stem): path.stem for path in cypher.FOLDER.glob("*.cypher")}
    profiles: dict[str, Profile] = {}

    def profiling(run: Callable[..., neo4j.Result]) -> Callable[..., Any]:
        def wrapper(runner: object, text: str, *parameters: Any) -> Any:
            if text not in names:
                return run(runner, text, *parameters)
            result = run(runner, f"PROFILE {text}", *parameters)
            records, plan = list(result), result.consume().profile or {}
            profile = profiles.setdefault(names[text], Profile())
            profile.hits = max(profile.hits, sum(each.get("dbHits", 0) for each in operators(plan)))
            profile.scans |= scans(plan)
            return records

        return wrapper

    with (
        patch.object(neo4j.Session, "run", profiling(neo4j.Session.run)),
        patch.object(neo4j.ManagedTransaction, "run", profiling(neo4j.ManagedTransaction.run)),
    ):
        yield profiles
