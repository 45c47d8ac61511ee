"""Offers nnchapter as a wheel, and gives a downloaded notebook the cells that install it."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import metadata
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from nnchapter._app.course_folder import BUNDLED, PACKAGE, package_files

FOLDER = "downloads"
ABOUT = metadata("nnchapter")
RELEASE = f"nnchapter-{ABOUT['Version']}"
WHEEL = f"{RELEASE}-py3-none-any.whl"  # with no hash, so that old notebooks find a newer site's
LICENCE = Path(__file__).parents[3] / "LICENSE"  # beside _config.yml, also in an installed book
# What a notebook imports. No floor is above Colab's version, so pip leaves Colab's alone.
LIBRARIES = {
    "ipywidgets": "7.7",
    "matplotlib": "3.10",
    "numpy": "2.0",
    "openpyxl": "3.1",
}
UNKNOWN = "PASTE-THE-SITE-ADDRESS-HERE/"  # download.js replaces it

ADVICE = f"""\
**Run the next cell first.** It installs the book's package, `nnchapter`, from the site that this \
notebook came from. If `site` is not filled in, paste the address of any chapter, up to and \
without its last `book/`. Do not install the package by its name alone: that may be a stranger's.

Colab cannot reach a site on your own computer (`127.0.0.1` or `localhost`), or behind a login. \
Then take `.whl` from the chapter's download menu, and put that file, `{WHEEL}`, in Colab's Files \
pane or beside this notebook. The cell will use it.

In Colab the cells run on Google's computers, and any file that you choose is sent there."""

INSTALL = f"""\
import os
from importlib.util import find_spec

site = "{UNKNOWN}"
wheel = "{WHEEL}"
needed = {["nnchapter", *LIBRARIES]}
if not all(map(find_spec, needed)):  # for a newer edition, first run: %pip uninstall -y nnchapter
    source = wheel if os.path.exists(wheel) else site.rstrip("/") + "/{FOLDER}/" + wheel
    %pip install --quiet "{{source}}"
assert all(map(find_spec, needed)), f"Could not install {{source}}. See the text above this cell."\
"""


def installing_cells() -> list[Any]:
    return [
        nbformat.v4.new_markdown_cell(ADVICE, id="advice"),
        nbformat.v4.new_code_cell(INSTALL, id="install"),
    ]


def wheel() -> bytes:
    """The package without the book's source. An installed one has no pyproject.toml to build."""
    files = {
        file.relative_to(PACKAGE.parent).as_posix(): file.read_bytes()
        for file in package_files(PACKAGE, without=[BUNDLED.name])
    }
    headers = {
        "METADATA": [
            "Metadata-Version: 2.4",
            *(f"{key}: {ABOUT[key]}" for key in ("Name", "Version", "Summary", "Requires-Python")),
            "License-Expression: MIT AND CC-BY-4.0",
            f"License-File: {LICENCE.name}",
            *(f"Requires-Dist: {name}>={floor}" for name, floor in LIBRARIES.items()),
        ],
        "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
    }
    info = f"{RELEASE}.dist-info"
    files |= {f"{info}/{name}": "\n".join([*lines, ""]).encode() for name, lines in headers.items()}
    files[f"{info}/licenses/{LICENCE.name}"] = LICENCE.read_bytes()
    record = ""
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(content)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return zipped(files)


def zipped(files: dict[str, bytes], mode: int = 0o600) -> bytes:
    """`mode` is the permissions of each unpacked file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # it has a fixed date, so builds are alike
            entry.external_attr = mode << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def publish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        (Path(app.outdir) / FOLDER).mkdir(exist_ok=True)
        (Path(app.outdir) / FOLDER / WHEEL).write_bytes(wheel())
