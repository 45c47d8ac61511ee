"""Describes the finished site: which edition it is, its files, and what they cost to fetch.

book/_static/offline/ keeps a copy by these lists, and the run button takes its figure from them.
"""

import base64
import hashlib
import json
import zlib
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from . import packs, runtime, vendor
from .teaching import archives

SUMMARY, FILES, WORKER = "edition.json", "edition-files.json", "offline-worker.js"
# A service worker can answer only for its own folder and below, so it must be at the top.
WORKER_CODE = 'importScripts("_static/offline/shelf.js", "_static/offline/worker.js");\n'
COMPRESSED_BY_HOSTS = {".css", ".html", ".js", ".json", ".svg", ".txt", ".wasm"}
PYODIDE = f"_static/{vendor.PYODIDE}"


def describe(site: Path, file: Path, known: dict[str, Any]) -> dict[str, Any]:
    """`gzipped` is its size from a host that compresses. `known` has the last build's entries."""
    content, address = file.read_bytes(), file.relative_to(site).as_posix()
    digest = base64.b64encode(hashlib.sha256(content).digest()).decode()
    entry: dict[str, Any] = {"address": address, "integrity": f"sha256-{digest}"}
    if known.get(address, {}).get("integrity") == entry["integrity"]:
        return known[address]
    sent = zlib.compress(content) if file.suffix in COMPRESSED_BY_HOSTS else content
    return entry | {"size": len(content), "gzipped": len(sent)}


def is_read(address: str, packed: bool) -> bool:
    """Whether a reader's browser may ask for this file while they study."""
    hidden = any(part.startswith(".") for part in address.split("/"))
    twin = address.startswith(PYODIDE) and address.endswith(".mjs")  # pages load its copy, .mjs.js
    repacked = packed and address == f"{PYODIDE}/python_stdlib.zip"
    for_teachers = address.startswith(f"{archives.FOLDER}/")
    return not (hidden or twin or repacked or for_teachers or address.endswith(".map"))


def weight(entries: list[dict[str, Any]], whole: bool) -> dict[str, Any]:
    """`whole` is false if more comes from other hosts, which makes the figures lower bounds."""
    return {
        "size": sum(entry["size"] for entry in entries),
        "gzipped": sum(entry["gzipped"] for entry in entries),
        "whole": whole,
    }


def publish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        write(Path(app.outdir), set(runtime.imports(app, "_static/").values()))


def write(site: Path, libraries: set[str]) -> None:
    """`libraries` are the addresses of the scripts that a live page loads."""
    (site / WORKER).write_text(WORKER_CODE)
    python = runtime.listed(site)
    packed = any(entry["address"].endswith(packs.FIRST) for entry in python)
    linked = [entry | {"gzipped": 0} for entry in python if "://" in entry["address"]]
    try:
        known = {entry["address"]: entry for entry in json.loads((site / FILES).read_bytes())}
    except (OSError, ValueError):
        known = {}
    addresses = sorted(f.relative_to(site).as_posix() for f in site.rglob("*") if f.is_file())
    addresses = [a for a in addresses if is_read(a, packed) and a not in (SUMMARY, FILES, WORKER)]
    files = [*(describe(site, site / address, known) for address in addresses), *linked]

    vendored = not any("://" in address for address in libraries)
    first = {f"{runtime.SITE_FOLDER}/{entry['address']}" for entry in python} | libraries
    first |= {a for a in addresses if a.startswith(("_static/live/", f"{PYODIDE}/pyo"))}
    first |= {f"{PYODIDE}/python_stdlib.zip"}
    start = [entry for entry in files if entry["address"] in first]

    listing = json.dumps(files).encode()
    summary = {
        "id": hashlib.sha256(listing).hexdigest()[:16],
        "python": weight(start, vendored and not linked),
        "offline": weight(files, not linked) if vendored else None,
    }
    (site / FILES).write_bytes(listing)
    (site / SUMMARY).write_text(json.dumps(summary))
