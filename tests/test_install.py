"""Both ways to install, each in a clean environment outside the checkout, on its own Python."""

import json
import os
import re
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from pages import NOTEBOOKS, ROOT
from reading import started

pytestmark = pytest.mark.install
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def find_python(version):
    for folder in os.get_exec_path():
        program = Path(folder) / f"python{version}"
        # A version manager's stand-in may be there without its Python.
        if program.exists() and not subprocess.run([program, "-V"], capture_output=True).returncode:
            return program
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No python{version} on PATH.")


def from_a_wheel(folder):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    assert wheel.name.endswith("-py3-none-any.whl") and wheel.stat().st_size < 2_000_000
    with zipfile.ZipFile(wheel) as archive:
        assert "nnchapter/py.typed" in archive.namelist()
        assert {name.partition("/")[0].partition("-")[0] for name in archive.namelist()} == {
            "nnchapter"
        }
    return wheel.as_uri()


def from_git(folder):
    return f"git+{ROOT.as_uri()}"  # what is committed


def fetch(address):
    return DIRECT.open(address).read()


@pytest.mark.parametrize(("route", "version"), [(from_a_wheel, "3.11"), (from_git, "3.13")])
def test_from_nothing_to_the_course(route, version, tmp_path):
    call(find_python(version), "-m", "venv", tmp_path / "env")
    python, program = tmp_path / "env/bin/python", tmp_path / "env/bin/nnchapter"
    source, course = route(tmp_path), tmp_path / "мой course"
    # As for a reader who has not activated the environment.
    path = os.pathsep.join(p for p in os.get_exec_path() if ROOT not in Path(p).parents)
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "RUNTIME")}
    place = {"cwd": tmp_path, "env": os.environ | private | {"PATH": path, "PYTHONPATH": ""}}

    def install(extra=""):
        call(python, "-m", "pip", "install", f"nnchapter{extra} @ {source}", **place)

    install()
    installed = json.loads(call(python, "-m", "pip", "list", "--format=json", **place))
    assert {item["name"] for item in installed} - {"pip", "setuptools"} == {"nnchapter", "numpy"}
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    assert call(python, "-c", example, **place).startswith("1 ")
    refusal = subprocess.run([program, "serve"], capture_output=True, text=True, **place)
    assert refusal.returncode == 2 and "the extra 'book'" in refusal.stderr

    install("[book]")
    course.mkdir()
    (course / "art.ipynb").write_text("my work")
    serve = [program, "serve", "--folder", course, "--no-browser", "--port", 0]
    with started(*serve, **place) as (address, _):
        assert b"def principal_axes" in re.sub(b"<.*?>", b"", fetch(f"{address}/book/pca.html"))
        assert b"nnchapter.zip" in fetch(f"{address}/_python/wheels.json")
    (course / "pca.ipynb").write_text((course / "pca.ipynb").read_text("utf-8") + "\n", "utf-8")
    before = {file: file.read_bytes() for file in course.glob("*.ipynb")}
    assert len(before) == len(NOTEBOOKS) + 1

    lab = [program, "lab", "--folder", course, "--no-browser", "--allow-root"]
    with started(*lab, **place) as (address, token):
        listing = json.loads(fetch(f"{address}/api/contents?token={token}"))["content"]
        assert {item["name"] for item in listing} == {file.name for file in before}
    assert {file: file.read_bytes() for file in course.glob("*.ipynb")} == before
    assert before[course / "art.ipynb"] == b"my work"

    install("[test]")
    call(
        python,
        "-P",
        "-m",
        "pytest",
        "-n0",
        "-p",
        "no:cacheprovider",
        ROOT / "tests/methods",
        **place,
    )
