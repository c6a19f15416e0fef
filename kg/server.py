"""Cuegraph's own Neo4j Community server: one per home, on loopback, started on first need."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil

from kg.errors import CuegraphError
from kg.files import write_private
from kg.progress import log
from kg.settings import Login

HOST = "127.0.0.1"
STANDARD_PORTS = (7687, 7474)
START_SECONDS = 240
STOP_SECONDS = 60
JVM_FLAGS = [
    "-Xms128m",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    # The optimising compiler costs a laptop more in start-up time than it wins back.
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=128m",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
    "-Dlog4j2.disable.jmx=true",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
]
CONFIGURATION = {
    "server.default_listen_address": HOST,
    "server.default_advertised_address": HOST,
    "server.memory.pagecache.size": "256m",
    "dbms.security.auth_enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
}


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
        self.folder = home.resolve() / "neo4j"
        self.password_file = self.folder / "password"
        self.log_file = self.folder / "logs" / "console.log"
        self._state_file = self.folder / "server.json"
        self._home_argument = f"--home-dir={self.folder}"

    def status(self) -> Running | None:
        try:
            state = Running(**json.loads(self._state_file.read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError):
            return None
        return state if self._is_ours(state.pid) else None

    def login(self) -> Login:
        state = self.start()
        if not self.password_file.is_file():
            raise CuegraphError(f"{self.password_file} is missing. Restore it from a backup of this home.")
        return Login(state.uri, "neo4j", self.password_file.read_text(encoding="utf-8").strip(), "neo4j")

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
        with self._lock():
            return self._end_processes()

    def _lock(self) -> ExitStack:
        from filelock import FileLock

        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = ExitStack()
        held.enter_context(FileLock(self.folder / "server.lock"))
        return held

    def _is_ours(self, pid: int) -> bool:
        """A stale state file may name a pid that now belongs to another program."""
        try:
            return self._home_argument in psutil.Process(pid).cmdline()
        except (psutil.Error, ValueError, TypeError):
            return False

    def _end_processes(self) -> bool:
        """Finds this home's server by its command line, so that it is found even without a state file."""
        pids = [pid for pid in psutil.pids() if self._is_ours(pid)]
        self._state_file.unlink(missing_ok=True)
        for pid in pids:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(pid)
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while process.status() != psutil.STATUS_ZOMBIE:
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)
        return bool(pids)

    def _launch(self, preferred_ports: tuple[int, int] = STANDARD_PORTS) -> Running:
        from kg import jars
        from kg.java import argument_file, find_java

        self._end_processes()
        java, repository = find_java(), jars.local_repository()
        available = jars.fetch(jars.listed_jars(), repository)
        options = [*JVM_FLAGS, "-cp", os.pathsep.join(str(jar.path(repository)) for jar in available)]
        log.info("Starting Neo4j in %s", self.folder)
        # Neo4j serves Browser from the classpath only if an empty web/ exists.
        for name in ("conf", "logs", "web"):
            (self.folder / name).mkdir(exist_ok=True)
        bolt_port, http_port = _free_ports(preferred_ports)
        self._configure(bolt_port, http_port)
        self._set_first_password(java, options)
        arguments = self.folder / "conf" / "java.args"
        write_private(arguments, argument_file(options))
        main = ["org.neo4j.server.CommunityEntryPoint", self._home_argument, f"--config-dir={self.folder / 'conf'}"]
        with self.log_file.open("wb") as output:
            process = subprocess.Popen(
                [java, f"@{arguments}", *main, "--console-mode"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        # A process's command line is readable only a moment after it is spawned.
        while process.poll() is None and not self._is_ours(process.pid):
            time.sleep(0.01)
        return self._record(Running(process.pid, bolt_port, http_port, any(jar.is_browser for jar in available)))

    def _configure(self, bolt_port: int, http_port: int) -> None:
        lines = dict(CONFIGURATION)
        for connector, port in (("bolt", bolt_port), ("http", http_port)):
            lines[f"server.{connector}.listen_address"] = f"{HOST}:{port}"
            lines[f"server.{connector}.advertised_address"] = f"{HOST}:{port}"
        # Community lacks browser.allow_outgoing_connections, so a content policy keeps Browser on this machine.
        lines["dbms.security.http_static_content_security_policy_header"] = (
            f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{HOST}:{bolt_port} ws://localhost:{bolt_port}"
        )
        write_private(self.folder / "conf" / "neo4j.conf", "".join(f"{key}={value}\n" for key, value in lines.items()))

    def _set_first_password(self, java: str, options: list[str]) -> None:
        from kg.java import argument_file

        if (self.folder / "data" / "databases").exists():
            return
        password = secrets.token_hex(16)
        write_private(self.password_file, password + "\n")
        arguments = self.folder / "conf" / "admin.args"
        command = ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password]
        write_private(arguments, argument_file([*options, *command]))
        environment = os.environ | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")}
        try:
            done = subprocess.run([java, f"@{arguments}"], env=environment, capture_output=True, text=True, check=False)
        finally:
            arguments.unlink()
        if done.returncode:
            raise CuegraphError(f"Neo4j could not set its first password: {(done.stderr or done.stdout)[:400]}")

    def _await_ready(self, state: Running) -> Running:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            alive = self._is_ours(state.pid)
            output = self.log_file.read_text(encoding="utf-8", errors="replace")
            if alive and "Started." in output:
                return self._record(replace(state, ready=True))
            if not alive:
                causes = [line for line in output.splitlines() if "ERROR" in line or "Caused by" in line]
                kind = _PortTakenError if "already in use" in output else CuegraphError
                raise kind(
                    f"Neo4j stopped while starting: {causes[-1] if causes else output[-300:]} See {self.log_file}"
                )
            time.sleep(0.1)
        raise CuegraphError(f"Neo4j did not start in {START_SECONDS} s. See {self.log_file}, and run 'db stop'.")

    def _record(self, state: Running) -> Running:
        write_private(self._state_file, json.dumps(asdict(state)))
        return state


class _PortTakenError(CuegraphError):
    """A port that was free when chosen was taken before Neo4j could bind it."""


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
