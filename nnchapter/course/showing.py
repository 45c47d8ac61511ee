"""Shows an explorable in the way that works where the cell is running."""

import os
from pathlib import Path

from IPython.display import display

from .controls import Control
from .explorable import Drawing, Explorable
from .frames import FOLDER_VARIABLE, as_html
from .widgets import as_widget


class Shown(Explorable):
    def _ipython_display_(self) -> None:
        folder = os.environ.get(FOLDER_VARIABLE)  # set only while the site is being built
        if folder:
            display({"text/html": as_html(self, Path(folder)), "text/plain": repr(self)}, raw=True)
        else:
            display(as_widget(self))


def explore(draw: Drawing, *, goal: str, **controls: Control) -> Explorable:
    """Put controls on a function that returns a matplotlib figure and a one-line reading of it.

    As the last line of a cell, this gives ipywidgets in a notebook, and precomputed frames on the
    built site. With over 200 settings there are too many frames, so the site shows a still until
    Python runs. Each keyword names an argument of `draw`; `goal` is something to try to achieve.
    """
    return Shown(draw, goal, controls)
