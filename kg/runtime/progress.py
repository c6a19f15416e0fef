"""Progress bars for long work."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")
log = logging.getLogger("cuegraph")


def track(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar on stderr once the work has taken a second, if the 'cuegraph' logger is at INFO."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    quiet = not log.isEnabledFor(logging.INFO)
    tracked: Iterable[Item] = tqdm(
        items, title, total, leave=False, delay=max(1, interval), mininterval=interval, disable=quiet
    )
    return tracked
