"""Running jobs here, in local processes or on a Dask cluster, all against one Neo4j."""

import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from io import StringIO
from queue import SimpleQueue
from threading import Event, RLock, Thread, get_ident
from types import ModuleType
from typing import Any

from tqdm import tqdm

from kg.errors import CuegraphError, UnavailableError, require_extra
from kg.graph import Graph, connect
from kg.runtime.progress import bars_shown, log
from kg.runtime.terminal import set_up_messages
from kg.settings import Settings
from tutorials.ingest.job import Outcome, attempt, failure
from tutorials.ingest.plan import Job

ATTEMPTS = 2
CONNECT_SECONDS = 10
WORKER_SECONDS = 60
DIED = "its worker died each time that it read this file. It may have run out of memory: try fewer workers."
Done = Callable[[Job, Outcome], None]


def run_jobs(graph: Graph, jobs: Sequence[Job], workers: int = 1, scheduler: str | None = None) -> list[Outcome]:
    """Run the jobs, and return their outcomes in the order that they finish. The bar weighs each file by its size."""
    if not jobs:
        return []
    outcomes: list[Outcome] = []
    finished = 0
    bar = tqdm(
        desc=f"Videos 0/{len(jobs)}",
        total=sum(job.origin.size for job in jobs) or 1,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left",
        mininterval=0.2 if sys.stderr.isatty() else 10,
        miniters=0,
        smoothing=0,
        delay=1,
        leave=False,
        disable=not bars_shown(),
    )

    def advance(job: Job, share: float) -> None:
        bar.update(finished + int(min(share, 1) * job.origin.size) - bar.n)

    def done(job: Job, outcome: Outcome) -> None:
        nonlocal finished
        outcomes.append(outcome)
        bar.set_description_str(f"Videos {len(outcomes)}/{len(jobs)}", refresh=False)
        advance(job, 1)
        finished += job.origin.size

    with bar:
        if scheduler:
            # With the login, a worker on another machine reaches this very server and never starts one of its own.
            _on_cluster(Settings(graph.settings.home, graph.login), jobs, scheduler, done)
        elif min(workers, len(jobs)) > 1:
            _in_processes(graph.settings, jobs, min(workers, len(jobs)), done)
        else:
            for job in jobs:
                done(job, attempt(graph, job, partial(advance, job)))
    return outcomes


def work(job: Job, settings: Settings, debug: bool) -> tuple[Outcome, str]:
    """Run one job in a worker; twice is harmless. Returns its outcome and, with `debug`, the traceback of a failure."""
    with _debug_lines(debug) as lines:
        try:
            outcome = attempt(_connection(settings), job)
        except CuegraphError as error:
            log.debug("Connecting for %s failed", job.path, exc_info=True)
            outcome = failure(job.path, error)
    return outcome, lines.getvalue()


@contextmanager
def _debug_lines(wanted: bool) -> Iterator[StringIO]:
    """Collect this thread's debug lines, since a worker on a cluster cannot write to the user's terminal."""
    lines, thread = StringIO(), get_ident()
    handler = logging.StreamHandler(lines)
    handler.addFilter(lambda record: record.thread == thread and record.levelno == logging.DEBUG)
    if wanted:
        log.setLevel(logging.DEBUG)
        log.addHandler(handler)
    try:
        yield lines
    finally:
        log.removeHandler(handler)


def _outcome_of(future: Future[tuple[Outcome, str]]) -> Outcome:
    """Wait for a future of `work`, and log the debug lines that it brings."""
    outcome, lines = future.result()
    if lines:
        log.debug("%s", lines.rstrip())
    return outcome


@cache
def _connection(settings: Settings) -> Graph:
    return connect(settings)


def _in_processes(settings: Settings, jobs: Sequence[Job], workers: int, done: Done) -> None:
    # A pool dies with any of its processes, so each worker has its own: a crash then points at one file.
    # pebble's pool shares one pipe, and never finishes its queue if a worker dies before the first job starts.
    def new_pool() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up_worker)

    def run(job: Job) -> Outcome:
        pool = idle.get()
        try:
            for _ in range(ATTEMPTS):
                try:
                    if not stopping.is_set():
                        return _outcome_of(pool.submit(work, job, settings, log.isEnabledFor(logging.DEBUG)))
                except BrokenProcessPool:
                    pool = new_pool()
            return failure(job.path, DIED)
        finally:
            idle.put(pool)

    idle: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()
    for _ in range(workers):
        idle.put(new_pool())
    stopping, others = Event(), set(multiprocessing.active_children())
    threads = ThreadPoolExecutor(workers)
    try:
        futures = {threads.submit(run, job): job for job in jobs}
        for future in as_completed(futures):
            done(futures[future], future.result())
    except BaseException:
        stopping.set()
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        raise
    finally:
        threads.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().shutdown()


def _set_up_worker() -> None:
    """Leave Ctrl+C and progress to the parent process, and exit when it does."""
    set_up_messages(quiet=True, debug=False)
    for handler in log.handlers:
        handler.setLevel(logging.WARNING)  # debug lines go back with the outcome
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # tqdm's own lock is a system semaphore, which a killed process would leave behind.
    tqdm.set_lock(RLock())

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()


def _on_cluster(settings: Settings, jobs: Sequence[Job], address: str, done: Done) -> None:
    require_extra("cluster", "distributed")
    distributed = import_module("distributed")
    with _client(distributed, address) as client:
        try:
            client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError as error:
            raise UnavailableError(
                f"The scheduler at {address} has no workers. Run 'dask worker {address}'."
            ) from error
        # The scheduler gives a dead worker's jobs to the others.
        debug = log.isEnabledFor(logging.DEBUG)
        futures = {client.submit(work, job, settings, debug, pure=False): job for job in jobs}
        for future in distributed.as_completed(futures, loop=client.loop):
            job = futures[future]
            try:
                outcome = _outcome_of(future)
            except distributed.KilledWorker:
                outcome = failure(job.path, DIED)
            except Exception as error:  # such as a worker that lacks Cuegraph, or a scheduler that has gone
                log.debug("Adding %s failed", job.path, exc_info=True)
                outcome = failure(job.path, error)
            done(job, outcome)


def _client(distributed: ModuleType, address: str) -> Any:
    """Connect in a thread, since Dask's time limit does not cover a port that accepts and then says nothing."""
    connected: Future[Any] = Future()

    def connect_client() -> None:
        try:
            connected.set_result(distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            connected.set_exception(error)

    Thread(target=connect_client, daemon=True).start()
    try:
        return connected.result(1.5 * CONNECT_SECONDS)
    except (OSError, ValueError, RuntimeError) as error:
        raise UnavailableError(
            f"Cannot reach a Dask scheduler at {address}: {str(error) or 'there was no answer'}. "
            "Start one with 'dask scheduler'; its address looks like tcp://HOST:8786"
        ) from error
