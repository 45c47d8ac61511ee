"""How `make` sets up .venv, in a folder with nothing to install."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from pages import ROOT

pytestmark = pytest.mark.skipif(
    os.name == "nt" or not shutil.which("make"), reason="This needs make and sh."
)
OLD = "import sys; sys.version_info = (3, 9, 0)"
NO_PIP = "import venv; venv.EnvBuilder._setup_pip = lambda *_: exit(1)"  # as Debian's bare Python


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "my clone"
    folder.mkdir()
    shutil.copy(ROOT / "Makefile", folder)
    for name in ("pyproject.toml", "requirements.txt"):
        (folder / name).touch()
    return folder


def python(file, flaw=""):
    """Write a program that is this Python, with a flaw."""
    file.parent.mkdir(parents=True, exist_ok=True)
    start = f"""{flaw}
import runpy, sys
_, option, *sys.argv = sys.argv
exec(sys.argv[0]) if option == "-c" else runpy.run_module(sys.argv[0], run_name="__main__")"""
    file.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", start])} "$@"\n')
    file.chmod(0o755)


def make(clone, *settings):
    path = f"{clone.parent / 'bin'}:{os.environ['PATH']}"
    quiet = {"PIP_NO_INDEX": "1", "MAKEFLAGS": "", "PYTHON": "python3"}  # not the outer make's
    return subprocess.run(
        ["make", ".venv/installed", *settings],
        cwd=clone,
        env=os.environ | quiet | {"PATH": path},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("flaw", "settings", "words"),
    [
        (OLD, [], ["is Python 3.9.", "needs Python 3.11 or newer"]),
        ("", ["PYTHON=no-such-python"], ["no-such-python", "needs Python 3.11 or newer"]),
        (NO_PIP, [], ["install python3-venv"]),
    ],
    ids=["old", "missing", "no pip"],
)
def test_an_unfit_python_is_named_and_leaves_nothing(clone, flaw, settings, words):
    python(clone.parent / "bin/python3", flaw)
    done = make(clone, *settings)
    assert done.returncode and all(part in done.stderr for part in words), done.stderr
    assert not (clone / ".venv").exists()


def test_an_old_environment_is_replaced_and_a_good_one_kept(clone):
    python(clone.parent / "bin/python3")
    for name in ("python", "python3", "pip"):
        python(clone / ".venv/bin" / name, OLD)
    done = make(clone)
    assert done.returncode == 0, done.stderr
    assert (clone / ".venv/pyvenv.cfg").exists()

    (clone / ".venv/installed").unlink()
    assert make(clone, "PYTHON=no-such-python").returncode == 0

    (clone / ".venv/bin/python").unlink()  # as when the system's Python is removed
    assert "needs Python 3.11" in make(clone, "PYTHON=no-such-python").stderr
