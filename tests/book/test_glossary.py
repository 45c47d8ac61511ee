"""The glossary's entries, and the links between them and the chapters."""

import re
import shutil

import pytest
from bs4 import BeautifulSoup

from booksite.glossary import AMBIGUOUS, Glossary, Term
from pages import CHAPTERS, ROOT, build, source

HEADINGS = re.findall(r"^(\S.*)\n  \*", source("notation").partition("{glossary}")[2], re.M)
GLOSSARY = Glossary([Term(heading, "", "") for heading in HEADINGS])


def article(folder, name):
    text = (folder / f"html/book/{name}.html").read_text("utf-8")
    return BeautifulSoup(text[text.index("<article") : text.index("</article>")], "html.parser")


@pytest.fixture(scope="module")
def book(site):
    return {name: article(site, name) for name in ["intro", *CHAPTERS, "notation"]}


def words(element):
    return " ".join(element.get_text().split())


def is_a_run_in_heading(bold):
    """It opens its paragraph, and is punctuated or numbered: "The model.", "Step 4"."""
    return bold.previous_sibling is None and re.search(r"[.:\d]$", words(bold))


def names_on_the_screen():
    """The capitalised strings of the code that makes controls, and how the boxes' titles begin."""
    files = [
        *ROOT.glob("book/_static/**/*.js"),
        *ROOT.glob("nnchapter/_view/*.js"),
        *ROOT.glob("nnchapter/course/chooser.py"),
    ]
    code = "".join(file.read_text("utf-8") for file in files)
    titles = re.findall(r"\{admonition\} ([\w ]+)", "".join(map(source, CHAPTERS)))
    return {*re.findall(r"[\"`>]([A-Z][\w ]*\w)", code), *titles}


def test_the_glossary_has_every_term_that_is_in_bold(book):
    on_screen, missing = names_on_the_screen(), []
    for name in ["intro", *CHAPTERS]:
        for bold in book[name].find_all("strong", id=False):  # a definition has an anchor
            defines_nothing = bold.find_parent(class_=["course-map", "objectives", "solution"])
            if not (defines_nothing or is_a_run_in_heading(bold) or words(bold) in on_screen):
                missing.append(f"{name}: {words(bold)}")
    assert not missing, "Add each to the glossary, or use italics if it is only emphasis."


def test_each_entry_has_a_russian_name_and_names_of_its_own(book):
    entries = book["notation"].select(".glossary > dd")
    assert len(entries) == len(HEADINGS)
    assert all(re.search("[а-я]", entry.em.get_text(), re.I) for entry in entries)
    for heading in HEADINGS:
        for name in Term(heading, "", "").names:
            assert GLOSSARY.terms[GLOSSARY.name(GLOSSARY.pattern.match(name))].heading == heading
    assert set(GLOSSARY.names) >= AMBIGUOUS


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It overfitted, so we standardise.", ["Overfitting", "Standardisation"]),
        ("ridge\nregression", ["Ridge regression"]),
        ("the marginal likelihood", ["Evidence, marginal likelihood"]),
        ("two biases", ["Bias"]),
        ("Recall that they match, and pass up a gain in weight.", []),
        ("a five-fold rise in the active stripes", []),
    ],
)
def test_which_words_are_uses_of_a_term(text, found):
    assert [term.heading for _, term in GLOSSARY.uses(text)] == found


def test_terms_link_only_in_prose_and_once_outside_folds(book):
    entries = {f"notation.html#{entry['id']}" for entry in book["notation"].select("dt")}
    barred = "h1, h2, h3, h4, a, code, pre, summary, .math, .option, .cell, .admonition-title"
    for name in CHAPTERS:
        links = book[name].select("a.term")
        in_the_open = [link["href"] for link in links if not link.find_parent("details")]
        assert len(in_the_open) == len(set(in_the_open)) > 10
        assert {link["href"] for link in links} <= entries
        assert not book[name].select(f":is({barred}) a.term")
    assert not book["intro"].select("a.term")


def test_each_entry_links_back_to_its_bold_definitions(book):
    followed = set()
    for entry in book["notation"].select(".glossary > dt"):
        for link in entry.find_next_sibling("dd").select(".defined-in a"):
            page, anchor = link["href"].split(".html#")
            (bold,) = book[page].find_all("strong", id=anchor)
            assert words(bold)[:4].lower() in words(entry).lower()
            if page != "intro":
                section = bold.find_previous(class_="section-number")
                assert words(link).split()[1] == words(section).rstrip(".")
            followed.add(anchor.rpartition("-")[0])
    defined = (bold["id"] for page in book.values() for bold in page.find_all("strong", id=True))
    assert followed == {anchor.rpartition("-")[0] for anchor in defined}
    assert len(followed) > 100


def test_in_a_notebook_a_term_is_plain_text(site):
    notebook = (site / "html/notebooks/weight-decay.ipynb").read_text("utf-8")
    assert "**regulariser**" in notebook
    assert "#term-" not in notebook


@pytest.mark.slow
def test_links_follow_a_change_to_the_glossary_or_to_a_chapter(tmp_path):
    for name in ("_config.yml", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "book", tmp_path / "book", ignore=shutil.ignore_patterns("*.md"))
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/intro\nparts:\n"
        "- {numbered: true, chapters: [file: book/one]}\n- {chapters: [file: book/notation]}\n"
    )

    def rebuild(**texts):
        """The paragraphs that have a linked term, and the glossary's links back."""
        for name, text in texts.items():
            (tmp_path / f"book/{name}.md").write_text(f"# Title\n\n{text}\n")
        done = build(tmp_path, PATH="")  # with no PATH there is no npm
        assert done.returncode == 0, done.stdout
        links = article(tmp_path / "_build", "one").select("a.term")
        notes = article(tmp_path / "_build", "notation").select(".defined-in")
        return [words(link.find_parent("p")) for link in links], [*map(words, notes)]

    def glossary(term):
        return f"```{{glossary}}\n{term}\n  What it means.\n```"

    one = "## Logit\n\n`logit`\n\nFirst logits.\n\nA **logit** again.\n\nAn epoch."
    found = rebuild(intro="", one=one, notation=glossary("Logit"))
    assert found == (["First logits."], ["Defined in section 1.1."])
    assert rebuild(notation=glossary("Epoch")) == (["An epoch."], [])
    assert rebuild(one="An **epoch**.") == (["An epoch."], ["Defined in chapter 1."])
