"""Finds the rows that must stay on one side of any split."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._base.checks import Array, Indices
from .._base.data import by_first_appearance
from .encoders import label_key
from .layout import Column
from .rows import MIN_ROWS
from .text import counted, is_missing, quoted


def find_groups(blocks: Sequence[Array], families: Sequence[Column], notes: list[str]) -> Indices:
    """A number for each row. `blocks` holds the encoded values of each column of the file."""
    N, rng = len(blocks[0]), np.random.default_rng(0)
    groups = copies(blocks)
    distinct = int(groups.max()) + 1
    # With few possible values, different samples coincide. If rows made by shuffling each column
    # coincide about as often, new rows will too, and separating them would bias every estimate.
    if distinct < N / 2 and copies([rng.permutation(b) for b in blocks]).max() < 1.5 * distinct:
        notes.append(
            f"Only {distinct:,} rows differ, but so few values must repeat by chance. "
            "Each row counts as a sample of its own."
        )
        groups = np.arange(N)
    elif distinct < N:
        notes.append(
            f"Found {counted(N - distinct, 'repeated row')}. "
            "The copies are kept, and share a group so that no split separates them."
        )
    for column in families:
        joined = join(groups, column)
        if joined.max() + 1 >= MIN_ROWS or column is families[0]:
            groups = joined
            notes.append(f"Rows with the same {quoted(column.name)} share a group.")
    return groups


def renumbered(labels: ArrayLike) -> Indices:
    return np.unique(labels, return_inverse=True)[1]


def copies(blocks: Sequence[Array]) -> Indices:
    """Equal numbers for rows that are equal in every block. Two gaps count as equal."""
    groups = np.zeros(len(blocks[0]), np.intp)
    for block in blocks:
        codes = block if block.ndim == 1 else block @ np.arange(block.shape[1])
        groups = renumbered(groups.astype(np.int64) * len(groups) + renumbered(codes))
        if groups.max() + 1 == len(groups):
            break
    return by_first_appearance(groups.tolist())


def join(groups: Indices, column: Column) -> Indices:
    """Merge the groups that have a cell of this column in common."""
    parent = list(range(int(groups.max()) + 1))

    def root(group: int) -> int:
        while parent[group] != group:
            parent[group] = parent[parent[group]]
            group = parent[group]
        return group

    first: dict[str, int] = {}
    for group, cell in zip(groups.tolist(), column.cells(), strict=True):
        if not is_missing(cell):
            parent[root(group)] = root(first.setdefault(label_key(cell), group))
    return by_first_appearance(map(root, groups.tolist()))
