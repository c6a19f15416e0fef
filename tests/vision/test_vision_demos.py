"""`vision eval` with no arguments, as it is after a plain install."""

import sys

from kg.settings import BUNDLED
from vision.commands import DEMO_PACK


def test_the_demos_are_scored_with_only_what_the_wheel_holds(cuegraph, monkeypatch, tmp_path):
    calls = []
    # Scoring them all takes minutes, and test_vision.py scores one.
    monkeypatch.setattr("vision.evaluation.score", lambda *arguments: calls.append(arguments) or {})
    monkeypatch.setitem(sys.modules, "fasttext", None)
    monkeypatch.setenv("CUEGRAPH_HOME", str(tmp_path / "unused"))
    assert "'train' extra" in cuegraph("vision", "eval", "--json").stderr
    ((recordings, pack, methods, _),) = calls
    assert (len(recordings), pack.app, methods) == (12, "gimp", ["default"])
    assert DEMO_PACK.is_relative_to(BUNDLED) and not (tmp_path / "unused").exists()
    assert "'train' extra" in cuegraph("vision", "eval", "--method=paper", fails=True).stderr
