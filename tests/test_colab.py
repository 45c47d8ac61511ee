"""Downloaded notebooks, in clean environments like Colab's and like a new one in VS Code."""

import inspect
import json
import shutil
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from booksite.package import FOLDER, UNKNOWN, WHEEL
from booksite.teaching import archives
from hosting import hosted
from pages import CHAPTERS, NOTEBOOKS
from test_install import call, find_python

pytestmark = pytest.mark.install
COLAB = [
    "ipykernel==6.17.1",
    "ipython==7.34.0",
    "ipywidgets==7.7.1",
    "matplotlib==3.10.0",
    "numpy==2.0.2",
    "openpyxl==3.1.5",
    "traitlets==5.7.1",
]


def work_the_explorables(at_least):
    """In the kernel: use each control, as the front end would, and see that it redraws."""
    import gc

    import ipywidgets

    def inside(widget, kind):
        below = [w for child in getattr(widget, "children", []) for w in inside(child, kind)]
        return [widget] * isinstance(widget, kind) + below

    boxes = [item for item in gc.get_objects() if issubclass(type(item), ipywidgets.Box)]
    boxes = [box for box in boxes if "explorable" in box._dom_classes]
    assert len(boxes) >= at_least
    for box in boxes:
        (picture,) = inside(box, ipywidgets.Image)
        seen = {bytes(picture.value)}
        for button in inside(box, ipywidgets.Button)[:1]:
            button.click()
            assert bytes(picture.value) not in seen
        for slider in inside(box, ipywidgets.SelectionSlider):
            for index in (0, len(slider.options) - 1):
                slider.set_state({"index": index})
                seen.add(bytes(picture.value))
        assert len(seen) > 1


def choose_tables():
    """In the kernel: send files as each version's front end does, all under one name."""
    import ipywidgets
    import openpyxl

    import nnchapter as nn
    from nnchapter.course import choose_table, picking

    start = nn.datasets.path("penguins"), "body_mass_g"
    choose_table(*start)
    (chooser,) = picking.choosers.values()
    files = []
    for name, encoding in [
        ("Цена", "cp1251"),
        ("Größe", "cp1252"),
        ("é", "utf-8"),
        ("Я", "utf-16"),
    ]:
        rows = [["x", name], *([i % 7, i * i % 11] for i in range(30))]
        files.append((name, "\r\n".join(f"{x};{y}" for x, y in rows).encode(encoding)))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("mine.xlsx")
    with open("mine.xlsx", "rb") as file:
        files.append((name, file.read()))

    for count, (target, content) in enumerate(files, start=1):
        about = {"name": "мой.csv", "type": "", "size": len(content)}
        if ipywidgets.__version__.startswith("7."):
            state = {"_counter": count, "metadata": [about], "data": [memoryview(content)]}
        else:
            state = {"value": [about | {"content": memoryview(content), "last_modified": 0}]}
        chooser.upload.button.set_state(state)
        for answer in chooser.answers.children:
            if answer.description.endswith(f"x;{target}"):
                answer.click()
                break
        menu = chooser.menus["target"]
        assert [name for _, name in menu.options] == [None, "x", target] and menu.value is None
        menu.set_state({"index": 2})
        chooser.cards[0].children[1].set_state({"index": 1})
        table = choose_table(*start)
        assert table.y[:4].tolist() == [0, 1, 4, 9] and table.names[0] == "x = 0"


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """Makes an environment, whose Python is then the kernel `reader`, and gives its pip."""
    python, kernel = tmp_path / "env/bin/python", tmp_path / "kernels/reader"
    kernel.mkdir(parents=True)
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "reader"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)

    def make(*requirements):
        call(find_python("3.11"), "-m", "venv", tmp_path / "env")  # numpy 2.0 ends at 3.12
        call(python, "-m", "pip", "install", *requirements)
        return lambda: set(call(python, "-m", "pip", "list", "--format=freeze").split())

    return make


def run(site, name, address=UNKNOWN):
    text = (site / "html" / FOLDER / f"{name}.ipynb").read_text("utf-8")
    notebook = nbformat.reads(text.replace(UNKNOWN, address), 4)
    uses = {work_the_explorables: 2 if name in CHAPTERS else 1}
    if name == "your-data":
        uses[choose_tables] = ""
    for use, argument in uses.items():
        code = f"{inspect.getsource(use)}\n{use.__name__}({argument})"
        notebook.cells.append(nbformat.v4.new_code_cell(code))
    NotebookClient(notebook, kernel_name="reader", timeout=600).execute()
    outputs = [output for cell in notebook.cells[2:] for output in cell.get("outputs", [])]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"], name
    has_figure = any("image/png" in output.get("data", {}) for output in outputs)
    assert has_figure == (name != "intro"), name  # the introduction has only its explorable


def test_every_notebook_runs_on_colabs_libraries_and_leaves_them_alone(site, environment):
    installed = environment(*COLAB)
    before = installed()
    with hosted(site) as address:
        run(site, NOTEBOOKS[0], f"{address}html/")
    for name in NOTEBOOKS[1:]:  # the site is needed only once
        run(site, name)
    assert {item.partition("==")[0] for item in installed() ^ before} == {"nnchapter"}


def test_a_bare_kernel_that_cannot_reach_the_site_installs_the_file(site, environment, tmp_path):
    environment("ipykernel")
    with pytest.raises(CellExecutionError, match=f"Could not install {UNKNOWN}"):
        run(site, "your-data")
    shutil.copy(site / "html" / FOLDER / WHEEL, tmp_path)
    for name in ("your-data", "art"):
        run(site, name)


def test_an_unzipped_set_of_notebooks_needs_no_site(site, environment, tmp_path):
    installed = environment("ipykernel")
    zipfile.ZipFile(site / "html" / archives.FOLDER / "student-notebooks.zip").extractall(tmp_path)
    folder = tmp_path / "student-notebooks"
    notebook = nbformat.read(folder / "01-art.ipynb", 4)
    NotebookClient(notebook, kernel_name="reader", timeout=600).execute(cwd=str(folder))
    assert any(item.startswith("nnchapter") for item in installed())
