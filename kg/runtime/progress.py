"""Progress bars for long work."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

from kg.runtime.terminal import printable

Item = TypeVar("Item")
log = logging.getLogger("cuegraph")


def bars_shown() -> bool:
    """Follows the 'cuegraph' logger, unless its child has a level of its own, as for --quiet with --debug."""
    return log.getChild("progress").isEnabledFor(logging.INFO)


def track(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar on stderr once the work has taken a second, if the 'cuegraph' logger is at INFO."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    tracked: Iterable[Item] = tqdm(
        items,
        printable(title),
        total,
        leave=False,
        delay=max(1, interval),
        mininterval=interval,
        disable=not bars_shown(),
    )
    return tracked
