"""How torch's threads wait for work."""

import os


def sleep_when_idle() -> None:
    """Make OpenMP's idle threads sleep. Call this before torch is imported, which is when OpenMP reads the setting.

    By default they spin between operations. On a busy machine they then burn the time that the thread they are waiting
    for needs, and a training of many small operations costs several times its CPU. The user's own setting wins.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
