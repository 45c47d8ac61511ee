"""Turns rows into named columns, leaving out the titles and footers around the table."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from .._base.progress import Progress
from .header import distinct_names, find_header, is_units, is_value
from .rows import SAMPLE, Row, Rows
from .text import counted, folded, is_missing, listed, on_lines, quoted, tidy

MAX_CELLS = 125_000_000  # a gigabyte of numbers
BATCH = 20_000  # cells
FOOT = 12  # the rows at the end that could be a footer
TOTAL = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|average|avg|mean|median|итого?|всего|сумма|среднее"
    r"|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio)"
    r"(?: ?[:(].*| (?:for|of|all|по|за)\b.*)?|.+ (?:total|итог)",
    re.IGNORECASE,
)
# Max can be a person and SD a state, so these mark a footer only below a total or a mean.
STATISTIC = re.compile(
    r"min(?:imum)?|max(?:imum)?|sd|sem?|std|(?:std?\.? ?|standard )dev(?:\.|iation)?|count|n",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Column:
    """A column of text. Its cells are kept as one string, which takes a tenth of the memory."""

    name: str
    heading: str  # as in the file, where it may be empty or repeated
    text: str
    lines: NDArray[np.intp]
    line_word: str = "line"

    def cells(self) -> list[str]:
        return self.text.split("\n")

    def only(self, rows: NDArray[np.bool_]) -> "Column":
        if rows.all():
            return self
        text = "\n".join(cell for cell, kept in zip(self.cells(), rows, strict=True) if kept)
        return Column(self.name, self.heading, text, self.lines[rows])

    def place(self, row: int) -> str:
        """The start of a message about one cell."""
        where = f"On {self.line_word} {self.lines[row]}"
        return f"{where}, {quoted(self.name)} has {quoted(self.cells()[row])}"


@dataclass(eq=False)
class Layout:
    """A file whose header has been found, and whose other rows are still to be read."""

    source: Rows
    headings: list[str]
    has_header: bool
    rest: Iterator[Row]
    notes: list[str]
    skipped: list[Row] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return distinct_names(self.headings)

    def read_columns(self) -> list[Column]:
        pieces: list[list[str]] = [[] for _ in self.headings]
        lines, progress = list[int](), Progress("Reading the file")
        rows = self._unmerged(self._without_footer(self._full_rows()))
        while batch := list(islice(rows, max(20, BATCH // len(pieces)))):
            lines += [line for line, _ in batch]
            check_size(len(lines), len(pieces))
            for piece, cells in zip(pieces, zip(*(c for _, c in batch), strict=True), strict=True):
                text = "\n".join(map(str.strip, cells))
                one_line_each = text.count("\n") == len(cells) - 1
                piece.append(text if one_line_each else "\n".join(map(tidy, cells)))
            progress.report(self.source.share_read())
        progress.finish()
        if not lines:
            raise ValueError("The file has no rows of data. Put a row for each sample in it.")
        if self.skipped:
            self.notes.append(skipping(sorted(self.skipped), "as not data"))
        numbers = np.array(lines, np.intp)
        return [
            Column(name, tidy(heading), "\n".join(piece), numbers)
            for name, heading, piece in zip(self.names, self.headings, pieces, strict=True)
        ]

    def _full_rows(self) -> Iterator[Row]:
        """The rows, each with a cell for every column."""
        width, beside = len(self.headings), list[int]()
        for line, cells in self.rest:
            if len(cells) != width:
                overflows = any(map(str.strip, cells[width:]))
                if self.source.separator is None:  # in a sheet, no cell can slip out of its column
                    beside += [line] * overflows
                elif is_remark(cells) and not overflows:
                    self.skipped.append((line, cells))
                    continue
                elif overflows or len(cells) < width:
                    raise ValueError(
                        f"Line {line} has {counted(len(cells), 'cell')}, but the table has "
                        f"{width} columns: {quoted(self.source.separator.join(cells))}. Give an "
                        f"empty cell its {self.source.separator!r} too, and put quotation marks "
                        "around a cell that contains one."
                    )
                cells = cells[:width] + [""] * (width - len(cells))
            if self.has_header and cells == self.headings:  # where two files were joined
                self.skipped.append((line, cells))
            else:
                yield line, cells
        if beside:
            self.notes.append(f"Ignored the cells to the right of the table ({on_lines(beside)}).")

    def _without_footer(self, rows: Iterator[Row]) -> Iterator[Row]:
        foot, above = deque[Row](), deque[Row](maxlen=SAMPLE)
        for row in rows:
            foot.append(row)
            if len(foot) > FOOT:
                above.append(foot.popleft())
                yield above[-1]
        while len(foot) > 1 and is_footer(foot[-1][1], [c for _, c in [*above, *foot][:-1]]):
            self.skipped.append(foot.pop())
        yield from foot

    def _unmerged(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A cell that spans several rows is saved in the first, and belongs to them all."""
        merges, filled = self.source.merges(), list[int]()
        columns = {j for _, j in merges if j < len(self.headings)}
        above = dict.fromkeys(columns, (0, ""))  # the last line of a merged cell, and its text
        for line, cells in rows:
            for j in columns:
                if (line, j) in merges:
                    above[j] = merges[line, j], cells[j]
                elif line <= above[j][0] and above[j][1]:
                    cells[j] = above[j][1]
                    filled += [line] * (filled[-1:] != [line])
            yield line, cells
        if filled:
            self.notes.append(f"Copied merged cells to each row they span ({on_lines(filled)}).")


def is_remark(cells: list[str]) -> bool:
    """Whether a row of the wrong length is a comment, a heading or a total, and not broken data."""
    first = cells[0].strip()
    return (
        first.startswith(("# ", "//"))
        or TOTAL.fullmatch(first) is not None
        or not any(is_value(cell.strip()) for cell in cells)
    )


def is_footer(cells: list[str], earlier: list[list[str]]) -> bool:
    """Whether a row at the end is a total or a lone remark. "Average" can be a category too."""
    filled = [(j, cell.strip()) for j, cell in enumerate(cells) if not is_missing(cell.strip())]
    if not filled or is_value(filled[0][1]):
        return False
    j, label = filled[0]
    column = [row[j].strip() for row in earlier]
    if len(filled) == 1 < len(cells):
        return label not in column
    if STATISTIC.fullmatch(label) and label not in column:
        follows = TOTAL.fullmatch(column[-1]) or STATISTIC.fullmatch(column[-1])
        return bool(follows) and len(earlier) > 1 and is_footer(earlier[-1], earlier[:-1])
    if not TOTAL.fullmatch(label) or folded(label) in map(folded, column):
        return False
    others_are_labels = any(not is_value(cell) for _, cell in filled[1:])
    return not others_are_labels or any(map(is_value, column))


def skipping(rows: Sequence[Row], reason: str) -> str:
    starts = (" ".join(filter(None, map(tidy, cells))) for _, cells in rows)
    return f"Skipped {on_lines([line for line, _ in rows])} {reason}: {listed(starts, 2)}."


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"{rows:,} rows of {columns:,} columns are over the limit of {MAX_CELLS:,} numbers. "
            "Save a random sample of the rows, or fewer columns."
        )


def extent(cells: list[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=0)


def find_layout(source: Rows, header: int | None, wanted: Sequence[str] = ()) -> Layout:
    """`header` is the header's line, 0 if there is none, or None to look for it."""
    sample, notes = list(islice(source.rows, SAMPLE)), list(source.notes)
    if not sample:
        raise ValueError("The file is empty. Choose one that holds a table.")
    lines = [line for line, _ in sample]
    if header is None:
        start, has_header = find_header(sample, wanted)
    elif header == 0 or header in lines:
        start, has_header = (lines.index(header), True) if header else (0, False)
    else:
        raise ValueError(f"header={header} names a blank line, or one too far down the file.")
    if start:
        notes.append(skipping(sample[:start], "above the table"))
    headings = sample[start][1] if has_header else []
    body = sample[start + has_header :]
    if has_header and body and is_units(body[0][1]):
        notes.append(skipping([body.pop(0)], "as a row of units"))

    if source.separator is None:
        width = max(extent(cells) for _, cells in sample[start:])
    else:
        usual = Counter(len(cells) for _, cells in body).most_common(1)
        width = usual[0][0] if usual else 0
        counts_rows = all(cells[0] == str(i + 1) for i, (_, cells) in enumerate(body))
        if has_header and width == len(headings) + 1 and counts_rows and body[0][1][-1]:
            headings = ["", *headings]  # R writes no heading above its row numbers
        if has_header:
            width = max(extent(headings), min(width, len(headings)))
    headings = headings[:width] + [""] * (width - len(headings))

    layout = Layout(source, headings, has_header, chain(body, source.rows), notes)
    renamed = [new for new, old in zip(layout.names, headings, strict=True) if new != tidy(old)]
    if not has_header:
        notes.append(
            f"Found no header, so the columns are called {listed(renamed, 2)} "
            f"(if line {lines[start]} is the header, pass header={lines[start]})."
        )
    elif renamed:
        notes.append(f"Columns with an empty or repeated heading are called {listed(renamed)}.")
    return layout
