"""The teachers' page: its plans, its three archives, and its ways of hosting the book."""

import json
import re
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

import nnchapter as nn
from answers import solution, stubs
from booksite import edition, package
from booksite.printing.markup import parse, words
from booksite.printing.press import on_path
from booksite.study_plan import hours
from booksite.teaching.archives import FOLDER
from hosting import hosted
from pages import CHAPTERS, NOTEBOOKS, PAGES, code_cells, source
from reading import cell, go, run, run_page

SETS = ["student-notebooks", "instructor-notebooks"]


def built(site, name):
    return parse((site / f"html/book/{name}.html").read_text("utf-8")).article


def unzipped(site, name):
    with zipfile.ZipFile(site / "html" / FOLDER / f"{name}.zip") as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        return {Path(file).name: archive.read(file) for file in archive.namelist()}


def file_of(name):
    return f"{CHAPTERS.index(name) + 1:02}-{name}.ipynb" if name in CHAPTERS else f"{name}.ipynb"


def cells(files, name, kind):
    notebook = nbformat.reads(files[file_of(name)].decode(), 4)
    return [cell.source for cell in notebook.cells[2:] if cell.cell_type == kind]


def letters(text):
    """What the source and a notebook have in common: no markup, formulas or references."""
    text = re.sub(r"\$.*?\$|\]\(.*?\)", "", " ".join(text.split()))
    return re.sub("[^a-z]", "", text.lower())


def test_every_plan_reads_a_chapter_after_those_that_it_needs():
    needs = {}
    for number, after in re.findall(
        r"^- \[(\d+)\. .*?(?:\*After (.*)\.\*)?$", source("intro"), re.M
    ):
        needs[int(number)] = {int(earlier) for earlier in re.findall(r"\d+", after)}
    assert len(needs) == len(CHAPTERS) == 13 and needs[12] == {8, 10}
    shorter = re.findall(r"^\| (\d+) \| ([\d, ]+) \|", source("teaching"), re.M)
    assert {weeks for weeks, _ in shorter} == {"10", "11", "12"}
    for weeks, left_out in [("13", ""), *shorter]:
        plan = [number for number in needs if str(number) not in left_out.split(", ")]
        assert len(plan) == int(weeks)
        for week, number in enumerate(plan):
            assert needs[number] <= set(plan[:week]), (weeks, number)


def test_the_conventions_convert_as_the_table_says():
    cars = nn.datasets.cars()
    X, y, N, gamma = cars.X[:20, :4], cars.y[:20], 20, 3
    Z = nn.Standardizer().fit_transform(X)
    assert r"values by $\sqrt{N/(N - 1)}$" in source("teaching")
    assert Z * np.sqrt(N / (N - 1)) == pytest.approx((X - X.mean(axis=0)) / X.std(axis=0))

    assert r"our $\gamma$ by $2/N$" in source("teaching")
    ridge = nn.Ridge(gamma).fit(Z, y)
    slope_of_the_mean = 2 * Z.T @ (ridge.predict(Z) - y) / N
    assert slope_of_the_mean == pytest.approx(-gamma * 2 / N * ridge.coef_)


def test_each_week_has_its_chapters_counts_and_something_to_show(site):
    rows = built(site, "teaching").select(".weekly-plan tbody tr")
    for name, row in zip(CHAPTERS, rows, strict=True):
        _, read, show, homework = row.select("td")
        assert read.a["href"] == f"{name}.html"
        minutes = int(re.search(r"Time:\*\*\s+about\s+(\d+)", source(name))[1])
        assert read.get_text().endswith(hours(minutes))
        questions, exercises = (source(name).count(f"{{{kind}}}") for kind in ("quiz", "exercise"))
        assert words(homework).startswith(f"{questions} questions, {exercises} exercises, ")
        page, _, section = show.a["href"].partition("#")
        assert page == f"{name}.html"
        assert built(site, name).find(id=section).select(":scope > .cell .explorable"), section


def test_the_page_offers_each_archive_and_the_offline_copy_none(site):
    offered = {link["href"] for link in built(site, "teaching").select("a[download]")}
    assert offered == {f"../{FOLDER}/{file.name}" for file in (site / "html" / FOLDER).iterdir()}
    assert len(offered) == 3
    kept = [entry["address"] for entry in json.loads((site / "html" / edition.FILES).read_text())]
    assert f"{package.FOLDER}/art.ipynb" in kept
    assert not [address for address in kept if address.startswith(FOLDER)]


@pytest.mark.parametrize("kind", SETS)
def test_a_set_is_whole(site, kind):
    files = unzipped(site, kind)
    assert set(files) == {*map(file_of, NOTEBOOKS), package.WHEEL, "LICENSE.txt"}
    assert files[package.WHEEL] == (site / "html" / package.FOLDER / package.WHEEL).read_bytes()
    prose = "".join(text for name in NOTEBOOKS for text in cells(files, name, "markdown"))
    links = set(re.findall(r"\]\((\S*?\.ipynb)\)", prose))
    assert "05-networks.ipynb" in links and links <= set(files)


def test_only_the_instructors_notebooks_have_the_answers(site):
    student, instructor = (unzipped(site, kind) for kind in SETS)
    for name in CHAPTERS:
        hidden, shown = (
            "\n".join(cells(files, name, "markdown")) for files in (student, instructor)
        )
        text = source(name)
        for mark, count in {
            "**Solution**": text.count("{solution}"),
            "**What you should find**": text.count("{dropdown} What you should find"),
            "**Yes.**": text.count("{quiz}"),
        }.items():
            assert (hidden.count(mark), shown.count(mark)) == (0, count), (name, mark)
        for prose in (hidden, shown):
            assert prose.count("<summary>Hint</summary>") == text.count("{hint}")
            assert prose.count("\n(a) ") >= prose.count("**Question ") == text.count("{quiz}")
        assert hidden.count("*Your answer") == text.count("{exercise}") + 1

        answers = re.findall(r"\{(?:solution\} \S+|dropdown\} What you should find)\n(.*)", text)
        answers += re.findall(r"^: (.*)", text, re.M)  # the quizzes' explanations
        plain = [
            letters(line) for line in answers if len(line) > 80 and not re.search("[${]", line)
        ]
        hidden, shown = letters(hidden), letters(shown)
        assert plain and [line for line in plain if line in hidden or line not in shown] == []


def test_only_the_instructors_cells_are_filled_in(site):
    student, instructor = (unzipped(site, kind) for kind in SETS)
    for name in NOTEBOOKS:
        codes = code_cells(name)
        assert cells(student, name, "code") == codes
        for book, filled in zip(codes, cells(instructor, name, "code"), strict=True):
            labels = re.findall(r'^check\("(.+?)"', book, re.M)
            if labels:
                assert solution(name, labels[0]).strip() in filled
                assert set(book.split("\n")) - set(filled.split("\n")) == {"    ..."}, labels
            else:
                assert filled == book


@pytest.mark.parametrize(
    ("kind", "chapter", "verdict"),
    [
        ("instructor-notebooks", "art-stability", "Correct."),
        pytest.param("student-notebooks", "art", "Your turn.", marks=pytest.mark.slow),
    ],
)
def test_run_all(site, tmp_path, kind, chapter, verdict):
    notebook = nbformat.reads(unzipped(site, kind)[file_of(chapter)].decode(), 4)
    NotebookClient(notebook, timeout=600).execute(cwd=str(tmp_path))
    checks = [cell for cell in notebook.cells if re.search("^check", cell.source, re.M)]
    assert len(checks) == len(stubs(chapter))
    for check in checks:
        assert check.outputs[-1].data["text/plain"].startswith(verdict)


def test_every_numbered_figure_is_in_the_archive_with_its_caption(site):
    files = unzipped(site, "figures")
    captions, count = files["captions.md"].decode(), 0
    for name in PAGES:
        markup = (site / f"html/book/{name}.html").read_text("utf-8")
        for figure in map(parse, re.findall("<figure.*?</figure>", markup, re.S)):
            if label := figure.select_one(".caption-number"):
                (file,) = (f for f in files if f.startswith(f"fig-{words(label).split()[1]}-"))
                assert files[file] == (site / "html/book" / figure.img["src"]).read_bytes()
                assert f"**{words(label)}** ([{file}]" in captions
                count += 1
    assert count == sum(file.startswith("fig-") for file in files) > 100
    assert "). Five letters of 7 by 5 pixels" in captions
    assert b'"Learning and Generalisation", (c)' in files["README.txt"]
    assert files["LICENSE.txt"] == package.LICENCE.read_bytes()


@pytest.mark.slow
def test_python_starts_from_a_laptop_that_serves_plain_http(site, browser, browsers_python):
    # Loopback under another name is no secure context: it has no crypto.subtle and no caches.
    names = "--host-resolver-rules=MAP classroom.test 127.0.0.1, MAP * ~NOTFOUND"
    launch = {"executable_path": on_path(), "args": [names, "--no-proxy-server"]}
    with hosted(site / "html") as address, browser.browser_type.launch(**launch) as students:
        tab, errors = students.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(address.replace("127.0.0.1", "classroom.test"))
        tab.wait_for_url("**/intro.html")
        go(tab, "art")
        assert not tab.evaluate("isSecureContext")
        run_page(tab)
        later_part = "import openpyxl; print(openpyxl.Workbook().active.title)"
        expect(run(cell(tab, 0), later_part)).to_have_text("Sheet")
        assert errors == []


@pytest.mark.slow
def test_sliders_and_quizzes_work_from_a_stick(site, browser):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto((site / "html/index.html").as_uri())
        tab.wait_for_url("**/intro.html")
        go(tab, "pca")
        box = tab.locator(".explorable").first
        first = box.locator("img").first.get_attribute("src")
        box.get_by_role("slider").first.press("ArrowRight")
        expect(box.locator("img").first).not_to_have_attribute("src", first)
        tab.locator(".option.right summary").first.click()
        expect(tab.locator(".option.right strong").first).to_be_visible()
