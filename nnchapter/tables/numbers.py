"""Numbers as people write them: 1 234,5 and $1,234.50 and (12) and 15%."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from .._base.checks import Array

LARGEST = 1e100  # its square must still be a number
CURRENCIES = "$€£¥₽₹₴₩₪₺¢"
WRITTEN = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>(?:US|[ACR])?[{CURRENCIES}]|(?:USD|EUR|GBP|CHF|RUB) )? ?"
    r"(?P<inner_sign>-?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?P<last_sign>-?) ?(?P<after>[%{CURRENCIES}]|(?:°|[^\W\d_]){{1,7}}(?:[23.]|/[a-zA-Z]+\d?)?"
    r"|/ \d{1,3})?"  # a mark, such as 13 / 20
)
# For each decimal mark, the digits that it can explain. India groups by two, above the thousands.
DIGITS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}([,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3})(,\d+)?"),
}
AMBIGUOUS = re.compile(r"[^\d.,]*[1-9]\d{0,2}([.,])\d{3}(?:[^\d.,eE' ]| (?=\D)|$)")
DASHES_AND_QUOTES = str.maketrans("−–’", "--'")


def parse(cell: str) -> tuple[float, str, str] | None:
    """The value, its unit, and its decimal mark if it shows one. 1,234 is read as 1.234."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(DASHES_AND_QUOTES)
    bracketed = cell[:1] == "(" and cell[-1:] == ")"  # an accountant's minus
    match = WRITTEN.fullmatch(cell[1:-1] if bracketed else cell) if len(cell) < 400 else None
    if not match:
        return None
    sign, before, inner_sign, digits, exponent, last_sign, after = match.groups("")
    marks = [mark for mark, pattern in DIGITS.items() if pattern.fullmatch(digits)]
    signs = sign + inner_sign + last_sign + "-" * bracketed
    if not marks or len(signs) > 1:
        return None
    mark = marks[0] if len(marks) == 1 else "," if "," in digits else "."
    whole, _, fraction = digits.partition(mark)
    exponent = exponent or "e-2" * (after == "%")
    value = float(f"{signs}0{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}")
    shown = mark if len(marks) == 1 else ""
    return (value, before.strip() + after, shown) if abs(value) < LARGEST else None


def parse_all(cells: Sequence[str]) -> tuple[Array, dict[str, list[int]]]:
    """Each cell's value or NaN, and the rows in which each unit appears."""
    values, units = list[float](), dict[str, list[int]]()
    known: dict[str, tuple[float, str, str] | None] = {"": None}
    for row, cell in enumerate(cells):
        if cell not in known:
            try:  # most cells are plain, and this is many times quicker
                value = float(cell.replace(",", "."))
                if abs(value) < LARGEST and "_" not in cell:
                    values.append(value)
                    continue
            except ValueError:
                pass
            known[cell] = parse(cell)
        value, unit, _ = known[cell] or (math.nan, "", "")
        values.append(value)
        if unit:
            units.setdefault(unit, []).append(row)
    return np.array(values), units


def keep_unit(values: Array, units: dict[str, list[int]], unit: str) -> None:
    """Of what `parse_all` gave, set to NaN each value that is in another unit."""
    for other in units.keys() - {unit}:
        values[units[other]] = np.nan
    if unit == "%":  # a bare 12 could be 12% or 1200%
        values[np.setdiff1d(np.flatnonzero(values), units.get("%", []))] = np.nan


def ambiguous_mark(cell: str) -> str:
    """The mark in a cell like 1,234, which could set off decimals or thousands; otherwise ""."""
    match = AMBIGUOUS.match(cell)
    return match[1] if match else ""


def marks_shown(text: str, trust_plain_points: bool = True) -> set[str]:
    """The decimal marks that the first cells of a column, one a line, can only be using."""
    shown = set()
    for mark in ".,":
        if mark not in text:
            continue
        # Any cell with the mark, except in the ambiguous shape.
        telling = rf"^(?![^\d.,\n]*[1-9]\d{{0,2}}[.,]\d{{3}}[^\d.,\n]*$)[^\n{mark}]*[{mark}].*$"
        for _, match in zip(range(50), re.finditer(telling, text, re.MULTILINE), strict=False):
            if (number := parse(match[0])) and (trust_plain_points or not is_plain(match[0])):
                shown.add(number[2])
    return shown - {""}


def is_plain(cell: str) -> bool:
    return re.fullmatch(r"[-\d.e+]+", cell) is not None
