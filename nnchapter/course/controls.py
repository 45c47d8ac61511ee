"""What an explorable lets the reader change. A control's position decides its value."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._base.checks import as_table


class Slider:
    """A control that steps through a list of values.

    Args:
        label: What the reader sees beside it.
        values: At least two numbers or strings, in order.
        start: The value shown first; by default the first of the list.
    """

    def __init__(self, label: str, values: Iterable[Any], start: Any = None) -> None:
        self.label, self.values = label, list(values)
        self.texts = [v if isinstance(v, str) else f"{v:.4g}" for v in self.values]
        self.count = len(self.values)
        if self.count < 2:
            raise ValueError(f"The slider {label!r} needs at least two values.")
        if start is not None and start not in self.values:
            raise ValueError(f"The slider {label!r} cannot start at {start!r}: not in its values.")
        self.start = 0 if start is None else self.values.index(start)

    def value(self, position: int) -> Any:
        return self.values[position]


class Pixels:
    """A grid on which the reader draws. Its value is a flat pattern of 0s and 1s.

    Args:
        label: What the reader sees above it.
        picture: The table of 0s and 1s that it shows first, of at most 256 pixels.
    """

    def __init__(self, label: str, picture: ArrayLike) -> None:
        table = as_table(picture, "picture")
        if table.size > 256 or not np.isin(table, (0, 1)).all():
            raise ValueError(f"The picture {label!r} must have at most 256 pixels, each 0 or 1.")
        self.label, self.shape = label, table.shape
        self.start = tuple(map(bool, table.flat))

    def value(self, position: tuple[bool, ...]) -> Any:
        return np.array(position, int)


Control = Slider | Pixels
