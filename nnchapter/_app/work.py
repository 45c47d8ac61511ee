"""Keeps the reader's record in the course folder. book/_static/folder.js is the other side."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from filelock import FileLock
from tornado import web

from ..live import WORK


class Work(web.RequestHandler):
    """The page understands the record. This only stores its text, whole or not at all."""

    def initialize(self, folder: Path) -> None:
        self.file = folder / f"{WORK}.json"

    def stored(self) -> str | None:
        return self.file.read_text("utf-8-sig", errors="replace") if self.file.exists() else None

    def get(self) -> None:
        self.write({"name": digest(os.fsencode(self.file)), "text": self.stored()})

    def put(self) -> None:
        change = json.loads(self.request.body)
        with FileLock(self.file.with_name(f".{WORK}.lock")):  # two servers may share the folder
            unchanged = self.stored() == change["before"]
            if unchanged:
                draft = self.file.with_name(f".{WORK}.draft")
                with draft.open("w", encoding="utf-8") as file:
                    file.write(change["text"])
                    file.flush()
                    os.fsync(file.fileno())
                if change["damaged"]:
                    self.file.replace(
                        self.file.with_suffix(f".{digest(self.file.read_bytes())}.bad")
                    )
                draft.replace(self.file)
        self.write({"written": unchanged})

    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish(str(details["exc_info"][1]))  # the page shows it


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
