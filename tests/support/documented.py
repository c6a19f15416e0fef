"""Reading the shell commands out of a page of the docs, and running them as its reader would."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from click.testing import CliRunner

from cli import main

from support.samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_PROGRAM = re.compile(r"(?:\S*/)?cuegraph (?=[a-z-])|python3? cli\.py ")
# A block with no language may also hold a diagram or a command's help.
_LOOKS_LIKE_A_COMMAND = re.compile(
    r"(\w+=\S* +)*(\S*/)?(cuegraph|curl|python3?|pipx?|uv|make|docker|dask|apt-get|export|cp|mkdir|printf|echo) "
)
_ADDRESS = re.compile(r"\w+://[^\s/'\"]+")
_SHELL_SYNTAX = re.compile(r"[|&;<>$`*?]|^\w+=")
_QUOTED = re.compile(r"'[^']*'|\"[^\"$`]*\"")


@dataclass
class Command:
    line: str
    shown: list[str] = field(default_factory=list)  # the output under it, in a console block


def blocks(page, language):
    return [body for kind, body in _BLOCK.findall((ROOT / page).read_text(encoding="utf-8")) if kind == language]


def commands(text):
    """Each on one line, without its comment, and with the program called `cuegraph` however the page starts it."""
    found = []
    for language, body in _BLOCK.findall(text):
        for line in re.sub(r"\s*\\\n\s*", " ", body).splitlines():
            plain = re.sub(rf"({_QUOTED.pattern})|(?:^|\s)#.*", r"\1", line).strip().removeprefix("$ ")
            if language == "console" and not line.lstrip().startswith("$ "):
                found[-1].shown.append(line)
            elif plain and (language in ("sh", "bash", "console") or _LOOKS_LIKE_A_COMMAND.match(plain)):
                found.append(Command(_PROGRAM.sub("cuegraph ", plain)))
    return found


class Terminal(ExitStack):
    """Runs lines in the current folder. `addresses` maps each one that the docs name to a server of the tests."""

    def __init__(self, monkeypatch, addresses):
        super().__init__()
        self._monkeypatch = monkeypatch
        self._addresses = addresses
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        monkeypatch.setenv("BROWSER", "true")  # the program that does nothing
        monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(self, line):
        """What the line printed. It must succeed."""
        line = _ADDRESS.sub(self._address, line).replace("~/", "./")
        if line.startswith("export "):
            name = line.split()[1].partition("=")[0]
            self._monkeypatch.setenv(name, _bash(f'{line}; printf %s "${name}"'))
            return ""
        if line.startswith("cuegraph serve"):
            return self._serve(line)
        if not line.startswith("cuegraph ") or _SHELL_SYNTAX.search(_QUOTED.sub("", line)):
            return _bash(line)
        # In this process, which has paid for the imports already.
        result = CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
        return result.output

    def _address(self, match):
        assert match[0] in self._addresses, f"{match[0]} is no server of the tests"
        return self._addresses[match[0]]()

    def _serve(self, line):
        """On a free port of loopback, whatever the page says, until the page ends."""
        process = self.enter_context(
            subprocess.Popen(shlex.split(f"{line} --host 127.0.0.1 --port 0"), stdout=subprocess.PIPE, text=True)
        )
        self.callback(process.terminate)
        announcement = process.stdout.readline()
        url = _ADDRESS.search(announcement)
        assert url, f"{line} did not start"
        self._addresses["http://127.0.0.1:8000"] = lambda: url[0]
        return announcement


def _bash(line):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-ec", line], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout
