"""Gives each chapter its "Run this page" button, and the site the Python that it starts."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from html import escape
from http.client import HTTPException
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util import logging

from nnchapter.tables.size import MAX_BYTES, OVER_THE_LIMIT

from . import package, vendor
from .notebooks import notebook_pages

logger = logging.getLogger(__name__)

HERE = Path(__file__).parent
SITE_FOLDER, WHEELS_VARIABLE = "_python", "NNCHAPTER_WASM_WHEELS"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
TAG = f"cp314-cp314-{PLATFORM}.whl"
OFFICIAL = f"https://cdn.jsdelivr.net/pyodide/v{vendor.PYODIDE.partition('@')[2]}/full/"
# Only Pyodide publishes these. The hashes are those of its pyodide-lock.json.
PYODIDE_ONLY = {
    "kiwisolver-1.5.0": "47781998156721147c128a3c74547d5703e0e3cc454d8203e629339368308a93",
    "matplotlib-3.10.8": "722857932f8f62eac64f8439af15c94d427f9fb945f9590cd242805c983d2d54",
    "pillow-12.2.0": "e29838b7a756e4ee0f27a9cfa9a387ee0dfa2e9dd44be2dd595130b9f9d93ac3",
}
PATIENCE = 5  # seconds of silence, after which that host counts as out of reach


def chapters(app: Sphinx) -> set[str]:
    return notebook_pages(app) - {app.config.root_doc}


def add_button(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if name not in chapters(app):
        return
    static = context["pathto"]("_static", 1) + "/"
    files = {
        "pyodide": (vendor.PYODIDE, "pyodide.mjs"),
        "pyodide-core": (vendor.PYODIDE, "pyodide.asm.mjs"),
        "requirejs": (vendor.REQUIRE, "require.js"),
        "widgets": (vendor.WIDGETS, "dist/libembed-amd.js"),
        **{package.rpartition("@")[0]: (package, file) for package, file in vendor.EDITOR.items()},
    }
    imports = {key: vendor.address(app, *place, static) for key, place in files.items()}
    app.add_js_file(None, body=json.dumps({"imports": imports}), type="importmap")
    app.add_js_file("run-button.js", loading_method="defer", priority=900)  # after store.js
    context["metatags"] += (
        f'<meta name="largest-file" content="{MAX_BYTES}" data-refusal="{escape(OVER_THE_LIMIT)}">'
    )


def made_once(cache: Path, inputs: list[Path], command: Callable[[str], list[Any]]) -> list[Path]:
    """The files that a command writes to the folder it is given, kept until its inputs change."""
    target = cache / hashlib.sha256(b"".join(map(Path.read_bytes, inputs))).hexdigest()[:16]
    if not target.exists():
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir()
        scratch = tempfile.mkdtemp(dir=cache)
        done = subprocess.run(command(scratch), capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise ExtensionError(
                f"The browser's Python could not be set up:\n{done.stderr[-3000:]}"
            )
        Path(scratch).rename(target)
    return sorted(target.iterdir())


def from_the_index(build: Path) -> list[Path]:
    listing = HERE / "wheels.txt"
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    pip += [f"--python-version={PYTHON}", f"--platform={PLATFORM}", f"--requirement={listing}"]
    return made_once(build / ".wheels", [listing], lambda out: [*pip, "--dest", out])


def bytecode(build: Path, runtime: Path, wheels: list[Path]) -> list[Path]:
    """Two archives that let Python start sooner, if there is a local Pyodide to make them."""
    script, node = HERE / "bytecode.mjs", shutil.which("node")
    if not node or not runtime.exists():
        return []
    inputs = [script, runtime / "python_stdlib.zip", *wheels]
    return made_once(build / ".bytecode", inputs, lambda out: [node, script, runtime, out, *wheels])


def from_the_folder(folder: Path) -> list[Path]:
    wheels = []
    for release in PYODIDE_ONLY:
        pattern = f"{release.partition('-')[0]}-*-{TAG}"
        found = list(folder.glob(pattern))
        if len(found) != 1:
            raise ExtensionError(
                f"{WHEELS_VARIABLE} is {folder}, which must hold one {pattern} but has "
                f"{len(found)}. The official one is {OFFICIAL}{release}-{TAG}"
            )
        wheels += found
    return wheels


def from_pyodide(cache: Path) -> list[Path]:
    """All three official wheels, or none: bytecode.mjs cannot import one without the others."""
    cache.mkdir(exist_ok=True)
    wheels = {cache / f"{release}-{TAG}": sha for release, sha in PYODIDE_ONLY.items()}
    for wheel, sha in wheels.items():
        if wheel.exists() and hashlib.sha256(wheel.read_bytes()).hexdigest() == sha:
            continue
        try:
            with urllib.request.urlopen(OFFICIAL + wheel.name, timeout=PATIENCE) as response:
                content = response.read()
            if hashlib.sha256(content).hexdigest() != sha:
                raise ValueError("its hash is not the pinned one")
        except (OSError, HTTPException, ValueError) as error:
            logger.info(  # a warning would fail the build
                f"Could not fetch {OFFICIAL}{wheel.name} ({error}). So readers' browsers will "
                "fetch matplotlib, pillow and kiwisolver from there. The next build tries again."
            )
            return []
        wheel.write_bytes(content)
    return list(wheels)


def entry(address: str, sha256: str) -> dict[str, str]:
    digest = base64.b64encode(bytes.fromhex(sha256)).decode()
    return {"address": address, "integrity": f"sha256-{digest}"}


def publish(app: Sphinx, error: Exception | None) -> None:
    """Write the wheels, and the list of them that the browser reads."""
    if error or app.builder.format != "html" or not chapters(app):
        return
    build = Path(app.outdir).parent
    folder = os.environ.get(WHEELS_VARIABLE)
    drawing = from_the_folder(Path(folder)) if folder else from_pyodide(build / ".official")
    linked = {} if drawing else PYODIDE_ONLY
    entries = [entry(f"{OFFICIAL}{release}-{TAG}", sha) for release, sha in linked.items()]
    wheels = [*from_the_index(build), *drawing]
    files = [*wheels, *bytecode(build, vendor.folder(app) / vendor.PYODIDE, wheels)]
    contents = {file.name: file.read_bytes() for file in files}

    target = Path(app.outdir) / SITE_FOLDER
    target.mkdir(exist_ok=True)
    kept = {"wheels.json"}
    for file_name, content in (contents | {"nnchapter.zip": package.wheel()}).items():
        sha = hashlib.sha256(content).hexdigest()
        served = f"{sha[:8]}-{file_name}"  # no cache can answer with another build's file
        if not (target / served).exists() or (target / served).stat().st_size != len(content):
            (target / served).write_bytes(content)
        entries.append(entry(served, sha))
        kept.add(served)
    (target / "wheels.json").write_text(json.dumps(entries, indent=1))
    for stale in [file for file in target.iterdir() if file.name not in kept]:
        stale.unlink()
