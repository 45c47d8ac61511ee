"""The checkers of the exercises, in a module for each chapter. They contain the answers."""

import functools
import importlib
import pkgutil
from dataclasses import asdict, dataclass, replace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from ..checking import Checker, Verdict


@dataclass(frozen=True, repr=False)
class Shown(Verdict):
    """A verdict that is on the page already, and so is not repeated as its cell's last line."""

    cell: int = 0  # IPython's count when it was shown

    def _ipython_display_(self) -> None:
        if InteractiveShell.instance().execution_count != self.cell:
            display(Verdict(self.label, self.state, self.message, self.example))


@functools.cache
def checkers() -> dict[str, Checker]:
    """Every checker, by label. An answer may call those before it in its chapter."""
    found = {}
    for module in pkgutil.iter_modules(__path__):
        earlier: dict[str, Checker] = {}
        for label, checker in importlib.import_module(f".{module.name}", __name__).CHECKERS.items():
            found[label] = earlier[checker.name] = replace(checker, builds_on=dict(earlier))
    return found


def check(label: str, answer: Any) -> Verdict:
    """Try the function `answer` on several inputs, as a solution of the exercise `label`.

    The verdict is true if the answer is right. Otherwise it says what went wrong. In a cell it is
    shown at once, wherever the call stands.
    """
    if label not in checkers():
        raise ValueError(f"There is no exercise {label!r}. Keep the name that the book's cell has.")
    verdict = Verdict(label, *checkers()[label].judge(answer))
    if not InteractiveShell.initialized():
        return verdict
    display(verdict)
    return Shown(**asdict(verdict), cell=InteractiveShell.instance().execution_count)
