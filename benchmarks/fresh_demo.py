"""`make demo` as on a new machine, with nothing installed or downloaded."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import Figures
from kg.server.process import LocalServer

CHECKOUT = Path(__file__).parent.parent
FOLDERS = ("CUEGRAPH_HOME", "XDG_CACHE_HOME", "UV_CACHE_DIR", "PIP_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE")


def measure() -> Figures:
    """Of the last commit. The size is all that is on disk afterwards: clone, environment, caches and home."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run(["git", "clone", "--quiet", "--depth=1", CHECKOUT.as_uri(), scratch / "clone"], check=True)
        environment = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
        environment |= {key: str(scratch / key.lower()) for key in FOLDERS}
        try:
            started = time.monotonic()
            make = ["make", "demo", f"PYTHON={sys.executable}"]
            subprocess.run(make, cwd=scratch / "clone", env=environment, stdout=sys.stderr, check=True)
            seconds = time.monotonic() - started
        finally:
            LocalServer(Path(environment["CUEGRAPH_HOME"])).stop()
        return {"seconds": seconds, "gigabytes": _bytes_on_disk(scratch) / 10**9}


def _bytes_on_disk(folder: Path) -> int:
    """uv links the environment's files to its cache, and du counts such a file once."""
    return 1024 * int(subprocess.check_output(["du", "-sk", folder], text=True).split()[0])
