"""The quizzes, as built."""

import collections
import re

from bs4 import BeautifulSoup

from pages import CHAPTERS


def test_neither_order_nor_length_gives_a_quiz_away(site):
    wins, chance, labels = collections.Counter(), 0, []
    for name in ["refresher", *CHAPTERS]:
        page = BeautifulSoup((site / f"html/book/{name}.html").read_text("utf-8"), "html.parser")
        assert len(page.select(".quiz")) >= 5
        for quiz in page.select(".quiz"):
            options = quiz.select(".option")
            (right,) = [i for i, option in enumerate(options) if "right" in option["class"]]
            lengths = [len(re.sub(r"\\[a-z]*|[{}()]", "", o.summary.get_text())) for o in options]
            assert all(len(option.p.get_text()) > 40 for option in options), quiz["id"]
            others = lengths[:right] + lengths[right + 1 :]
            assert 0.6 * min(others) <= lengths[right] <= 1.3 * max(others), quiz["id"]
            wins[right] += 1
            wins["last"] += right == len(options) - 1
            wins["longest"] += lengths[right] > max(others)
            wins["shortest"] += lengths[right] < min(others)
            chance += 1 / len(options)
            labels.append(quiz["id"])
    assert len(set(labels)) == len(labels)
    assert max(wins.values()) < 1.5 * chance, wins  # no blind strategy does much better than luck
    assert min(wins["longest"], wins["shortest"]) > 0.4 * chance, wins
