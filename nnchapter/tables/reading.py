"""From a path to a Table."""

from collections.abc import Mapping, Sequence

import numpy as np

from .._base.checks import Array, check_count, check_flag
from .._base.progress import Progress
from .columns import KINDS, Input, Interpreter, guess_kind
from .layout import Column, check_size, find_layout
from .numbers import marks_shown
from .repeats import find_groups
from .rows import MIN_ROWS
from .sources import FilePath, open_rows
from .table import Table, find_names
from .text import counted, on_lines, quoted
from .totals import find_totals


def column_names(
    path: FilePath,
    *,
    sheet: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> list[str]:
    """The file's columns, as `read_table` calls them. Only its first rows are parsed."""
    with open_rows(path, sheet, encoding) as source:
        return find_layout(source, header).names


def read_table(
    path: FilePath,
    *,
    target: str | None = None,
    kinds: Mapping[str, str] | None = None,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV, TSV or xlsx file. Where it is ambiguous, the error names the setting to add.

    Args:
        path: The file, of at most 100 MB.
        target: The name of the numeric column to predict, in any letter case. With None, no
            column is set apart: all are inputs, and `y` is None.
        kinds: Overrules the reading of some columns, as in `{"origin": "category"}`. The kinds are
            "number", "date", "category", "ignore", and "group" for a column that is no input,
            but whose equal cells mark rows that belong together.
        sheet: The name of the workbook's sheet, if several hold a table.
        header: The line that names the columns, counted from 1, or 0 if none does.
        decimal: "." or ",", for numbers such as 1,234 that could be read in two ways.
        day_first: Whether 01/02/2024 is in February.
        encoding: A text file's encoding, such as "cp1250".
    """
    check_settings(target, kinds, header, decimal, day_first)
    kinds, wanted = kinds or {}, [] if target is None else [target]
    with open_rows(path, sheet, encoding, wanted) as source:
        layout = find_layout(source, header)
        names, notes = layout.names, layout.notes
        if len(names) == 1 and wanted:
            raise ValueError(
                f"Found only one column, {quoted(names[0])}. A table needs a target and an input, "
                "separated by commas, semicolons or tabs."
            )
        places = find_names(wanted, names, "The file")  # before the long part
        kind_of = dict(zip(find_names(list(kinds), names, "The file"), kinds.values(), strict=True))
        columns = layout.read_columns()

    if (totals := find_totals(columns)).any():
        where = on_lines(columns[0].lines[totals].tolist())
        notes.append(f"Skipped {where} as the total of the rows above.")
        columns = [column.only(~totals) for column in columns]
    marks = file_marks(columns, source.separator)
    interpreter = Interpreter(decimal, day_first, source.separator, marks, notes)

    y = None
    if places:
        y, columns = split_off_target(columns, places[0], interpreter)
    check_rows(len(columns[0].lines), "rows with a target" if places else "rows")
    inputs, progress = list[Input](), Progress("Reading the columns")
    for j, column in enumerate(columns):
        if j not in places and (found := interpreter.input(column, kind_of.get(j))):
            inputs.append(found)
        progress.report((j + 1) / len(columns))
    progress.finish()
    if not inputs:
        raise ValueError(" ".join(["No column is left to use as an input.", *notes[-10:]]))

    X, blocks, input_names = assemble(inputs)
    groups = find_groups(blocks if y is None else [y, *blocks], interpreter.families, notes)
    check_rows(int(groups.max()) + 1, "rows that are not copies or relatives of another")
    return Table(
        X,
        y,
        input_names,
        names[places[0]] if places else None,
        notes,
        groups,
        columns[0].lines,
        {found.column.name: found.column.text.partition("\n")[0] for found in inputs},
        _encoders={found.column.name: found.encoder for found in inputs},
    )


def split_off_target(
    columns: list[Column], place: int, interpreter: Interpreter
) -> tuple[Array, list[Column]]:
    """The targets, and the columns without the rows that have none."""
    target = columns[place]
    name = quoted(target.name)
    if target.heading == target.name and sum(c.heading == target.name for c in columns) > 1:
        raise ValueError(f"Several columns are called {name}. Rename all but the target.")
    y = interpreter.target(target)
    known = ~np.isnan(y)
    if not known.all():
        rows, where = counted(int((~known).sum()), "row"), on_lines(target.lines[~known].tolist())
        interpreter.notes.append(f"Dropped {rows} with no {name} ({where}).")
    check_rows(int(known.sum()), "rows with a target")
    if np.ptp(y[known]) == 0:
        raise ValueError(f"The target {name} is always {y[known][0]:g}. Choose one that varies.")
    return y[known], [column.only(known) for column in columns]


def file_marks(columns: Sequence[Column], separator: str | None) -> set[str]:
    """The decimal marks that the numeric columns show. A sheet's own numbers show none."""
    marks = set[str]()
    for column in columns:
        shown = marks_shown(column.text, trust_plain_points=separator is not None)
        if not shown <= marks and guess_kind(column) == "number":
            marks |= shown
    return marks


def assemble(inputs: Sequence[Input]) -> tuple[Array, list[Array], list[str]]:
    """X, a view of each input's part of it, and the names of its columns."""
    names = [found.encoder.names(found.column.name) for found in inputs]
    shape = len(inputs[0].column.lines), sum(map(len, names))
    check_size(*shape)
    X, blocks, start = np.empty(shape), list[Array](), 0
    for found, own in zip(inputs, names, strict=True):
        values = found.encoder.encode(found.column) if found.values is None else found.values
        X[:, start : start + len(own)] = values.reshape(len(X), -1)
        blocks.append(X[:, start] if len(own) == 1 else X[:, start : start + len(own)])
        start += len(own)
    return X, blocks, [name for own in names for name in own]


def check_rows(count: int, what: str) -> None:
    if count < MIN_ROWS:
        raise ValueError(
            f"The table has too few {what}: {count}. It takes at least {MIN_ROWS} to train a "
            "model and test it. Add more rows."
        )


def check_settings(
    target: object, kinds: object, header: object, decimal: object, day_first: object
) -> None:
    if not isinstance(target, str | None):
        raise ValueError(f"target must be a column's name in quotation marks, not {target!r}.")
    if kinds is not None and not (
        isinstance(kinds, Mapping)
        and all(isinstance(name, str) and kind in KINDS for name, kind in kinds.items())
    ):
        raise ValueError(f"kinds must map names of columns to one of {KINDS}, not {kinds!r}.")
    if header is not None:
        check_count("header", header, 0)
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if day_first is not None:
        check_flag("day_first", day_first)
