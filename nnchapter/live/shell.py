"""What the page asks of IPython, in either kind of kernel, besides running cells."""

import gc
import importlib
import itertools
import json
import re
import traceback
from types import TracebackType
from typing import Any

from IPython.core import page as pager
from IPython.core.interactiveshell import InteractiveShell

from .planning import Page, names_in


def prepare() -> None:
    shell: Any = InteractiveShell.instance()
    shell.run_line_magic("colors", "nocolor")
    shell.set_hook("show_in_pager", pager.as_hook(pager.display_page), 90)  # for len?
    shell.set_custom_exc((Exception,), show_error)
    # Each frame of a slider leaves a figure to collect. Searching all the libraries' objects as
    # well would stall it every second or two. Every page needs them, so load them and exempt them.
    importlib.import_module("nnchapter.course")
    gc.freeze()


def answer(question: str) -> None:
    """Send the page the plan for running one cell."""
    shell: Any = InteractiveShell.instance()
    cells, target, written = json.loads(question)
    page = Page([as_python(shell, **cell) for cell in cells])
    gone = list(written.keys() - page.writer.keys())  # no cell makes them any more
    for name in gone:
        shell.user_ns.pop(name, None)
    plan = {"steps": page.plan(target, written), "signatures": page.signatures}
    shell.display_pub.publish({"application/json": plan | {"writes": page.writes, "gone": gone}})


def as_python(shell: Any, code: str, runs: int, wrote: list[str]) -> str:
    """Plain Python that reads and writes what the cell does."""
    try:
        python = shell.transform_cell(re.sub(r"\A\s*%%.*|^%time(it)? ", "", code, flags=re.M))
        names_in(python)
    except Exception:  # the cell will report it; meanwhile it stands for the names that it had
        python = " = ".join([*wrote, ascii(code)])
    # A cell that the reader runs again may give something new, such as a file that has changed.
    return f"{python}\n# run {runs}"


def show_error(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: object = None
) -> None:
    """A traceback of the reader's own lines, with each stretch of library code as one line."""
    lines = []
    frames = traceback.walk_tb(trace)
    for own, stretch in itertools.groupby(frames, lambda f: f[0].f_globals is shell.user_ns):
        if own:
            for frame in traceback.StackSummary.extract(stretch):
                place = "the cell" if frame.name == "<module>" else f"the cell with {frame.name}"
                lines.append(f"Line {frame.lineno} of {place}:\n    {frame.line}")
        elif lines:  # before the reader's first line there is only IPython
            lines.append(f"Then inside {next(stretch)[0].f_globals.get('__name__', 'a library')}")
    if len(lines) > 8:
        lines[4:-4] = [f"... {len(lines) - 8} more calls ..."]
    summary = list(traceback.TracebackException(kind, error, trace).format_exception_only())
    if isinstance(error, SyntaxError) and not lines:
        summary[0], summary[-1] = f"Line {error.lineno} of the cell:\n", f"SyntaxError: {error.msg}"
    shell._showtraceback(kind, error, [*lines, "".join(summary).rstrip()])
