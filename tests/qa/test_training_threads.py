"""No training command leaves torch's idle threads spinning."""

import os
import subprocess
import sys

import pytest

from support.samples import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="reads GNU OpenMP's report of its settings")
@pytest.mark.parametrize("command", ["kg embed", "qa train --model paper", "qa reproduce", "vision train --app none"])
def test_idle_threads_sleep(sketch, command):
    """All but the first stop for lack of data, which is after they have imported torch."""
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    environment["OMP_DISPLAY_ENV"] = "verbose"
    arguments = [sys.executable, ROOT / "cli.py", *command.split()]
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
    assert "GOMP_SPINCOUNT = '0'" in done.stderr, done.stderr
