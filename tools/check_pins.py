"""Check that the pins resolve from wheels for each platform and Python in docs/install.md: make pins

It needs only uv, so it runs before anything else is installed.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The oldest systems that the docs name.
MACOS = "14.0"
PLATFORMS = {
    "Linux, x86-64": "x86_64-manylinux_2_28",
    "Linux, Arm": "aarch64-manylinux_2_28",
    "macOS, Apple silicon": "aarch64-apple-darwin",
    "macOS, Intel": "x86_64-apple-darwin",
    "Windows, x86-64": "x86_64-pc-windows-msvc",
}
# Some packages ask for a later patch release. uv takes a bare 3.11 for 3.11.0, so the other side is tried too.
LATER_PATCHES = {11: ["3.11.9"]}
# torch chooses these, by the build of it that the user has.
GPU_LIBRARIES = ("nvidia-", "cuda-", "triton")
ROW = re.compile(r"^\| (.+) \| 3\.(\d+) to 3\.(\d+) \| (.*) \|$", re.MULTILINE)


@dataclass(frozen=True)
class Target:
    platform: str
    python: str
    extras: tuple[str, ...]


def documented_targets() -> list[Target]:
    rows = ROW.findall((ROOT / "docs" / "install.md").read_text(encoding="utf-8"))
    return [
        Target(platform, python, tuple(re.findall(r"`(\w+)`", extras)))
        for platform, first, last, extras in rows
        for minor in range(int(first), int(last) + 1)
        for python in (f"3.{minor}.0", *LATER_PATCHES.get(minor, []))
    ]


def problem(target: Target, constraints: Path = ROOT / "constraints.txt") -> str | None:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", f"--constraints={constraints}"]
    command += [f"--python-platform={PLATFORMS[target.platform]}", f"--python-version={target.python}"]
    command += ["--only-binary=:all:", "--no-header", "--no-annotate", *(f"--extra={name}" for name in target.extras)]
    # Nothing is built, so uv need not fetch the Python that it resolves for.
    command += ["--no-python-downloads", "--quiet"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.strip()
    pins = {line.partition(";")[0] for line in constraints.read_text(encoding="utf-8").splitlines()}
    loose = [pin for pin in done.stdout.split() if pin not in pins and not pin.startswith(GPU_LIBRARIES)]
    return f"{constraints.name} lacks {', '.join(loose)}" if loose else None


def main() -> None:
    targets = documented_targets()
    with ThreadPoolExecutor(4) as pool:
        problems = list(pool.map(problem, targets))
    for target, found in zip(targets, problems, strict=True):
        print(f"{target.platform}, Python {target.python}: {found or 'resolves from wheels'}")
    sys.exit(not targets or any(problems))


if __name__ == "__main__":
    main()
