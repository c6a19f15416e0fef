"""The error that users are meant to read."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec


class CuegraphError(Exception):
    """A mistake or fault, with a message that names the value, the cause and the remedy."""


def nearest(value: str, choices: Iterable[str], limit: int = 1) -> list[str]:
    from rapidfuzz import fuzz, process

    matches = process.extract(value, list(choices), scorer=fuzz.ratio, processor=str.casefold, limit=limit)
    return [choice for choice, _, _ in matches]


def suggestion(value: str, choices: Iterable[str], limit: int = 1) -> str:
    """A sentence to append to a message about a value that is not among the choices."""
    names = nearest(value, choices, limit)
    return f" Nearest: {', '.join(map(repr, names))}." if names else ""


def report_all(heading: str, problems: Sequence[str]) -> None:
    """Raise one error that lists every problem, if there are any."""
    if problems:
        raise CuegraphError("\n  ".join([heading, *problems]))


def require_extra(extra: str, *modules: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise CuegraphError(
            f"This needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f"In Cuegraph's folder, run: pip install '.[{extra}]'"
        )
