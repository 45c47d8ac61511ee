"""The build's own guards, tried on a one-page book that has the real configuration."""

import hashlib
import json
import shutil
import socket
import subprocess
import tarfile
import time
import zipfile

import pytest

from booksite import runtime, vendor
from booksite.runtime import PYODIDE_ONLY, TAG, WHEELS_VARIABLE
from hosting import hosted
from pages import ROOT, build

NOTEBOOK = "---\nfile_format: mystnb\nkernelspec: {name: python3, display_name: Python}\n---\n"


@pytest.fixture
def build_page(tmp_path):
    for name in ("_config.yml", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "book", tmp_path / "book", ignore=shutil.ignore_patterns("*.md"))
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/intro\n")

    def run(text, **environment):
        (tmp_path / "book/intro.md").write_text(f"{NOTEBOOK}# Title\n\n{text}\n")
        return build(tmp_path, PATH="", **environment)  # with no PATH there is no npm

    return run


def cell(code):
    return f"```{{code-cell}} ipython3\n{code}\n```"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{eq}`nowhere`", "nowhere"),
        ("[link](nowhere.md)", "nowhere"),
        (cell("1 / 0"), "ZeroDivisionError"),
        (cell("import warnings; warnings.warn('careful')"), "stderr"),
        (cell("from nnchapter.figures import curves; curves([0], {'a': [0]})"), "alt text"),
    ],
)
def test_faults_fail_the_build(build_page, text, cause):
    done = build_page(text)
    assert done.returncode != 0 and cause in done.stdout


def test_without_npm_the_build_says_so_and_links_the_cdn(build_page, tmp_path):
    done = build_page(
        "$x$\n\n" + cell("for w in 'in', 'one', 'line': print(w, end=' ', flush=True)")
    )
    assert done.returncode == 0, done.stdout
    assert "in one line" in (tmp_path / "_build/html/book/intro.html").read_text("utf-8")
    assert done.stdout.count("npm was not found") == 1
    assert "/npm/mathjax@3.2.2/" in (tmp_path / "_build/html/book/intro.html").read_text("utf-8")


def test_vendoring_does_not_depend_on_what_npm_prints(tmp_path, monkeypatch):
    (tmp_path / "package.json").write_text('{"name": "crelt", "version": "1.0.7"}')

    def npm_12(command, cwd, **options):
        with tarfile.open(f"{cwd}/crelt-1.0.7.tgz", "w:gz") as archive:
            for name in ("package.json", "index.js", "LICENSE", "README.md"):
                archive.add(tmp_path / "package.json", f"package/{name}")
        report = {"crelt": {"id": "crelt@1.0.7", "filename": "crelt-1.0.7.tgz"}}  # once a list
        return subprocess.CompletedProcess(command, 0, json.dumps(report), "")

    monkeypatch.setattr(subprocess, "run", npm_12)
    vendor.fetch("npm", ["crelt@1.0.7"], tmp_path / "vendor")
    kept = {file.name for file in (tmp_path / "vendor/crelt@1.0.7").iterdir()}
    assert kept == {"index.js", "LICENSE", "package.json"}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder of three small wheels, which stands in for Pyodide's distribution."""
    folder, hashes = tmp_path / ".mirror", {}
    folder.mkdir()
    for release in PYODIDE_ONLY:
        wheel = folder / f"{release}-{TAG}"
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.writestr(f"{release}.dist-info/LICENSE", f"The terms of {release}")
        hashes[release] = hashlib.sha256(wheel.read_bytes()).hexdigest()
    with hosted(folder) as address:
        monkeypatch.setattr(runtime, "OFFICIAL", address)
        monkeypatch.setattr(runtime, "PYODIDE_ONLY", hashes)
        yield folder


@pytest.mark.slow
def test_where_the_browsers_wheels_come_from(site, build_page, mirror, tmp_path):
    shutil.copytree(site / ".wheels", tmp_path / "_build/.wheels")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/intro\nchapters: [file: book/a]"
    )
    (tmp_path / "book/a.md").write_text(f"{NOTEBOOK}# A\n\n{cell('pass')}\n")
    with (tmp_path / "book/_ext/booksite/runtime.py").open("a") as copy:
        copy.write(f"OFFICIAL, PYODIDE_ONLY = {runtime.OFFICIAL!r}, {runtime.PYODIDE_ONLY}\n")
    served, pillow = tmp_path / "_build/html/_python", next(mirror.glob("pillow*"))

    def built(folder=""):
        """What the build said, and each wheel's hash by its address."""
        done = build_page("", **{WHEELS_VARIABLE: str(folder)})
        assert done.returncode == 0, done.stdout
        listing = json.loads((served / "wheels.json").read_text())
        return done.stdout, {wheel["address"]: wheel["integrity"] for wheel in listing}

    done = build_page("", **{WHEELS_VARIABLE: str(tmp_path)})
    assert done.returncode != 0 and "must hold one kiwisolver" in done.stdout
    _, from_folder = built(mirror)
    assert all((served / address).exists() for address in from_folder)

    genuine = pillow.read_bytes()
    pillow.write_bytes(genuine + b"altered")
    said, linked = built()
    assert "its hash is not the pinned one" in said and not list(served.glob("*pillow*"))
    assert {a for a in linked if "://" in a} == {
        runtime.OFFICIAL + w.name for w in mirror.iterdir()
    }
    assert set(linked.values()) == set(from_folder.values())

    pillow.write_bytes(genuine)
    said, fetched = built()
    assert fetched == from_folder and "Could not fetch" not in said
    assert next(served.glob("*pillow*")).read_bytes() == genuine
    assert "The terms of pillow" in (served.parent / "licences.html").read_text("utf-8")
    page = (served.parent / "book/a.html").read_text("utf-8")
    assert f"cdn.jsdelivr.net/npm/{vendor.PYODIDE}/" in page


def test_fetched_wheels_are_kept_for_as_long_as_they_are_whole(mirror, tmp_path):
    wheels = runtime.from_pyodide(tmp_path / "cache")
    genuine = [wheel.read_bytes() for wheel in wheels]
    wheels[0].write_bytes(b"cut short")
    for wheel in wheels[1:]:
        (mirror / wheel.name).unlink()
    assert [wheel.read_bytes() for wheel in runtime.from_pyodide(tmp_path / "cache")] == genuine
    wheels[2].unlink()
    assert len(genuine) == 3 and runtime.from_pyodide(tmp_path / "cache") == []


def test_a_silent_host_is_waited_for_only_once(tmp_path, monkeypatch):
    said = []
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(runtime, "OFFICIAL", f"http://127.0.0.1:{silent.getsockname()[1]}/")
        monkeypatch.setattr(runtime, "PATIENCE", 1)
        monkeypatch.setattr(runtime.logger, "info", said.append)
        start = time.monotonic()
        assert runtime.from_pyodide(tmp_path) == []
    assert time.monotonic() - start < 2.9
    assert len(said) == 1 and "timed out" in said[0] and "next build tries again" in said[0]


@pytest.mark.slow
def test_a_page_runs_again_only_when_its_code_or_the_package_changes(build_page, tmp_path):
    package = shutil.copytree(ROOT / "nnchapter", tmp_path / ".copy/nnchapter")
    log = tmp_path / "book/runs.log"
    code = cell("with open('runs.log', 'a') as log: log.write('x')")

    def runs(text):
        done = build_page(text, PYTHONPATH=str(package.parent))
        assert done.returncode == 0, done.stdout
        return len(log.read_text())

    def change(*names):
        for name in names:
            with (package / name).open("a") as file:
                file.write("# changed\n")

    assert runs(code) == 1
    change("_app/cli.py", "live/session.py")
    assert runs(code + "\n\nNew prose.") == 1
    change("pca.py")
    assert runs(code + "\n\nNew prose.") == 2
