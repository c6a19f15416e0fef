"""Commands as real processes, and the namespaces that they can be run in."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.samples import ROOT, own_driver

PROGRAM = [sys.executable, str(ROOT / "cli.py"), "--quiet"]
UNSHARE = ["unshare", "--map-root-user"]
# Only so that a test that hangs ends.
PATIENCE = 600


def start(*arguments, prefix=()):
    command = [*prefix, *PROGRAM, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process, fails=False):
    """What it printed: its result or, if it `fails`, its message."""
    try:
        output, messages = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == fails and "Traceback" not in messages, messages
    return messages if fails else output


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def require(*command):
    """Skip the test unless the command works here."""
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        pytest.skip(f"needs {command[0]} to work here: {done.stderr.strip()}")


def blocked(graph):
    """How many transactions are waiting for a lock."""
    return len(graph.read_text("SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"))


@contextmanager
def held_up(graph, label, *commands):
    """Lock the nodes of a label, start the commands, and yield their processes once each waits for that lock."""

    def all_wait():
        assert [each.communicate() for each in processes if each.poll() is not None] == []
        return blocked(graph) == len(processes)

    with own_driver(graph.login) as driver, driver.session() as session:
        session.begin_transaction().run(f"MATCH (n:{label}) SET n.held = true").consume()
        processes = [start(*command) for command in commands]
        wait_until(all_wait)
        yield processes


@dataclass
class SmallDisk:
    """A tmpfs that only a mount namespace has. Commands started with `prefix` see it at `inside`; others at `path`."""

    inside: Path
    path: Path
    prefix: list[str]

    def fill(self, leaving=0):
        with (self.path / "ballast").open("ab") as ballast:
            ballast.write(bytes(shutil.disk_usage(self.path).free - leaving))

    def free(self):
        (self.path / "ballast").unlink()

    def files(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file() and path.name != "ballast"}


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    mount = f"mount -t tmpfs -o size={megabytes}m small '{folder}'"
    require(*UNSHARE, "--mount", "sh", "-c", mount)
    # The namespace lasts until this shell's input closes.
    keeper = [*UNSHARE, "--mount", "sh", "-c", f"{mount} && echo mounted && read _"]
    with subprocess.Popen(keeper, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        assert shell.stdout.readline() == b"mounted\n"
        prefix = ["nsenter", f"--target={shell.pid}", "--user", "--mount", "--preserve-credentials"]
        yield SmallDisk(folder, Path(f"/proc/{shell.pid}/root{folder}"), prefix)
