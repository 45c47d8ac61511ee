"""Lets the reader choose a table and its target, in the page or in JupyterLab."""

import os
import tempfile
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from ..tables import column_names
from ..tables.sources import FilePath
from .frames import FOLDER_VARIABLE

# The choice outlives the cell, which runs again whenever the page does.
pickers: dict[tuple[str, str], "Picker"] = {}


class Picker:
    def __init__(self, path: FilePath, target: str) -> None:
        self.path, self.folder = Path(path), tempfile.TemporaryDirectory()
        self.upload = ipywidgets.FileUpload(
            accept=".csv,.tsv,.txt,.xlsx",
            description="Choose a file",
            icon="",
            button_style="primary",
            layout={"width": "12em"},
        )
        self.menu = ipywidgets.Dropdown(description="Target", options=[target])
        self.message = ipywidgets.HTML().add_class("reading")
        self.box = ipywidgets.VBox([self.upload, self.menu, self.message]).add_class("picker")
        self.offer(target)
        if ipywidgets.__version__.startswith("7."):  # as in Colab
            # Its `value` is read-only, and does not change when the same file is chosen again.
            self.upload.observe(self.receive_counted, "_counter")
        else:
            self.upload.observe(self.receive, "value")

    def receive(self, change: Any) -> None:
        for file in change.new:
            self.keep(file.name, file.content)
        self.upload.value = ()  # so that choosing the same file again is a change

    def receive_counted(self, change: Any) -> None:
        for about, content in zip(self.upload.metadata, self.upload.data, strict=True):
            self.keep(about["name"], content)

    def keep(self, name: str, content: bytes) -> None:
        self.path = Path(self.folder.name) / Path(name).name
        self.path.write_bytes(content)
        self.offer(None)

    def offer(self, target: str | None) -> None:
        """List the file's columns. There is no guessing which is the target."""
        try:
            names = column_names(self.path)
            text = f"The table is {self.path.name}. Choose its target, and run the page again."
        except ValueError as error:
            names, text = [], f"Cannot list the columns of {self.path.name}. {error}"
        self.menu.options = names if target in (None, *names) else [target, *names]
        self.menu.value = target
        self.message.value = f'<span class="tex2jax_ignore">{escape(text)}</span>'


def pick_table(path: FilePath, target: str) -> tuple[Path, str | None]:
    """Show a file chooser, and return the path and target that the reader last chose in it.

    Until the reader chooses, they are the ones given here.
    """
    if os.environ.get(FOLDER_VARIABLE):  # the site is being built
        note = "Once Python runs, you can choose a file of your own here."
        markup = f'<div class="picker"><p class="needs-python">{note}</p></div>'
        display({"text/html": markup, "text/plain": "<Picker>"}, raw=True)
        return Path(path), target
    key = str(path), target
    picker = pickers[key] = pickers.get(key) or Picker(path, target)
    display(picker.box)
    return picker.path, picker.menu.value
