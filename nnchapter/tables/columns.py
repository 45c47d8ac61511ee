"""Decides what each column is: numbers, dates, categories, an identifier, or of no use."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from .._base.checks import Array
from . import dates, identifiers, numbers
from .encoders import Category, Date, Encoder, Number, Time, label_key, read_dates, settle_thousands
from .layout import Column
from .rows import MIN_ROWS, SAMPLE
from .text import NO_LABEL, counted, has_digit, is_missing, listed, on_lines, quoted, tidy

KINDS = ("number", "date", "category", "group", "ignore")
MAX_CATEGORIES = 30
FEW = 0.1  # the share of a column's cells that can be slips
SENTINELS = (-999, -9999, -99999)


@dataclass(frozen=True)
class Input:
    """A column that is used. Values are kept only if there is one a row, to save memory."""

    column: Column
    encoder: Encoder
    values: Array | None = None


@dataclass(eq=False)
class Interpreter:
    """Reads the columns of one file, and notes what it does to each.

    Attributes:
        decimal: The decimal mark that the caller gave, if any.
        file_marks: The decimal marks that the file's columns show.
        families: The columns whose equal cells mark rows that belong together.
    """

    decimal: str | None
    day_first: bool | None
    separator: str | None
    file_marks: set[str]
    notes: list[str]
    families: list[Column] = field(default_factory=list)

    def target(self, column: Column) -> Array:
        cells = known_cells(column)
        if not cells:
            raise ValueError(f"The target {quoted(column.name)} is empty. Choose another column.")
        if 2 * sum(numbers.parse(cell) is not None for cell in cells) <= len(cells):
            raise ValueError(
                f"The target {quoted(column.name)} holds text or dates, such as "
                f"{listed(dict.fromkeys(cells), 3)}. These methods predict a number: choose a "
                "numeric column, or write two classes as 0 and 1."
            )
        found = self._number(column, "Correct it, or empty it.")
        assert found.values is not None
        return found.values

    def input(self, column: Column, kind: str | None) -> Input | None:
        """The column's rule and values, or None if it is left out."""
        if kind in ("ignore", "group"):
            self.families[:0] = [column] * (kind == "group")
            return self._drop(column, "as you asked")
        if kind is None and not column.heading and is_mostly_empty(column):
            return self._drop(column, "which has no heading and is mostly empty")
        chosen = kind or guess_kind(column)
        if chosen == "category":
            return self._category(column, insisted=kind is not None)

        advice = f'Correct it, empty it, or pass kinds={{{column.name!r}: "category"}}.'
        before = len(self.notes)
        readers = {"number": self._number, "date": self._date, "time": self._time}
        found = readers[chosen](column, advice)
        assert found.values is not None
        known = found.values[~np.isnan(found.values)]
        if not known.size or known.min() == known.max():
            del self.notes[before:]
            if known.size in (0, len(found.values)):
                return self._drop(column, "which is constant" if known.size else "which is empty")
            return self._category(column, insisted=False)
        if kind is None and chosen == "number":
            if identifiers.is_label(column, found.values):
                del self.notes[before:]
                return self._category(column, insisted=False, is_label=True)
            if identifiers.counts_rows(found.values):
                self.notes.append(
                    f"Kept {quoted(column.name)}, although it goes up by one each row. If it only "
                    f'numbers the rows, pass kinds={{{column.name!r}: "ignore"}}.'
                )
        self._note_gaps(column, len(found.values) - known.size)
        return found

    def _number(self, column: Column, advice: str) -> Input:
        values, units = numbers.parse_all(column.cells())
        name, unit = quoted(column.name), max(units, key=lambda u: len(units[u]), default="")
        # A bare 5 among dollars is $5. A lone 5k or 5% among bare numbers is something else.
        is_money = any(sign in unit for sign in numbers.CURRENCIES)
        if unit and not is_money and 2 * len(units[unit]) <= np.count_nonzero(~np.isnan(values)):
            unit = ""
        numbers.keep_unit(values, units, unit)
        if unit:
            how = "so that 50% is 0.5" if unit == "%" else f"without the unit {quoted(unit)}"
            self.notes.append(f"Read {name} as numbers, {how}.")
        kind = f"a number in {unit} like the rest" if unit else "a plain number like the rest"
        gaps = self._strays(column, values, kind, advice)

        shown = numbers.marks_shown(column.text, self.separator is not None)
        if self.decimal and shown and self.decimal not in shown:
            shown = shown if self.separator else {self.decimal}
        elif self.decimal:
            shown = {self.decimal}
        shown = shown or self.file_marks
        decimal = next(iter(shown)) if len(shown) == 1 else ""
        points_are_safe = self.separator != ";" and not shown
        settled = settle_thousands(column, values, decimal, points_are_safe)
        if not np.array_equal(settled, values, equal_nan=True):
            mark = "comma" if decimal == "." else "point"
            self.notes.append(f"Read the {mark} in {name} as setting off thousands.")

        coded = np.isin(settled, SENTINELS)
        if coded.any() and (settled > 0).any() and not (settled[~coded] < 0).any():
            codes = {cell for cell, is_code in zip(column.cells(), coded, strict=True) if is_code}
            self.notes.append(
                f"Read {listed(sorted(codes))} in {name} as missing: no other value is negative."
            )
            settled[coded], gaps = np.nan, gaps | codes
        return Input(column, Number(decimal, unit, gaps), settled)

    def _date(self, column: Column, advice: str) -> Input:
        values, day_first = read_dates(column, self.day_first)
        order = {None: "", True: " with the day first", False: " with the month first"}[day_first]
        self.notes.append(f"Read {quoted(column.name)} as dates{order}, in days since 1970-01-01.")
        gaps = self._strays(column, values, f"a date{order}", advice)
        return Input(column, Date(day_first, gaps), values)

    def _time(self, column: Column, advice: str) -> Input:
        values = np.array([dates.hours(cell) for cell in column.cells()])
        self.notes.append(f"Read {quoted(column.name)} as times, so that 1:30 is 1.5.")
        return Input(column, Time(self._strays(column, values, "a time", advice)), values)

    def _strays(self, column: Column, values: Array, kind: str, advice: str) -> frozenset[str]:
        """A word such as "unknown" is a gap. "<5" or "1O5" holds a value that we must not guess."""
        unread = np.flatnonzero(np.isnan(values)).tolist()
        cells = column.cells() if unread else []
        rows = [row for row in unread if not is_missing(cells[row])]
        for row in rows:
            if has_digit(cells[row]):
                raise ValueError(f"{column.place(row)}, which is not {kind}. {advice}")
        words = dict.fromkeys(cells[row] for row in rows)
        if rows:
            where = on_lines(column.lines[rows].tolist())
            self.notes.append(
                f"Read {listed(words)} in {quoted(column.name)} as missing ({where})."
            )
        return frozenset(words)

    def _category(self, column: Column, insisted: bool, is_label: bool = False) -> Input | None:
        name, cells = quoted(column.name), Counter(column.cells())
        blanks = NO_LABEL - {"NA"} if are_abbreviations(cells) else NO_LABEL
        if is_label:
            blanks = set(filter(is_missing, cells))
        counts, labels, respelt = Counter[str](), dict[str, str](), list[str]()
        for cell, count in cells.most_common():
            if cell not in blanks:
                counts[key := label_key(cell)] += count
                if labels.setdefault(key, tidy(cell)) != tidy(cell):
                    respelt.append(cell)
        known, rows = counts.total(), cells.total()
        if not known or (len(counts) == 1 and known == rows):
            return self._drop(column, "which is constant" if known else "which is empty")
        if len(counts) == 1:
            self.notes.append(f"{name} is {listed(labels.values())} or empty, and became 1 or 0.")
            return Input(column, Category({"": "", **labels}, False))

        # A subject can be S01 or history. A region_id with few values is a fair input.
        is_individual = identifiers.mentions_a_thing(column) and all(map(has_digit, counts))
        is_label = is_label or identifiers.is_named_id(column)
        is_label = is_label or (is_individual and identifiers.names_a_thing(column))
        enough = MIN_ROWS if is_individual else 2 * MIN_ROWS
        common = [key for key, count in counts.most_common(MAX_CATEGORIES) if count > 1]
        are_many = len(counts) > MAX_CATEGORIES
        are_rare = len(counts) > max(known / 2, 5) or len(counts) == known > 2
        if not insisted and is_label and (are_rare or len(counts) >= enough):
            is_place = identifiers.CODES & set(identifiers.words(column.heading))
            if are_rare or not is_place:
                self.families += [column] * (len(counts) < known and not is_place)
                return self._drop(column, "which identifies rows and measures nothing")
        covers_little = are_many and sum(counts[key] for key in common) < FEW * known
        if (not insisted and (are_rare or covers_little)) or (are_many and not common):
            reason = f"an identifier or free text with {len(counts):,} different values"
            return self._drop(column, f"{reason} ({listed(labels.values(), 2)})")

        kept = {key: labels[key] for key in sorted(common if are_many else counts)}
        encoder = Category(kept, has_other=are_many)
        made = counted(len(encoder.names("")), "column")
        note = f"{name} has {len(counts):,} categories ({listed(kept.values(), 3)}), "
        note += f"and became {made} of 0 and 1."
        self.notes.append(note + f" All but the {len(kept)} commonest share one." * are_many)
        if respelt:
            self.notes.append(f"In {name}, merged {listed(respelt)} with the usual spelling.")
        self._note_gaps(column, rows - known)
        return Input(column, encoder)

    def _note_gaps(self, column: Column, count: int) -> None:
        if count:
            self.notes.append(f"{quoted(column.name)} is missing in {counted(count, 'row')}.")

    def _drop(self, column: Column, reason: str) -> Input | None:
        self.notes.append(f"Left out {quoted(column.name)}, {reason}.")
        return None


def known_cells(column: Column) -> list[str]:
    """A sample of the cells that are not missing, from the whole length of the column."""
    cells = column.cells()
    spread = [cell for cell in cells[:: len(cells) // SAMPLE + 1] if not is_missing(cell)]
    if len(spread) >= SAMPLE / 4:
        return spread
    known = [cell for cell in cells if not is_missing(cell)]
    return known[:: len(known) // SAMPLE + 1]


def is_mostly_empty(column: Column) -> bool:
    return 2 * column.cells().count("") > len(column.lines)


def are_abbreviations(cells: Counter[str]) -> bool:
    """Among EU and AS, NA is North America."""
    return len(cells) > 2 and all(re.fullmatch(r"[A-Z]{2,4}|", cell) for cell in cells)


def guess_kind(column: Column) -> str:
    cells = known_cells(column)
    if not cells:
        return "category"
    padded = [cell for cell in cells if re.fullmatch(r"0\d{3,}", cell)]
    if padded and len(set(map(len, cells))) == 1:  # codes such as 00417
        return "category"

    parsed = [numbers.parse(cell) for cell in cells]
    if len({number[1] for number in parsed if number and number[1].startswith("/")}) > 1:
        return "category"  # blood pressures such as 120 / 80, and not marks out of one total
    letters = {number[1] for number in parsed if number and number[1].isalpha()}
    # 12 kg is a number, but the seats 12A and 12B are not.
    is_number = [
        number is not None and (len(letters) < 2 or number[1] not in letters or " " in cell)
        for cell, number in zip(cells, parsed, strict=True)
    ]
    for kind in ("number", "date", "time"):
        fits = is_number if kind == "number" else [is_moment(cell, kind) for cell in cells]
        others = [cell for cell, ok in zip(cells, fits, strict=True) if not ok]
        if 2 * len(others) >= len(cells):
            continue
        is_short_scale = len(set(cells)) <= min(12, len(cells) / 3)
        if kind == "number" and is_short_scale and len(others) > len(set(others)):
            return "category"  # such as 1, 2, 3 and "4 or more"
        if sum(map(has_digit, others)) <= max(1, 2 * FEW * len(cells)):
            return kind
    return "category"


def is_moment(cell: str, kind: str) -> bool:
    if kind == "time":
        return not math.isnan(dates.hours(cell))
    return not (math.isnan(dates.days(cell, True)) and math.isnan(dates.days(cell, False)))
