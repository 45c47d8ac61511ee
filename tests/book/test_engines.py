"""One reader's journey through the static site, in each engine, by real clicks and keys."""

import contextlib
import json

import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from editions import Book
from engines import ENGINES, Missing, launch
from hosting import Link, hosted
from layout import CUT_OFF, SCROLLING
from left_out import LEFT_OUT

pytestmark = pytest.mark.engines
LABEL = "ex-art-match"
CELL = f"#{LABEL} + .cell"
HEAD, BODY, CHECK = "def match(x, t):", "return (x @ t) / x.sum()", f'check("{LABEL}", match)'
PASTE = "document.execCommand('insertText', false, arguments[0])"
KEEP_DOWNLOAD = """HTMLAnchorElement.prototype.click = async function () {
    if (this.download) window.kept = await (await fetch(this.href)).json();
}"""

# No desktop browser makes a window as narrow as a phone.
IN_A_NARROW_FRAME = """const [src, onload] = arguments;
const style = "width: 320px; height: 640px; border: none";
const frame = Object.assign(document.createElement("iframe"), { src, style });
frame.onload = () => onload();
document.body.replaceChildren(frame);"""
UNFOLD = """document.documentElement.style.scrollbarWidth = "none";
for (const fold of document.querySelectorAll("article details")) fold.open = true;
MathJax.startup.promise.then(() => document.fonts.ready).then(() => arguments[0]());"""


class Reader:
    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads

    def wait(self, what, condition, seconds=30):
        waiting = WebDriverWait(self.browser, seconds, 0.1, [StaleElementReferenceException])
        return waiting.until(lambda _: condition(), f"Waited for {what}.")

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text="", seconds=30):
        """The first such element that has this text, once there is one."""

        def first():
            return next((e for e in self.all(selector) if text in text_of(e)), None)

        return self.wait(f"{selector} {text}", first, seconds)

    def reach(self, element):
        """Scroll to it, clear of the bars that stay on the screen."""
        script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
        self.browser.execute_script(script, element)
        return element

    def press(self, name):
        self.reach(self.find("button", name)).click()

    def type(self, *keys, holding=None):
        actions = ActionChains(self.browser)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()

    def until_idle(self):
        self.find("body[data-kernel]")  # or the press was lost
        self.find("body:is([data-kernel=idle], [data-kernel=failed])", seconds=300)
        assert not self.all("[data-kernel=failed]"), text_of(self.find(".live-status"))

    def export(self):
        if self.browser.name == "MiniBrowser":  # WebKit's driver cannot download
            self.browser.execute_script(KEEP_DOWNLOAD)
            self.press("Export my work")
            return self.wait("the file", lambda: self.browser.execute_script("return window.kept"))
        self.press("Export my work")
        file = self.downloads / "nnchapter-work.json"
        self.wait("the file", lambda: file.exists() and file.stat().st_size)
        return json.loads(file.read_bytes())


def text_of(element):
    return element.get_property("textContent")


@pytest.fixture(params=ENGINES)
def reader(request, tmp_path, site, browsers_python, unavailable):
    if not (site / ".vendor").exists():
        unavailable("The site links scripts on another host, which is out of bounds.")
    with contextlib.ExitStack() as stack:
        try:
            browser = stack.enter_context(launch(request.param, tmp_path))
        except Missing as error:
            unavailable(str(error))
        yield Reader(browser, tmp_path)


def test_a_reader_reads_slides_runs_answers_reloads_and_exports(address, reader):
    browser = reader.browser
    browser.get(f"{address}book/art.html")
    assert reader.find("article mjx-container").size["width"]
    assert not reader.all("mjx-merror")

    picture, slider = reader.find(".explorable img"), reader.find(".explorable input")
    before = picture.get_property("src")
    reader.reach(slider).send_keys(Keys.HOME)
    drawn = (
        "const [img, old] = arguments; return img.src != old && img.complete && img.naturalWidth"
    )
    reader.wait("the next frame", lambda: browser.execute_script(drawn, picture, before))

    reader.press("Run this page")
    reader.until_idle()
    assert not reader.all(f".verdict.right, #{LABEL} input:checked")

    reader.reach(reader.find(f"{CELL} .cm-content")).click()
    reader.type("a", holding=Keys.CONTROL)
    reader.type(HEAD, Keys.ENTER, BODY, Keys.ENTER)  # the editor indents both new lines
    reader.type(Keys.TAB, holding=Keys.SHIFT)
    reader.type(CHECK)
    reader.type(Keys.ENTER, holding=Keys.SHIFT)
    reader.find(f"{CELL} .verdict.right", "Correct.", seconds=120)
    reader.until_idle()

    browser.refresh()
    reader.find(f"#{LABEL} input:checked")
    reader.find(f"{CELL} .cm-content", BODY)

    browser.get(f"{address}book/intro.html")
    work = reader.export()
    assert work["format"] == 1
    assert work["pages"]["art"]["exercises"] == {LABEL: "checked"}
    assert list(work["pages"]["art"]["edits"].values()) == [f"{HEAD}\n    {BODY}\n{CHECK}"]


def test_formulas_fit_a_phone(address, reader):
    browser = reader.browser

    def faulty(selector, script):
        found = f"[...document.querySelectorAll({selector!r})]"
        return browser.execute_script(f"return ({script})({found})")

    for name in ["art-stability", "networks"]:
        browser.get(f"{address}genindex.html")
        browser.execute_async_script(IN_A_NARROW_FRAME, f"book/{name}.html")
        browser.switch_to.frame(0)
        browser.execute_async_script(UNFOLD)
        reader.wait("formulas to fit", lambda: not faulty("div.math > mjx-container", SCROLLING))
        assert faulty("article span.math", CUT_OFF) == []


def run_the_left_out_cells(reader, mark):
    """Pasted as one: WebKit's driver would take minutes to type them."""
    codes, printed = zip(*LEFT_OUT.values(), strict=True)
    reader.reach(reader.find(f"{CELL} .cm-content")).click()
    reader.type("a", holding=Keys.CONTROL)
    reader.browser.execute_script(PASTE, "\n".join([f"print({mark!r})", *codes]))
    reader.type(Keys.ENTER, holding=Keys.SHIFT)
    output = reader.find(f"{CELL} .cell_output", mark, seconds=120)
    reader.until_idle()
    assert text_of(output).strip().splitlines() == [mark, *printed]


def test_what_is_left_out_loads_when_asked_for_and_from_the_offline_copy(site, reader):
    browser, link = reader.browser, Link(gzip=True)
    with hosted(site, link) as root:
        browser.get(f"{root}html/book/art.html")
        reader.find("button.run-page", " MB)").click()
        reader.until_idle()
        assert link.megabytes() < 21  # with the page itself
        run_the_left_out_cells(reader, "online")
        reader.press("Keep for offline use")
        reader.find(".offline-copy", "The whole book is kept", seconds=300)
    link.down = True  # for the connections that are still open

    browser.get(f"{root}html/book/pca.html")  # which this browser has never seen
    assert reader.find("article mjx-container").size["width"]
    picture = reader.reach(reader.find(".explorable img"))
    reader.wait("a picture", lambda: picture.get_property("naturalWidth"))
    browser.get(f"{root}html/book/art.html")
    reader.press("Run this page")
    reader.until_idle()
    run_the_left_out_cells(reader, "offline")
    reader.press("Remove the copy")
    reader.find(".offline-copy", "The copy is removed")


def test_two_tabs_keep_to_their_own_editions(site, reader, tmp_path):
    browser, book = reader.browser, Book(site / "html", tmp_path / "site")
    fetched = "fetch('../mark.txt').then((r) => r.text(), () => 'nothing').then(arguments[0])"

    def marks():
        return text_of(reader.find("#mark")), browser.execute_async_script(fetched)

    with hosted(book.folder, book.link) as root:
        browser.get(f"{root}book/references.html")
        reader.press("Keep for offline use")
        reader.find(".offline-copy", "The whole book is kept", seconds=120)
        browser.get(f"{root}book/references.html?again")  # a driver's reload may pass the worker by
        assert browser.execute_script("return Boolean(navigator.serviceWorker.controller)")
        old = browser.current_window_handle
        book.publish("second")
        browser.switch_to.new_window("tab")
        browser.get(f"{root}book/references.html")
        assert marks() == ("second", "second")
        reader.find(".offline-copy", "earlier edition")
        browser.switch_to.window(old)
        assert marks() == ("first", "first")
