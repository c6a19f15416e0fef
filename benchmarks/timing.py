"""Timing calls and commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

import numpy as np
import psutil

Item = TypeVar("Item")
Figures = dict[str, float]
CUEGRAPH = [sys.executable, "-m", "cli"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak, of the command's own process


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def milliseconds(work: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    return [1000 * seconds(partial(work, item)) for item in items]


def spread(name: str, times: Sequence[float]) -> Figures:
    return {f"{name}_median": median(times), f"{name}_p95": float(np.percentile(times, 95))}


def environment(home: Path) -> dict[str, str]:
    """For a command that uses this home's server, and keeps bytecode as an installed program does."""
    unwanted = ("NEO4J_", "CUEGRAPH_TOKEN", "PYTHONDONTWRITEBYTECODE")
    return {key: value for key, value in os.environ.items() if not key.startswith(unwanted)} | {
        "CUEGRAPH_HOME": str(home)
    }


def run(command: Sequence[object], variables: dict[str, str]) -> Cost:
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), env=variables, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, list(map(str, command)))
    return Cost(time.perf_counter() - started, peak / 1e6)


def cuegraph(home: Path, *arguments: object, repeats: int = 1) -> Cost:
    """The median run of a command, from starting Python."""
    return sorted(run([*CUEGRAPH, "--quiet", *arguments], environment(home)) for _ in range(repeats))[repeats // 2]
