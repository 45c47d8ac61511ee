"""What a cell can change inside the libraries, where no name of the page leads."""

import os
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np

from .things import ATTRIBUTES, RANDOM, Contents, Kind, Thing, as_dict, pairs

WATCHED = "numpy", "numpy.linalg", "numpy.random", "math", "random"  # besides the book's package
DISPLAY = "backend", "backend_fallback", "interactive"  # pyplot sets these once, as it loads


def option(get: Callable[[], Any], put: Callable[[Any], object]) -> Thing:
    return Thing(None, Kind(lambda _: Contents(get()), lambda _, contents: put(contents.data)))


def set_filters(filters: list[Any]) -> None:
    warnings.resetwarnings()
    warnings.filters[:] = filters  # type: ignore[index]


def style(parameters: Any) -> Contents:
    return pairs({key: value for key, value in dict.items(parameters) if key not in DISPLAY})


def set_streams(streams: tuple[Any, Any]) -> None:
    sys.stdout, sys.stderr = streams


class Settings:
    def __init__(self) -> None:
        options = [
            option(np.get_printoptions, lambda saved: np.set_printoptions(**saved)),
            option(np.geterr, lambda saved: np.seterr(**saved)),
            option(lambda: list(warnings.filters), set_filters),
            option(lambda: (sys.stdout, sys.stderr), set_streams),
            option(os.getcwd, os.chdir),
            Thing(matplotlib.rcParams, Kind(style, lambda rc, was: dict.update(rc, as_dict(was)))),
        ]
        self.first = {thing: thing.look(None) for thing in options}
        sources: list[Any] = [np.random.random, random.random]
        self.generators = [Thing(draw.__self__, RANDOM) for draw in sources]
        self.modules: set[str] = set()
        self.watch_modules()

    def defaults(self) -> dict[Thing, Contents]:
        """Each setting, as it is where no earlier cell has changed it."""
        self.watch_modules()
        for generator in self.generators:  # so that a draw with no seed differs from run to run
            generator.item.seed()
        return self.first | {generator: generator.look(None) for generator in self.generators}

    def watch_modules(self) -> None:
        """For changes such as `nn.PCA.fit = my_fit`."""
        for name in sys.modules.keys() - self.modules:
            self.modules.add(name)
            if name in WATCHED or (name.partition(".")[0] == "nnchapter" and ".live" not in name):
                module = sys.modules[name]
                classes = [part for part in vars(module).values() if isinstance(part, type)]
                own = [cls for cls in classes if cls.__module__ == name and name not in WATCHED]
                for owner in (module, *own):
                    thing = Thing(owner, ATTRIBUTES)
                    self.first[thing] = thing.look(None)
