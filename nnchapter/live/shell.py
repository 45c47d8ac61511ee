"""What the page asks of IPython, in either kind of kernel, besides running cells."""

import functools
import gc
import importlib
import json
from typing import Any

from IPython.core import page as pager
from IPython.core.interactiveshell import InteractiveShell

from .errors import Errors
from .planning import Cell
from .session import Session


@functools.cache
def prepare() -> Session:
    shell: Any = InteractiveShell.instance()
    shell.run_line_magic("colors", "nocolor")
    shell.set_hook("show_in_pager", pager.as_hook(pager.display_page), 90)  # for len?
    shell.displayhook.cache_size = 0  # or `_` and `Out` would tell in what order the cells ran
    Errors(shell)
    # Each frame of a slider leaves a figure to collect. Searching all the libraries' objects as
    # well would stall it every second or two. Every page needs them, so load them and exempt them.
    importlib.import_module("nnchapter.course")
    gc.freeze()

    shell.user_ns_hidden.update(shell.user_ns)
    session = Session(shell.user_ns, shell.user_ns_hidden)
    shell.events.register("pre_run_cell", lambda info: session.begin())
    shell.events.register("post_run_cell", lambda result: session.end(result and result.success))
    return session


def answer(question: str) -> None:
    """Send the page each cell's state, and the cell to run next for the sake of its target."""
    cells, target = json.loads(question)
    session = prepare()
    places = session.plan([Cell(**cell) for cell in cells], target)
    plan = {
        "states": {place.cell.key: place.state for place in places},
        "next": session.due and session.due.cell.key,
    }
    shell: Any = InteractiveShell.instance()
    shell.display_pub.publish({"application/json": plan})


def resume(key: str) -> None:
    """The messages that follow are for the widgets of this cell."""
    prepare().resume(key)
