"""The search, used by keyboard and by touch on a site under a sub-path."""

import json
import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from booksite import passages, tex
from layout import PHONE, settle
from pages import PAGES
from reading import centre, drag, press, until

# Each query, and a passage that must be among the first three: its page and some of its words.
LEADS = {
    "leverage": ("validation", "is the leverage of row"),
    "λ": ("notation", "An eigenvalue"),
    "lambda": ("notation", "An eigenvalue"),
    "Ω": ("notation", "half the summed squared weights"),
    "\\Omega": ("notation", "half the summed squared weights"),
    "P_eff": ("notation", "The effective number of parameters"),
    "L-BFGS": ("networks", "The method called L-BFGS"),
    "lbfgs": ("networks", "The method called L-BFGS"),
    "regularization": ("weight-decay", "called a regulariser"),
    "normalisation": ("normalization", "Normalising the inputs"),
    "normalization": ("normalization", "Normalising the inputs"),
    "vigilance": ("art", "compares it with the vigilance"),
    "leave one out": ("validation", "is called leave-one-out"),
    "AIC": ("criteria", "AIC"),
    "what is overfitting?": ("networks", "Overfitting"),
    "Lemma 2.2": ("art-stability", "Lemma 2.2"),
    "figure 5.7": ("networks", "Fig. 5.7"),
    "(6.10)": ("weight-decay", "(6.10)"),
    "9.4": ("validation", "9.4. Leave-one-out"),
    "переобучение": ("notation", "Overfitting"),
    "levrage": ("validation", "is the leverage of row"),
}


def field(tab):
    return tab.get_by_role("searchbox", name="Search this book")


def results(tab):
    return tab.locator(".search-results li > a")


def ask(tab, query):
    field(tab).press("ControlOrMeta+a")
    tab.keyboard.type(query)
    expect(tab.locator(".search-status")).to_contain_text(re.compile("passage|Nothing"))


def arrived(tab):
    """The passage, once the page has come to rest."""
    tab.wait_for_selector(".found-passage")
    tab.wait_for_load_state()
    tab.evaluate("window.MathJax?.startup?.promise")
    settle(tab)
    passage = tab.locator(".found-passage")
    expect(passage.locator(".found").first).to_be_in_viewport(ratio=0.9)
    expect(passage).to_be_focused()
    return passage


@pytest.fixture(scope="module")
def index(site):
    return json.loads((site / "html" / passages.INDEX).read_text("utf-8"))


def test_each_query_finds_its_passage(visit):
    tab = visit("references")
    fetched = "performance.getEntriesByType('resource').map(entry => entry.name).join()"
    assert not re.search("passages|minisearch|searchindex|search/", tab.evaluate(fetched))
    tab.keyboard.press("ControlOrMeta+k")
    for query, (name, words) in LEADS.items():
        ask(tab, query)
        found = results(tab).evaluate_all("all => all.map(a => [a.pathname, a.textContent])")
        wanted = [text for path, text in found[:3] if path == f"/html/book/{name}.html"]
        assert words in " ".join(wanted), (query, found[:3])
        expect(results(tab).filter(has_not=tab.locator("mark"))).to_have_count(0)

    ask(tab, "L-BFGS")
    assert all(re.search("(?i)l-?bfgs", text) for text in results(tab).all_text_contents())
    ask(tab, "P_eff")
    expect(results(tab).first.locator("sub").first).to_have_text("eff")

    ask(tab, "network")
    tab.get_by_role("button", name="Show more").press("Enter")
    expect(results(tab).nth(20)).to_be_focused()
    tab.keyboard.press("Escape")
    expect(field(tab)).to_be_hidden()


def test_the_keyboard_leads_to_the_marked_passage_and_on_within_the_page(visit):
    tab = visit("references")
    tab.keyboard.press("/")
    ask(tab, "leverage")
    for key in ["ArrowDown", "ArrowDown", "ArrowUp", "Enter"]:
        tab.keyboard.press(key)
    expect(arrived(tab).locator("mark")).to_have_text("leverage")
    assert "/html/book/validation.html#" in tab.url

    tab.evaluate("window.samePage = true")
    tab.keyboard.press("/")
    ask(tab, "your leverages should add up")
    tab.keyboard.press("Enter")
    expect(tab.locator("details[open] .found-passage")).to_contain_text("should add up")
    arrived(tab)
    assert tab.evaluate("window.samePage")
    expect(tab.locator("article mark:not(.found-passage *)")).to_have_count(0)


def test_a_phone_finds_a_symbol_and_marks_its_formula(visit):
    tab = visit("references", **PHONE)
    tab.get_by_role("button", name="Search").tap()
    ask(tab, "Ω")
    icon, box = tab.locator(".search-panel i").bounding_box(), field(tab).bounding_box()
    indent = field(tab).evaluate("input => parseFloat(getComputedStyle(input).paddingLeft)")
    assert icon["x"] + icon["width"] < box["x"] + indent
    results(tab).first.tap()
    expect(arrived(tab).locator(".found")).to_have_attribute("data-text", "Ω")


@pytest.mark.slow
def test_the_search_page_keeps_a_query_as_text_and_recovers_from_a_lost_connection(visit):
    tab = visit("references")
    tab.route(f"**/{passages.INDEX}", lambda route: route.abort(), times=1)
    tab.goto(urljoin(tab.url, "../search.html?q=vigilance"))
    expect(tab.locator(".search-status")).to_contain_text("did not load")
    visit.allow("ERR_FAILED")
    field(tab).press("End")
    field(tab).press("Space")
    expect(results(tab).first).to_contain_text("vigilance")
    for query in ["<b>qqq</b> & <img src=x>", "(((*", "constructor __proto__ qqq"]:
        ask(tab, query)
        expect(tab.locator(".search-status")).to_have_text(f"Nothing was found for “{query}”.")
    tab.reload()
    expect(field(tab)).to_have_value(query)


def test_a_link_to_a_reworded_passage_finds_the_word_and_a_reload_keeps_the_place(visit):
    tab = visit("references")
    tab.goto(f"{tab.url}#passage=gone&words=akaike")
    expect(arrived(tab)).to_contain_text("Akaike")
    last = tab.locator(".citation").last
    last.click(position={"x": 1, "y": 1})
    tab.reload(wait_until="networkidle")
    settle(tab)
    expect(last).to_be_in_viewport()


def test_a_press_outside_closes_the_search_but_selecting_the_query_does_not(visit):
    tab = visit("references")
    tab.keyboard.press("/")
    tab.keyboard.type("weight")
    x, y = centre(field(tab))
    drag(tab, (x, y), (20, y))
    expect(field(tab)).to_be_visible()
    tab.mouse.click(20, y)
    expect(field(tab)).to_be_hidden()
    assert tab.url.endswith("references.html")


@pytest.mark.slow
def test_an_explorable_is_found_once_python_has_drawn_it(visit, served):
    tab = visit("pca", served)
    press(tab.locator(".explorable", has_text="Move one penguin"), "Start Python")
    until(tab, "idle")
    tab.keyboard.press("ControlOrMeta+k")
    ask(tab, "move one penguin")
    tab.keyboard.press("Enter")
    expect(arrived(tab)).to_contain_text("Move one penguin")


def test_the_index_has_every_page_no_tex_and_no_wrong_answer(index):
    assert [page["address"] for page in index] == [f"book/{name}.html" for name in PAGES]
    prose = [p["text"] for page in index for p in page["passages"] if p["kind"] != "Code"]
    assert not [text for text in prose if re.search(r"\\[a-zA-Z(\[]|[_^]\{", text)]
    assert any("lose the largest share" in text for text in prose)
    assert not any("Those that were the largest without decay" in text for text in prose)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"P_\text{eff} \le 10{,}000", "P[eff] ≤ 10,000"),
        (r"\frac{\lambda_i}{\lambda_i + \gamma}", "(λ[i]/(λ[i] + γ))"),
        (r"\frac12 \lVert w \rVert^2", "(1/2) ‖w‖[2]"),
        (r"\sqrt{N - 1}\,\bar{x}", "√(N−1) x̄"),
        (r"\begin{aligned} a &= \tanh b \\ c &= 0 \end{aligned}", "a = tanh b c = 0"),
        (r"x_{", "x[]"),
    ],
)
def test_a_formula_reads_as_text(source, text):
    assert tex.as_text(source).translate(str.maketrans(tex.SUB + tex.SUP + tex.END, "[[]")) == text
