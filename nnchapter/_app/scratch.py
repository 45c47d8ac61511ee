"""Temporary folders that are removed even if their process is killed.

Windows ends a process with no chance to tidy up when its console is closed. So each folder has a
second process, outside the terminal, which runs this file and removes the folder afterwards.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

PREFIX = "nnchapter-scratch-"


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix=PREFIX, dir=parent)
    with subprocess.Popen(
        [sys.executable, "-I", __file__, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # on Windows, its own console
    ):
        yield Path(folder)


def sweep(folder: str) -> None:
    sys.stdin.read()  # returns when the owner leaves its `with`, or dies
    for _ in range(50):  # a process that is still ending may hold a file open
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.1)


if __name__ == "__main__":
    sweep(sys.argv[1])
