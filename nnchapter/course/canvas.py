"""An explorable as one widget, which _view/ shows in the book's page and through anywidget."""

import functools
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets

from ..figures.style import prepare_the_next_blank
from .explorable import Explorable

VIEW = Path(__file__).parents[1] / "_view"
SCRIPTS = ["gestures.js", "slider.js", "pixels.js", "points.js", "box.js", "widget.js"]


class Canvas(ipywidgets.DOMWidget):  # type: ignore[misc]
    """Answers each request for a setting with one frame. The view sends one request at a time."""

    about = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)

    def __init__(self, explorable: Explorable) -> None:
        self._explorable = explorable
        first = {"positions": explorable.start, "draft": False, "id": None}
        super().__init__(about=explorable.about, frame=self._drawn(first))
        self.on_msg(lambda widget, request, buffers: self.answer(request))

    def answer(self, request: dict[str, Any]) -> None:
        try:
            self.frame = self._drawn(request)
        except BaseException as error:  # Stop too: the view waits until it hears
            self.frame = request | {"failure": failure(error)}
            raise
        prepare_the_next_blank()

    def _drawn(self, request: dict[str, Any]) -> dict[str, Any]:
        png, facts = self._explorable.picture(request["positions"], request["draft"])
        return request | facts | {"png": png}


def failure(error: BaseException) -> str:
    return f"Cannot draw this setting. {type(error).__name__}: {error}"


class InThePage(Canvas):
    """The page has the scripts already; see book/_static/live/explorable-widget.js."""

    _view_name = traitlets.Unicode("ExplorableView").tag(sync=True)
    _view_module = traitlets.Unicode("nnchapter").tag(sync=True)


@functools.cache
def in_a_notebook() -> Any:
    """The same widget with its scripts inside it. anywidget is slow to import, so it waits."""
    import anywidget

    class InANotebook(Canvas, anywidget.AnyWidget):
        _esm = "\n".join((VIEW / name).read_text("utf-8") for name in SCRIPTS)
        _esm += "\nexport default { render: renderExplorable };"
        _css = (VIEW / "explorable.css").read_text("utf-8")

    return InANotebook
