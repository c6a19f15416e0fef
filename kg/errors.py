"""The errors that users are meant to read."""

import errno
from collections.abc import Iterable, Sequence
from importlib.util import find_spec

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
# Finding the nearest name for each problem takes time, and nobody reads more at once.
MAX_PROBLEMS = 100


class CuegraphError(Exception):
    """A mistake or fault, with a message that names the value, the cause and the remedy."""


class BadInputError(CuegraphError):
    """An argument or a file cannot be used as it is."""


class NotFoundError(CuegraphError):
    """No video, app, concept, correction or image has that name."""


class UnavailableError(CuegraphError):
    """The database, a download or an optional package cannot be had. The same call may work later."""


def explain(error: OSError) -> str:
    """The system's error as a user should read it."""
    if error.errno in DISK_FULL:
        what = f"write {error.filename}" if error.filename else "go on"
        return f"Cannot {what}: the disk is full. Free some space and run the command again."
    return f"Cannot use {error.filename}: {error.strerror}." if error.filename else str(error)


def nearest(value: str, choices: Iterable[str], limit: int = 1) -> list[str]:
    from rapidfuzz import fuzz, process

    matches = process.extract(value, list(choices), scorer=fuzz.ratio, processor=str.casefold, limit=limit)
    return [choice for choice, _, _ in matches]


def suggestion(value: str, choices: Iterable[str], limit: int = 1) -> str:
    """A sentence to append to a message about a value that is not among the choices."""
    names = nearest(value, choices, limit)
    return f" Nearest: {', '.join(map(repr, names))}." if names else ""


def report_all(heading: str, problems: Sequence[str]) -> None:
    """Raise one error that lists the problems, if there are any."""
    if problems:
        more = ["There are more. Fix these, and run the command again."] if len(problems) > MAX_PROBLEMS else []
        raise BadInputError("\n  ".join([heading, *problems[:MAX_PROBLEMS], *more]))


def require_extra(extra: str, *modules: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise UnavailableError(
            f"This needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f"In Cuegraph's folder, run: pip install '.[{extra}]'"
        )
