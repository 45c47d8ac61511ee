"""The offline copy: making it, reading from it, and its dealings with a new edition."""

import json
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from booksite import edition
from editions import Book
from hosting import Link, hosted
from left_out import LEFT_OUT
from pages import CHAPTERS
from reading import PATIENTLY, press, run, run_page, serving

KEEP, UPDATE, REMOVE = "Keep for offline use", "Update the copy", "Remove the copy"
STORED = """async () => [
  (await caches.keys()).length, (await navigator.serviceWorker.getRegistrations()).length]"""


@pytest.fixture
def context(browser, site, unavailable):
    if not (site / ".vendor").exists():
        unavailable("A site that links its scripts offers no copy.")
    with browser.new_context() as context:
        errors, hosts = [], set()
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        yield context
    assert not errors and hosts <= {"127.0.0.1", None}


@pytest.fixture
def book(site, tmp_path):
    book = Book(site / "html", tmp_path / "under/a path")
    with hosted(tmp_path, book.link) as root:
        book.address = f"{root}under/a%20path/"
        yield book


def panel(tab):
    return tab.get_by_role("region", name="Offline copy")


def keep(tab, button=KEEP):
    press(tab, button)
    expect(panel(tab)).to_contain_text("The whole book is kept", **PATIENTLY)


def marks(tab):
    """The edition of the page, and that of a file which the page fetches now."""
    fetched = tab.evaluate("fetch('../mark.txt').then((r) => r.text(), () => 'nothing')")
    return tab.locator("#mark").inner_text(), fetched


def test_a_new_edition_is_neither_hidden_nor_mixed(book, context):
    tab = book.open(context)
    expect(panel(tab)).to_contain_text("MB on this device")
    assert tab.evaluate(STORED) == [0, 0]
    keep(tab)
    book.link.down = True
    old = book.open(context)
    assert marks(old) == ("first", "first")

    book.publish("second")
    book.link.down = False
    new = book.open(context)
    assert marks(new) == ("second", "second") and marks(old) == marks(tab) == ("first", "first")
    expect(panel(new)).to_contain_text("earlier edition")
    expect(new.locator(".old-edition")).to_be_hidden()
    expect(old.locator(".old-edition")).to_be_visible()

    book.link.down = True  # the old copy still serves, but never a page of the new edition
    assert marks(new) == ("second", "nothing")
    tab.reload()
    assert marks(tab) == ("first", "first")
    expect(tab.locator(".old-edition")).to_be_visible()

    book.link.down = False
    book.link.sent.clear()
    keep(new, UPDATE)
    assert not [path for path, _ in book.link.sent if path.endswith(".css")]  # they are unchanged
    book.link.down = True
    assert marks(new) == ("second", "second") and marks(old) == ("first", "first")
    tab.close()
    press(old, "Load the new one")
    expect(old.locator("#mark")).to_have_text("second")

    book.link.down = False
    press(new, REMOVE)
    expect(panel(new)).to_contain_text("The copy is removed")
    expect(panel(old)).to_contain_text(KEEP)
    assert new.evaluate(STORED) == [0, 0]


def test_after_a_forced_reload_python_has_the_pages_edition(book, context):
    tab = book.open(context)
    keep(tab)
    tab.reload()
    book.publish("second")
    with tab.expect_navigation():
        context.new_cdp_session(tab).send("Page.reload", {"ignoreCache": True})
    expect(panel(tab)).to_contain_text("earlier edition")
    in_a_worker = """new Promise((heard) =>
        new Worker("../ask.js", { type: "module" }).onmessage = ({ data }) => heard(data))"""
    assert (*marks(tab), tab.evaluate(in_a_worker)) == ("second",) * 3


@pytest.mark.slow
def test_a_copy_that_is_erased_on_the_way_does_not_count_as_kept(book, context):
    tab = book.open(context)
    book.link.bits_per_second = 2e6
    press(tab, KEEP)
    tab.wait_for_function("document.querySelector('.offline-copy progress').value > 0")
    tab.evaluate("offlineShelf(bookEdition.root).clear()")
    book.link.bits_per_second = float("inf")
    expect(panel(tab)).to_contain_text("erased before it was finished", **PATIENTLY)
    keep(tab)


def test_a_copy_that_fails_says_why_is_never_used_and_goes_on(book, context):
    tab = book.open(context)
    (book.folder / "mark.txt").write_text("of another edition")
    press(tab, KEEP)
    expect(panel(tab)).to_contain_text("mark.txt is not the expected file", **PATIENTLY)
    book.link.down = True
    press(tab, KEEP)
    expect(panel(tab)).to_contain_text("Check your connection", **PATIENTLY)
    assert tab.evaluate(STORED)[1] == 0

    book.publish("first")
    book.link.down, book.link.bits_per_second = False, 2e6
    press(tab, KEEP)
    expect(panel(tab).get_by_role("progressbar")).to_be_visible()
    tab.wait_for_function("document.querySelector('.offline-copy progress').value > 0.05")
    press(tab, "Cancel")
    expect(panel(tab)).to_contain_text("Cancelled")
    book.link.bits_per_second = float("inf")
    tab.reload()
    expect(panel(tab)).to_contain_text("not finished")
    keep(tab)


@pytest.mark.parametrize("foreseen", [True, False])
def test_lack_of_space_is_reported_and_leaves_no_half_copy(book, context, foreseen):
    if not foreseen:
        context.add_init_script("delete window.StorageManager?.prototype.estimate")
    tab = book.open(context)
    origin = tab.evaluate("location.origin")
    quota = {"origin": origin, "quotaSize": 1e6}
    context.new_cdp_session(tab).send("Storage.overrideQuotaForOrigin", quota)
    press(tab, KEEP)
    expect(panel(tab)).to_contain_text("no room for the copy, which needs", **PATIENTLY)
    expect(tab.get_by_role("button", name=REMOVE)).to_have_count(0)


@pytest.mark.slow
def test_a_slow_host_is_not_waited_for_but_its_new_edition_is_announced(book, context):
    tab = book.open(context)
    keep(tab)
    book.publish("second")
    book.link.round_trip = 4
    tab.reload()
    assert marks(tab) == ("first", "first")
    expect(tab.locator(".old-edition")).to_be_visible(**PATIENTLY)
    with tab.expect_navigation(wait_until="commit"):
        press(tab, "Load the new one")
    book.link.round_trip = 0
    expect(tab.locator("#mark")).to_have_text("second", **PATIENTLY)


def test_a_copy_outlives_its_site_but_gives_way_to_another(book, context):
    tab = book.open(context)
    keep(tab)
    shutil.rmtree(book.folder)
    book.folder.mkdir()
    (book.folder / "index.html").write_text("<h1>Something else</h1>")
    tab.goto(f"{book.address}index.html")
    expect(tab.locator("h1")).to_have_text("Something else")
    assert marks(book.open(context)) == ("first", "first")


@pytest.mark.slow
def test_the_local_server_works_at_an_address_that_has_a_copy(site, context, tmp_path):
    with serving(site / "html", tmp_path) as (_, address):
        tab = context.new_page()
        tab.goto(address.partition("?")[0])  # with no token, it is a static host
        keep(tab)
        tab.goto(address)
        tab.goto(tab.url.replace("intro", "art"))
        run_page(tab)
        expect(tab.locator(".live-status")).to_contain_text("on this computer")
        run(tab.locator(".cell:has(> .cell_input)").last, "6 * 7")
        work = tmp_path / "nnchapter-work.json"
        for _ in range(100):
            if work.exists() and "6 * 7" in work.read_text():
                break
            tab.wait_for_timeout(100)
        assert "6 * 7" in work.read_text()
        press(tab, REMOVE)
        expect(panel(tab)).to_be_hidden()


@pytest.mark.slow
def test_with_no_network_every_chapter_reads_and_python_runs(site, context, browsers_python):
    link = Link(gzip=True)
    with hosted(site, link) as root:
        tab = context.new_page()
        tab.goto(f"{root}html/book/intro.html", wait_until="networkidle")
        link.sent.clear()
        keep(tab)
    promised = json.loads((site / "html/edition.json").read_text())["offline"]["gzipped"] / 1e6
    assert 0.95 * promised < link.megabytes() < 1.01 * promised
    link.down = True  # for the connections that are still open
    context.new_cdp_session(tab).send("Network.clearBrowserCache")
    failed = []
    tab.on("requestfailed", lambda r: "ABORTED" in r.failure or failed.append(r.url))

    for name in CHAPTERS:
        tab.goto(f"{root}html/book/{name}.html")
        tab.evaluate("window.MathJax?.startup?.promise")
        assert tab.locator("article mjx-container").count()
        tab.evaluate(
            """() => Promise.all([document.fonts.ready, ...[...document.images].map((image) =>
                Object.assign(image, { loading: "eager" }).decode())])"""
        )
    tab.goto(f"{root}html/search.html?q=vigilance")
    expect(tab.locator("main a[href*='art.html']").first).to_be_visible()

    tab.goto(f"{root}html/book/pca.html")
    tab.locator(".explorable input[type=range]").first.press("End")
    run_page(tab)
    expect(tab.locator(".cell:has(> .cell_input):not([data-state=done])")).to_have_count(0)
    box = tab.locator(".cell:has(> .cell_input)").last
    for code, printed in LEFT_OUT.values():
        box.get_by_role("textbox").fill(code)
        expect(run(box)).to_have_text(printed)
    assert not failed


def test_the_list_has_whatever_is_in_the_built_folder(tmp_path):
    for name in ("new/font.woff2", "a.js", "a.js.map", ".buildinfo"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)

    def described(*libraries):
        edition.write(tmp_path, set(libraries))
        return json.loads((tmp_path / edition.SUMMARY).read_text())

    first = described()
    listed = json.loads((tmp_path / edition.FILES).read_text())
    assert [file["address"] for file in listed] == ["a.js", "new/font.woff2"]
    assert described() == first
    (tmp_path / "a.js").write_text("b.js")
    assert described()["id"] != first["id"]
    assert described("https://example.invalid/pyodide.mjs")["offline"] is None
