"""Cuegraph as it is once installed: from a wheel, away from the checkout, and in the user's shell."""

import os
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tools import check_pins

from support.processes import require
from support.samples import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
TRAINING = ("torch", "torch_geometric", "torchvision", "ultralytics", "fasttext", "onnx", "matplotlib")
COMPLETING = {
    "bash": 'eval "$(_CUEGRAPH_COMPLETE=bash_source cuegraph)"; COMP_WORDS=(cuegraph kg lo); COMP_CWORD=2; '
    '_cuegraph_completion cuegraph; echo "${COMPREPLY[@]}"',
    # zsh completes only at a terminal, so its two functions that need one are replaced.
    "zsh": 'compdef() { : }; _describe() { print -l "${(@P)3}" }; eval "$(_CUEGRAPH_COMPLETE=zsh_source cuegraph)"; '
    "words=(cuegraph kg lo); CURRENT=3; _cuegraph_completion; true",
    "fish": "_CUEGRAPH_COMPLETE=fish_source cuegraph | source; complete --do-complete 'cuegraph kg lo'",
}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The program, from a wheel, in an environment that borrows the tests' libraries but none of the train extra."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder, symlinks=os.name != "nt")
    python = Path(sysconfig.get_path("scripts", "venv", {"base": folder})) / "python"
    output_of(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT)
    output_of(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *folder.glob("*.whl"))
    # A folder named in a .pth file does not have its own .pth files read, so the editable install stays out.
    lines = [*site.getsitepackages(), f"import sys; sys.modules.update(dict.fromkeys({TRAINING}))"]
    (next(folder.glob("**/site-packages")) / "borrowed.pth").write_text("\n".join(lines))
    return python.with_name("cuegraph")


def test_the_wheel_works_in_a_folder_that_has_the_names_of_its_modules(installed, graph, tmp_path):
    for name in ("cli", "cypher", "kg", "qa", "tutorials", "vision", "web"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the folder shadows Cuegraph')")
    for name in ("packs", "gimp"):
        (tmp_path / name).mkdir()
    assert output_of(installed, "--version", cwd=tmp_path) == f"cuegraph, version {PROJECT['version']}\n"
    assert "v12" in output_of(installed, "kg", "load", "--app", "gimp", cwd=tmp_path)
    assert str(installed.parent.parent) in graph.read_text("MATCH (v:Video) RETURN v.source AS s")[0]["s"]
    assert "New Layer Dialog" in output_of(installed, "ask", "--video=v12", "--t=34", cwd=tmp_path, input="")
    training = subprocess.run([installed, "qa", "train"], cwd=tmp_path, capture_output=True, text=True)
    assert "needs the 'train' extra" in training.stderr


def test_the_wheel_holds_every_file_of_the_product(installed):
    require("git", "-C", str(ROOT), "rev-parse")
    folders = ("cli.py", "cypher", "kg", "packs", "qa", "tutorials", "vision", "web")
    packages = next(installed.parent.parent.glob("**/site-packages"))
    tracked = output_of("git", "ls-files", *folders, cwd=ROOT).splitlines()
    assert [name for name in tracked if not (packages / name).is_file()] == []


@pytest.mark.parametrize("shell", COMPLETING)
def test_a_shell_completes_commands(shell, monkeypatch, tmp_path):
    require(shell, "--version")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert output_of(shell, "-c", COMPLETING[shell]).startswith("load")


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    extras = [PROJECT["optional-dependencies"][name] for name in ("train", "speech", "cluster", "ogm", "dev")]
    for wanted in (Requirement(text) for texts in (PROJECT["dependencies"], *extras) for text in texts):
        versions = [
            each.version for pin in pins if pin.name == canonicalize_name(wanted.name) for each in pin.specifier
        ]
        assert versions and all(version in wanted.specifier for version in versions), wanted


def test_the_pins_are_checked_for_every_python_and_platform_that_is_promised():
    targets = check_pins.documented_targets()
    assert {target.platform for target in targets} == set(check_pins.PLATFORMS)
    allowed = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(100)))
    assert {target.python.rpartition(".")[0] for target in targets} == set(allowed)
    assert f"newest={allowed[-1]}\n" in (ROOT / "tools" / "try_newest.sh").read_text()
