"""axe-core on every page in both themes, and the keyboard."""

import shutil
import subprocess
import tarfile

import pytest
from playwright.sync_api import expect

from pages import PAGES
from reading import cell, run, run_page, until
from selection import slow_except

AXE = "axe-core@4.14.1"
AUDIT = """async (theme) => {
  document.documentElement.dataset.theme = theme;
  for (const folded of document.querySelectorAll("article details")) folded.open = true;
  await Promise.all(document.getAnimations().map((animation) => animation.finish()));
  const colours = ["color-contrast", "link-in-text-block"];
  const serious = ({ impact }) => ["serious", "critical"].includes(impact);
  const { violations } = await axe.run(
    { exclude: "mjx-math[aria-hidden]" }, // thousands of glyphs; their MathML twin is checked
    { resultTypes: ["violations"], ...(theme == "dark" && { runOnly: colours }) },
  );
  return violations.filter(serious).flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((n) => `${theme} ${id}: ${n.html.slice(0, 150)} ${n.failureSummary}`));
}"""


@pytest.fixture(scope="session")
def axe(tmp_path_factory, unavailable):
    folder, npm = tmp_path_factory.mktemp("axe"), shutil.which("npm")
    if not npm:
        unavailable("npm is missing, and it fetches axe-core.")
    subprocess.run([npm, "pack", AXE], cwd=folder, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        script = archive.extractfile("package/axe.min.js").read().decode()

    def violations(tab):
        tab.evaluate(f"(define => {{ {script} }})()")
        return [fault for theme in ("light", "dark") for fault in tab.evaluate(AUDIT, theme)]

    return violations


@pytest.mark.parametrize("name", slow_except(["intro", "art"], [*PAGES, "../search"]))
def test_no_page_has_a_serious_violation(visit, axe, name):
    assert axe(visit(name)) == []


@pytest.mark.slow
def test_the_exam_has_none_while_it_is_sat_or_once_it_is_marked(visit, axe):
    tab = visit("review")
    for name in ["Start", "Hand in"]:
        tab.locator(".exam").get_by_role("button", name=name).click()
    tab.locator(".exam-number > input").first.fill("?")
    tab.keyboard.press("Tab")
    assert axe(tab) == []
    tab.locator(".exam-number > input").first.clear()
    for name in ["Hand in", "Hand in anyway"]:
        tab.get_by_role("button", name=name).click()
    assert axe(tab) == []


def test_the_audit_can_fail(visit, axe):
    tab = visit("references")
    tab.locator("article").evaluate("article => article.append(document.createElement('button'))")
    assert "button-name" in axe(tab)[0]


@pytest.mark.parametrize("name", slow_except(["your-data"], ["art", "your-data"]))
def test_a_live_page_on_a_phone_has_none_either(visit, served, axe, name):
    tab = visit(name, served, viewport={"width": 375, "height": 700})
    run_page(tab)
    if name == "art":
        run(tab.locator("#ex-art-match + .cell"), "check('ex-art-match', lambda x, t: 0)")
    run(cell(tab, 4), "1 / 0")
    assert axe(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375


def test_python_can_be_started_and_used_by_keyboard_alone(visit, served):
    tab = visit("art", served)
    keys = tab.keyboard

    def tab_to(target):
        for _ in range(300):
            if target.evaluate("target => target == document.activeElement"):
                return
            keys.press("Escape")  # lets Tab leave an editor
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    tab_to(tab.get_by_role("button", name="Run this page"))
    keys.press("Enter")
    until(tab, "idle")
    tab_to(cell(tab, 1).locator(".code-fold > summary"))
    keys.press("Enter")
    tab_to(cell(tab, 1).get_by_role("textbox"))
    keys.press("ControlOrMeta+a")
    keys.type("6 * 7")
    keys.press("Shift+Enter")
    expect(cell(tab, 1).locator(".cell_output")).to_have_text("42")
    tab_to(tab.get_by_role("slider", name="round"))
    keys.press("ArrowRight")
    expect(tab.get_by_role("slider", name="round")).to_have_attribute("aria-valuetext", "8")
