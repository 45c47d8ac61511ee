"""Which inputs a model relies on, found by shuffling each in turn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._base.checks import Array
from ..._base.progress import Progress
from .ranges import estimate
from .rows import Rows
from .writing import Grid, written

SHUFFLES, MOST_SHOWN = 5, 8
ABOUT_SHUFFLES = (
    "Each column was shuffled among the test rows. A rise shows that this model uses the column, "
    "and not that it causes the target. Columns that repeat each other share the credit."
)


def rises(rows: Rows, model: Any, places: Any) -> Array:
    """How much each row's loss rises when these columns of X are shuffled among the rows."""
    rng, X = np.random.default_rng(0), rows.X
    shuffled, total = X.copy(), np.zeros(len(X))
    for _ in range(SHUFFLES):
        shuffled[:, places] = rng.permutation(X[:, places])  # a category's columns move together
        total += rows.losses(model, shuffled)
    return total / SHUFFLES - rows.losses(model)


@dataclass(frozen=True)
class Importances:
    """The result of `importances`.

    Attributes:
        intact: The error with nothing shuffled.
        shuffled: For the columns that matter most, the error with each shuffled, and its range.
    """

    measure: str
    intact: float
    shuffled: dict[str, tuple[float, float, float]]

    def grid(self) -> Grid:
        lines = [["nothing", written(self.intact), ""]]
        for name, (error, low, _) in self.shuffled.items():
            clear = low > 1.001 * self.intact
            lines.append([name, written(error, self.intact), "clear" if clear else "not clear"])
        return Grid(["shuffled", self.measure, "rise"], lines)


def importances(rows: Rows, model: Any) -> Importances:
    rows, found, progress = rows.at_most(2000), {}, Progress("Shuffling")
    for name, places in rows.table.columns.items():
        found[name] = rises(rows, model, list(places))
        progress.report(len(found) / len(rows.table.columns))
    progress.finish()
    intact, shuffled = rows.losses(model).mean(), {}
    for name in sorted(found, key=lambda name: -found[name].mean())[:MOST_SHOWN]:
        rise = estimate(found[name], rows.units)
        error, low, high = (rows.error(intact + r) for r in (rise.mean, rise.low, rise.high))
        shuffled[name] = error, low, high
    return Importances(rows.measure, rows.error(intact), shuffled)
