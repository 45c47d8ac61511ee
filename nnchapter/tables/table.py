"""A table in numbers, which remembers how it was made so that new rows can be made alike."""

import difflib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._base.checks import Array, Indices
from .encoders import Encoder
from .layout import Column, find_layout
from .sources import FilePath, open_rows
from .text import as_text, folded, listed, quoted, tidy

Record = Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The result of `read_table`.

    Attributes:
        X: The inputs, one sample a row, with NaN where a value is missing.
        y: The target of each row, or None if no target was named.
        names: The name of each column of X. A category's is like `island = Dream`.
        target: The target's name as the file spells it, or None.
        notes: A sentence on everything that was skipped, left out or converted.
        groups: A number for each row, for `holdout` and `k_fold`. Copies of a row share one, and
            so do rows with the same identifier.
        lines: The line of the file that each row came from.
        example: The first row's inputs as the file has them, in the form that `encode` takes.
    """

    X: Array
    y: Array | None
    names: list[str]
    target: str | None
    notes: list[str]
    groups: Indices
    lines: Indices
    example: dict[str, str]
    _encoders: dict[str, Encoder] = field(kw_only=True)

    def encode(
        self,
        rows: FilePath | Record | Iterable[Record],
        *,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> Array:
        """New rows in the columns of X, from a file, a dictionary {column: cell} or a list of them.

        Columns may come in any order, and those that X does not use are ignored. None or an empty
        cell is missing. A cell that does not fit its column, such as a new category, is refused.
        """
        needed = list(self._encoders)
        if isinstance(rows, str | os.PathLike):
            with open_rows(rows, sheet, encoding, needed) as source:
                found = find_layout(source, None, needed).read_columns()
            names = [column.name for column in found]
            columns = [found[i] for i in find_names(needed, names, "The file")]
        else:
            columns = as_columns([rows] if isinstance(rows, Mapping) else list(rows), needed)
        pairs = zip(self._encoders.values(), columns, strict=True)
        return np.column_stack([encoder.encode(column) for encoder, column in pairs])

    def __repr__(self) -> str:
        return f"<Table of {len(self.X):,} rows and {len(self.names):,} inputs>"


def find_names(wanted: Sequence[str], names: Sequence[str], owner: str) -> list[int]:
    """The place of each wanted name. Letter case and spacing matter only to break a tie."""
    alike: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        alike.setdefault(folded(name), []).append(i)
    places = []
    for name in wanted:
        matches = alike.get(folded(name), [])
        matches = [i for i in matches if tidy(names[i]) == tidy(name)] or matches
        if len(matches) > 1:
            options = listed(names[i] for i in matches)
            raise ValueError(f"{quoted(name)} could mean any of {options}. Spell it exactly.")
        if not matches:
            close = difflib.get_close_matches(folded(name), alike, 1)
            hint = f" Did you mean {quoted(names[alike[close[0]][0]])}?" if close else ""
            if not all(map(str.isascii, names)):
                hint += " If their letters look wrong, save the file as CSV UTF-8."
            raise ValueError(
                f"{owner} has no column {quoted(name)}. Its columns are: {listed(names, 30)}.{hint}"
            )
        places.append(matches[0])
    return places


def as_columns(records: Sequence[Record], needed: Sequence[str]) -> list[Column]:
    if not records or not all(isinstance(record, Mapping) for record in records):
        raise ValueError("New rows must be a file's path, or dictionaries like table.example.")
    rows, places = [], dict[tuple[str, ...], list[int]]()
    for number, record in enumerate(records, start=1):
        keys, cells = tuple(map(str, record)), list(record.values())
        if keys not in places:
            places[keys] = find_names(needed, keys, f"New row {number}")
        rows.append([tidy(as_text(cells[i])) for i in places[keys]])
    numbers = np.arange(1, len(rows) + 1)
    return [
        Column(name, name, "\n".join(cells), numbers, "new row")
        for name, cells in zip(needed, zip(*rows, strict=True), strict=True)
    ]
