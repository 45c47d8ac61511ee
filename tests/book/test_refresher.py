"""The refresher's test, as a reader takes it."""

from playwright.sync_api import expect


def test_the_verdict_names_what_was_missed_at_the_first_try(visit):
    tab = visit("refresher", reduced_motion="reduce")
    verdict, quizzes = tab.locator(".self-test-verdict"), tab.locator(".quiz").all()
    expect(verdict).to_contain_text("answered 0 of the 12")

    # Two misses in one section, of which one is put right, and one miss in another.
    for label in ("column", "axis", "range"):
        tab.locator(f"#quiz-refresher-{label} .wrong summary").first.press("Enter")
    tab.locator("#quiz-refresher-range .right summary").click()
    expect(verdict).to_contain_text("answered 3 of the 12")
    expect(verdict.get_by_role("link")).to_have_text(["Eigenvectors", "Shapes in numpy"])

    for quiz in quizzes:
        quiz.locator(".right summary").press("Enter")
    expect(verdict).to_contain_text("You need only read")
    expect(verdict.get_by_role("link")).to_have_text(["Eigenvectors", "Shapes in numpy"])
    verdict.get_by_role("link").last.click()
    expect(tab.get_by_role("heading", name="Shapes in numpy")).to_be_in_viewport()

    tab.evaluate("localStorage.clear()")  # another reader, who knows it all
    tab.reload()
    for quiz in quizzes[:-1]:
        quiz.locator(".right summary").press("Enter")
    expect(verdict).to_contain_text("answered 11 of the 12")
    quizzes[-1].locator(".right summary").press("Enter")
    expect(verdict).to_contain_text("Go straight on to the first chapter")
    expect(verdict.get_by_role("link")).to_have_attribute("href", "art.html")
