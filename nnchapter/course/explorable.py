"""An explorable is a drawing function and its controls. It knows nothing of how it is shown."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

from matplotlib.figure import Figure

from ..figures.animation import Animation
from .controls import Control

Drawing = Callable[..., tuple[Figure, str]]


class Explorable:
    """A drawing function, a control for each of its arguments, and a goal for the reader."""

    def __init__(self, draw: Drawing, goal: str, controls: dict[str, Control]) -> None:
        if not controls:
            raise ValueError("An explorable needs at least one slider.")
        self.draw, self.goal, self.controls = draw, goal, controls
        self.start = tuple(control.start for control in controls.values())
        first, _ = self._draw_at(self.start)
        first.draw_without_rendering()
        self._layout = [axes.get_position(original=True) for axes in first.axes]
        self._animation = Animation()

    def frame(self, positions: Iterable[Any]) -> tuple[Figure, str]:
        """The figure and its one-line reading, with each control at the given position."""
        figure, reading = self._draw_at(positions)
        if len(figure.axes) == len(self._layout):
            # Reusing the first frame's layout halves the time, and keeps the panels still.
            figure.set_layout_engine("none")
            for axes, place in zip(figure.axes, self._layout, strict=True):
                axes.set_position(place)
        return figure, reading

    def picture(self, positions: Iterable[Any]) -> tuple[bytes, str]:
        """The frame as a PNG, and its reading."""
        figure, reading = self.frame(positions)
        return self._animation.png(figure), reading

    def _draw_at(self, positions: Iterable[Any]) -> tuple[Figure, str]:
        settings = zip(self.controls.items(), positions, strict=True)
        match self.draw(**{name: control.value(at) for (name, control), at in settings}):
            case Figure() as figure, reading:
                if figure.canvas.manager:  # or pyplot would keep every frame, and show it as well
                    sys.modules["matplotlib.pyplot"].close(figure)
                return figure, str(reading)
        raise TypeError(
            "The function given to explore must return a figure and a line of text, as in "
            'return figure, "What it shows." With pyplot, the figure is plt.gcf().'
        )

    def __repr__(self) -> str:
        return f"<Explorable {self.draw.__name__}>"
