"""Puts the course in the reader's folder. Nothing that is already there is ever written to."""

import hashlib
import json
import shutil
from collections.abc import Collection
from pathlib import Path

from .scratch import scratch_folder

PACKAGE = Path(__file__).parents[1]
BUNDLED = PACKAGE / "_course"  # the book's source, which a wheel carries and a clone does not need
NOTEBOOKS = "notebooks"  # their folder in the built site, and in a clone


def package_files(package: Path, without: Collection[str] = ()) -> list[Path]:
    """Its files, except those in the top-level folders that are named."""
    return [
        f
        for f in sorted(package.rglob("*"))
        if f.is_file()
        and "__pycache__" not in f.parts
        and f.relative_to(package).parts[0] not in without
    ]


def digest(package: Path, without: Collection[str] = ()) -> str:
    """Changes whenever one of those files does."""
    files = package_files(package, without)
    parts = (f.relative_to(package).as_posix().encode() + f.read_bytes() for f in files)
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def book_source(folder: Path) -> Path:
    """Where to build the book: the clone, or else this edition's own copy inside `folder`."""
    if not BUNDLED.exists():
        return PACKAGE.parent
    source = folder / f".book-{digest(PACKAGE)}"
    if not source.exists():
        with scratch_folder(folder) as scratch:  # whole, or not at all
            copy = shutil.copytree(BUNDLED, scratch / "book")
            # The chapters show the package's files.
            shutil.copytree(
                PACKAGE,
                copy / "nnchapter",
                ignore=shutil.ignore_patterns(BUNDLED.name, "__pycache__"),
            )
            copy.rename(source)
    return source


def hand_out(source: Path, folder: Path) -> None:
    """Copy the notebooks. If the reader has an older edition of one, the new one goes beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    for original in sorted(source.glob("*.ipynb")):
        content, copy = original.read_bytes(), folder / original.name
        edition = json.loads(content)["metadata"]["edition"]
        if copy.exists() and edition.encode() not in copy.read_bytes():
            copy = copy.with_stem(f"{copy.stem}-{edition}")
            if not copy.exists():
                print(f"Your {original.name} is kept. The book's new edition is {copy.name}.")
        if not copy.exists():
            copy.write_bytes(content)
