"""A one-line progress report, which appears only when the reader has been kept waiting."""

import os
import sys
import time

SWITCH = "NNCHAPTER_PROGRESS"  # set this environment variable to 0 for silence
DELAY, INTERVAL = 2.0, 0.25  # seconds


class Progress:
    def __init__(self, label: str) -> None:
        self.label, self.shown = label, False
        self.due = time.monotonic() + (float("inf") if os.environ.get(SWITCH) == "0" else DELAY)

    def report(self, share: float) -> None:
        if time.monotonic() >= self.due:
            print(f"\r{self.label}: {share:4.0%}", end="", file=sys.stderr, flush=True)
            self.due, self.shown = time.monotonic() + INTERVAL, True

    def finish(self) -> None:
        if self.shown:
            print(f"\r{self.label}: 100%", file=sys.stderr, flush=True)
