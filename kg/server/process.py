"""Cuegraph's own Neo4j Community server: one per home, on loopback, started on first need."""

import json
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil

from kg.errors import UnavailableError
from kg.runtime.files import write_private
from kg.runtime.progress import log
from kg.server import config, launch
from kg.server.config import HOST, USERNAME
from kg.settings import Login

STANDARD_PORTS = (7687, 7474)
START_SECONDS = 240
STOP_SECONDS = 60
MIN_FREE_BYTES = 20_000_000


@dataclass(frozen=True)
class Running:
    pid: int
    bolt_port: int
    http_port: int
    has_browser: bool
    ready: bool = False

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser_url(self) -> str | None:
        return f"http://{HOST}:{self.http_port}/browser/" if self.has_browser else None


class LocalServer:
    def __init__(self, home: Path) -> None:
        self.home = home.resolve()
        self.folder = self.home / "neo4j"
        self.password_file = self.folder / "password"
        self.log_file = self.folder / "logs" / "console.log"
        self._state_file = self.folder / "server.json"
        self._data = self.folder / "data"
        self._unfinished = self._data / "first-start"
        # A server that version 0.1 started may still run after an upgrade.
        self._earlier_marker = f"--home-dir={self.folder}"

    def status(self) -> Running | None:
        try:
            state = Running(**json.loads(self._state_file.read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError):
            return None
        return state if self._is_ours(state.pid) else None

    def login(self) -> Login:
        state = self.start()
        if not self.password_file.is_file():
            raise UnavailableError(f"{self.password_file} is missing. Restore it from a backup of this home.")
        return Login(state.uri, USERNAME, self.password_file.read_text(encoding="utf-8").strip(), "neo4j")

    def start(self) -> Running:
        state = self.status()
        if state and state.ready:
            return state
        with self._lock():
            # Another command may have started it while this one waited for the lock.
            state = self.status()
            if state and state.ready:
                return state
            try:
                return self._await_ready(state or self._launch())
            except _PortTakenError:
                return self._await_ready(self._launch(preferred_ports=(0, 0)))

    def stop(self) -> bool:
        """Returns whether a server was running."""
        with self.stopped() as was_running:
            return was_running

    @contextmanager
    def stopped(self) -> Iterator[bool]:
        """Stop the server, and make other commands wait to start it. Yields whether it was running."""
        with self._lock():
            yield self._end_processes()

    def discard(self, broken: Running) -> None:
        """Kill a server whose database has failed, unless another command has replaced it. The next start recovers."""
        with self._lock():
            if self.status() == broken:
                self._end_processes(patience=0)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        from filelock import FileLock

        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / "server.lock"):
            yield

    def _is_ours(self, pid: int) -> bool:
        """A stale state file may name a pid that now belongs to another program."""
        return not {launch.marker(self.folder), self._earlier_marker}.isdisjoint(_arguments(pid))

    def _end_processes(self, patience: float = STOP_SECONDS) -> bool:
        """Finds this home's server by its command line, so that it is found even without a state file."""
        pids = [pid for pid in psutil.pids() if self._is_ours(pid)]
        self._state_file.unlink(missing_ok=True)
        (self.folder / launch.KEEP_RUNNING).unlink(missing_ok=True)
        for pid in pids:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(pid)
                if self._earlier_marker in _arguments(pid):
                    process.terminate()
                deadline = time.monotonic() + patience
                while process.status() != psutil.STATUS_ZOMBIE:
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)
        return bool(pids)

    def _launch(self, preferred_ports: tuple[int, int] = STANDARD_PORTS) -> Running:
        from kg.server import jars

        self._end_processes()
        self._require_space()
        repository = jars.local_repository()
        available = jars.fetch(jars.listed_jars(), repository)
        log.info("Starting Neo4j in %s", self.folder)
        bolt_port, http_port = _free_ports(preferred_ports)
        config.configure(self.folder, bolt_port, http_port)
        if self._unfinished.exists() or not (self._data / "databases").exists():
            self._begin_store()
        process = launch.spawn(self.folder, [jar.path(repository) for jar in available], self.log_file)
        # A process's command line is readable only a moment after it is spawned.
        while process.poll() is None and not self._is_ours(process.pid):
            time.sleep(0.01)
        return self._record(Running(process.pid, bolt_port, http_port, any(jar.is_browser for jar in available)))

    def _begin_store(self) -> None:
        """Neo4j cannot recover from a first start that was cut short. Nothing is stored by then, so begin again."""
        if self._unfinished.exists():
            shutil.rmtree(self._data / "databases", ignore_errors=True)
            shutil.rmtree(self._data / "transactions", ignore_errors=True)
        config.set_first_password(self.folder, self.password_file)
        self._unfinished.touch()

    def _require_space(self) -> None:
        """On a full disk Neo4j neither starts nor gives up, and cannot log why."""
        if (free := shutil.disk_usage(self.folder).free) < MIN_FREE_BYTES:
            self._end_processes(patience=0)
            raise UnavailableError(
                f"Neo4j cannot write in {self.folder}: the disk is full ({free // 10**6} MB free, and it needs "
                f"{MIN_FREE_BYTES // 10**6}). Free some space and run the command again. Nothing stored was lost."
            )

    def _await_ready(self, state: Running) -> Running:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            alive = self._is_ours(state.pid)
            output = self.log_file.read_text(encoding="utf-8", errors="replace")
            if alive and "Started." in output:
                self._unfinished.unlink(missing_ok=True)
                return self._record(replace(state, ready=True))
            self._require_space()
            if not alive:
                causes = [line for line in output.splitlines() if "ERROR" in line or "Caused by" in line]
                kind = _PortTakenError if "already in use" in output else UnavailableError
                cause = causes[-1].rstrip(".") if causes else "it was killed, or Java could not run"
                raise kind(f"Neo4j stopped while starting: {cause}. See {self.log_file}, and run the command again.")
            time.sleep(0.1)
        raise UnavailableError(f"Neo4j did not start in {START_SECONDS} s. See {self.log_file}, and run 'db stop'.")

    def _record(self, state: Running) -> Running:
        write_private(self._state_file, json.dumps(asdict(state)))
        return state


class _PortTakenError(UnavailableError):
    """A port that was free when chosen was taken before Neo4j could bind it."""


def _arguments(pid: int) -> list[str]:
    try:
        return list(psutil.Process(pid).cmdline())
    except (psutil.Error, ValueError, TypeError):
        return []


def _free_ports(preferred: tuple[int, ...]) -> list[int]:
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                probe = socket.create_server((HOST, port))
            except OSError:
                probe = socket.create_server((HOST, 0))
            ports.append(held.enter_context(probe).getsockname()[1])
        return ports
