"""What reaches the terminal: no escape code from a name, and with --debug the traceback of every failure."""

import os
import subprocess
import sys

import pytest

from support.samples import ROOT

CODES = "\x1b]0;title\x07\x1b[2J\x9b\r\u202e"
pytestmark = pytest.mark.skipif(os.name != "posix", reason="other systems refuse such file names")


def assert_harmless(output):
    assert not set(output) & set("\x1b\x07\x9b\r\u202e") and r"\x1b]0;title" in output, ascii(output)


def run_python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, cwd=ROOT)
    return (done.stdout + done.stderr).decode()


@pytest.mark.parametrize(
    "arguments",
    [
        [f"--{CODES}"],
        ["kg", "stats", CODES],
        ["vision", "eval", CODES],
        ["kg", "load", f"{CODES}.csv"],
        ["video", "add", f"{CODES}.mp4", "--app=sketch"],
    ],
)
def test_errors_spell_out_escape_codes(sketch, cuegraph, arguments):
    result = cuegraph(*arguments, fails=True)
    assert_harmless(result.output_bytes.decode())


def test_so_do_logs_progress_warnings_and_tracebacks():
    program = f"""
import logging, threading, time, warnings
from kg.runtime.console import tell
from kg.runtime.progress import log, track
from kg.runtime.terminal import set_up_messages
def fail(): raise ValueError(name)
name = {CODES!r}
set_up_messages(quiet=False, debug=False)
tell(name), log.info(name), logging.getLogger("library").warning(name), warnings.warn(name)
tell(str(track([], name)))
thread = threading.Thread(target=fail)
thread.start(), thread.join(), fail()
"""
    output = run_python("-c", program)
    assert_harmless(output)
    assert output.count(r"\x1b]0;title") == 7 and output.count("Traceback") == 2


@pytest.mark.parametrize("workers", [1, 2])
def test_debug_shows_why_each_video_failed(sketch, tmp_path, workers):
    for number in range(2):
        (tmp_path / f"{number}{CODES}.mp4").write_text(f"not video {number}")
    output = run_python("cli.py", "--quiet", "--debug", "video", "add", tmp_path, "--no-screen", f"--workers={workers}")
    assert_harmless(output)
    assert output.count(".mp4 failed\nTraceback") == output.count(", in probe\n") == 2, output
