"""Fixed rules that turn a column of text into numbers, for the training file and new rows alike.

No rule depends on a target or on a mean, so fixing them before the rows are split leaks nothing.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .._base.checks import Array
from . import dates, numbers
from .layout import Column
from .text import NO_LABEL, is_missing, listed, quoted, tidy


class Encoder(Protocol):
    def names(self, name: str) -> list[str]:
        """The names of the inputs that a column of this name becomes."""

    def encode(self, column: Column) -> Array:
        """A value, or a row of them, for each cell. A cell that does not fit is refused."""


def refuse_unread(column: Column, values: Array, excused: frozenset[str], kind: str) -> Array:
    cells = column.cells()
    for row in np.flatnonzero(np.isnan(values)).tolist():
        if not is_missing(cells[row]) and cells[row] not in excused:
            raise ValueError(f"{column.place(row)}, which is not {kind}. Correct it, or empty it.")
    return values


@dataclass(frozen=True)
class Number:
    """`decimal` is the mark, or "" if nothing has shown it. `gaps` are words read as missing."""

    decimal: str
    unit: str
    gaps: frozenset[str] = frozenset()

    def names(self, name: str) -> list[str]:
        return [name]

    def encode(self, column: Column) -> Array:
        cells = column.cells()
        values, units = numbers.parse_all(cells)
        numbers.keep_unit(values, units, self.unit)
        values[[cell in self.gaps for cell in cells]] = np.nan
        shown = numbers.marks_shown(column.text, trust_plain_points=False)
        decimal = shown.pop() if len(shown) == 1 else self.decimal
        kind = f"a number in {self.unit}" if self.unit else "a number"
        return refuse_unread(column, settle_thousands(column, values, decimal), self.gaps, kind)


def settle_thousands(
    column: Column, values: Array, decimal: str, points_are_safe: bool = True
) -> Array:
    """Correct the values of cells like 1,234, all of which were first read as decimals."""
    doubtful = {".": ",", ",": "."}.get(decimal, "," if points_are_safe else ".,")
    if not any(mark in column.text for mark in doubtful):
        return values
    values = values.copy()
    for row, cell in enumerate(column.cells()):
        if (
            (mark := numbers.ambiguous_mark(cell))
            and mark in doubtful
            and values[row] == values[row]
        ):
            whole = numbers.parse(cell.replace(mark, "", 1))
            assert whole is not None
            if not decimal:
                raise ValueError(
                    f"{column.place(row)}, which could be {values[row]:g} or {whole[0]:g}. "
                    'Say which mark sets off decimals: decimal="." or decimal=",".'
                )
            values[row] = whole[0]
    return values


@dataclass(frozen=True)
class Date:
    """`day_first` is None if no date has needed it."""

    day_first: bool | None
    gaps: frozenset[str] = frozenset()

    def names(self, name: str) -> list[str]:
        return [name]

    def encode(self, column: Column) -> Array:
        return refuse_unread(column, read_dates(column, self.day_first)[0], self.gaps, "a date")


def read_dates(column: Column, day_first: bool | None) -> tuple[Array, bool | None]:
    """Days since 1970, and the order of day and month that was given or that the cells show."""
    cells = column.cells()

    def read(order: bool) -> Array:
        return np.array([dates.days(cell, order) for cell in cells], float)

    if day_first is not None:
        return read(day_first), day_first
    by_day, by_month = read(True), read(False)
    if np.array_equal(by_day, by_month, equal_nan=True):
        return by_day, None
    needs_day = np.flatnonzero(np.isnan(by_month) & ~np.isnan(by_day))
    needs_month = np.flatnonzero(np.isnan(by_day) & ~np.isnan(by_month))
    if needs_day.size and needs_month.size:
        raise ValueError(
            f"{column.place(needs_day[0])}, with the day first, but line "
            f"{column.lines[needs_month[0]]} has {quoted(cells[needs_month[0]])}. "
            "Write all the dates in one order."
        )
    if needs_month.size:
        return by_month, False
    if not needs_day.size:
        row = int(np.argmax(np.abs(by_day - by_month) > 0))
        if "." not in cells[row][:3]:  # where dates have dots, the day comes first
            raise ValueError(
                f"{column.place(row)}, and no date shows whether the day or the month comes "
                "first. Pass day_first=True or day_first=False."
            )
    return by_day, True


@dataclass(frozen=True)
class Time:
    gaps: frozenset[str] = frozenset()

    def names(self, name: str) -> list[str]:
        return [name]

    def encode(self, column: Column) -> Array:
        values = np.array([dates.hours(cell) for cell in column.cells()])
        return refuse_unread(column, values, self.gaps, "a time")


def label_key(cell: str) -> str:
    """Male and MALE are one category, but the genotypes Aa and aa are two."""
    label = tidy(cell).removesuffix(".0")
    is_word = len(label) > 2 or label.casefold() in ("no", "ok", "ja", "sí", "да")
    return label.casefold() if is_word else label


@dataclass(frozen=True)
class Category:
    """A column of 0 and 1 for each label, or one column if there are only two.

    Attributes:
        labels: How to show each category, by its key.
        has_other: Whether a last column stands for all the labels too rare to have their own.
    """

    labels: dict[str, str]
    has_other: bool

    def names(self, name: str) -> list[str]:
        labels = [label or "(empty)" for label in self.labels.values()]
        names = [f"{name} = {label}" for label in labels + ["(other)"] * self.has_other]
        return names[1:] if len(names) == 2 else names

    def encode(self, column: Column) -> Array:
        cells, count = column.cells(), len(self.labels) + self.has_other
        places, codes = {key: i for i, key in enumerate(self.labels)}, dict[str, int]()
        for cell in dict.fromkeys(cells):
            if (key := label_key(cell)) in places:
                codes[cell] = places[key]
            elif cell in NO_LABEL or (is_missing(cell) and not self.has_other):
                codes[cell] = count
            elif self.has_other:
                codes[cell] = count - 1
            else:
                raise ValueError(
                    f"{column.place(cells.index(cell))}, which the table never had. "
                    f"Use one of {listed(self.labels.values(), 10)}, or leave it empty."
                )
        patterns = np.vstack([np.eye(count), np.full(count, np.nan)])[:, int(count == 2) :]
        return patterns[[codes[cell] for cell in cells]]
