"""Once its downloads are there, Cuegraph tries to reach nothing but this machine.

Libraries may report from native code, so this watches system calls, in a network namespace that has only loopback.
"""

import ipaddress
import json
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from kg.server import jars
from kg.text.encoder import text_encoder

from support.films import LINES, film
from support.processes import PATIENCE, UNSHARE, require
from support.samples import pstuts_video

# With its own process ids too, so that nothing outlives the test.
ALONE = [*UNSHARE, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
STRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg,openat"]
NSCD = "/var/run/nscd/socket"
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^}]*?"([^"]+)"')


def attempts(trace):
    """The calls that address another machine or look up a host's name."""
    found, asked_nscd = [], {}
    for line in trace.splitlines():
        thread = line.split()[0]
        for port, host in ADDRESS.findall(line):
            if port == "53" or not ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback:
                found.append(line)
        # glibc also asks nscd for a user's name, as every JVM and shell makes it. The file read next tells which.
        if NSCD in line:
            asked_nscd[thread] = line
        elif re.search(r'"/etc/(passwd|group)"', line):
            asked_nscd.pop(thread, None)
        elif re.search(r'"/etc/(hosts|resolv\.conf)"', line):
            found.append(line)
    return found + list(asked_nscd.values())


@pytest.fixture
def watched(tmp_path):
    """Runs a shell script, which must succeed, and returns its output and its attempts."""
    require(*ALONE, *STRACE, "ip", "link", "set", "lo", "up")
    if Path(NSCD).exists():
        pytest.skip("a running nscd hides which kind of name is looked up")

    def run(script):
        command = [*ALONE, *STRACE, "-o", "trace", "bash", "-ec", f"ip link set lo up\n{script}"]
        # A proxy on loopback would hide an attempt, and the user's own switches must not be what prevents one.
        environment = {key: os.environ[key] for key in ("HOME", "XDG_CACHE_HOME") if key in os.environ}
        environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment["CUEGRAPH_HOME"] = str(tmp_path / "home")
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout, attempts((tmp_path / "trace").read_text())

    return run


def test_an_attempt_is_noticed(watched):
    # 192.0.2.1 is reserved for examples, and the namespace has no route to it.
    program = "import socket\nfor host in '127.0.0.1', '192.0.2.1': socket.socket().connect_ex((host, 9))"
    (attempt,) = watched(shlex.join([sys.executable, "-c", program]))[1]
    assert "192.0.2.1" in attempt and "ENETUNREACH" in attempt


@pytest.mark.parametrize(
    ("calls", "count"),
    [
        ([f'connect(3, {{sun_path="{NSCD}"}})', 'openat(AT_FDCWD, "/etc/passwd")'], 0),
        ([f'connect(3, {{sun_path="{NSCD}"}})', 'openat(AT_FDCWD, "/etc/hosts")'], 2),
        (['sendto(3, "", {sin_port=htons(53), sin_addr=inet_addr("127.0.0.53")})'], 1),
        (['connect(3, {sin6_port=htons(443), sin6_flowinfo=htonl(0), inet_pton(AF_INET6, "2001:db8::1")})'], 1),
    ],
)
def test_a_look_up_counts_as_an_attempt(calls, count):
    assert len(attempts("\n".join(f"7 {call}" for call in calls))) == count


def test_the_main_commands_and_neo4j_attempt_no_connection(watched, pack_folder, tmp_path):
    require("curl", "--version")
    jars.fetch(jars.listed_jars(), jars.local_repository())
    text_encoder()
    (tmp_path / "train.json").write_text(json.dumps([pstuts_video()]))
    film(tmp_path / "lesson.mp4", LINES)
    output, found = watched(f"""
        trap 'kill $(jobs -p) || true; cuegraph db stop' EXIT
        cuegraph kg load sketch
        cuegraph data import train.json
        cuegraph video add lesson.mp4
        {"cuegraph qa train --epochs 1" if find_spec("torch") else ""}
        cuegraph ask --video lesson --t 2 "Which tool is this?"
        cuegraph search opacity
        cuegraph serve --port 8000 &
        until curl --silent --fail --output /dev/null http://127.0.0.1:8000/; do kill -0 $!; sleep 0.2; done
        curl --fail --silent http://127.0.0.1:8000/api/ask --json '{{"video": "7", "t": 16, "question": "Which tool?"}}'
    """)
    assert found == []
    assert "Crop Tool  (tool" in output and '"answer"' in output
