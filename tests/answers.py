"""Tries answers to a chapter's checked exercises, as a reader would type them."""

import functools
import itertools
import re

from nnchapter.course import check
from nnchapter.course.exercises import checkers
from pages import code_cells, run, source


@functools.cache
def stubs(name):
    """For each checked exercise of a page, the name of its function."""
    return dict(re.findall(r'^check\("(.+)", (\w+)\)', "\n".join(code_cells(name)), re.M))


@functools.cache
def solution(name, label):
    """The code that the book prints as the solution."""
    body = re.search(rf"^(:+)\{{solution\}} {label}\n(.*?)^\1$", source(name), re.M | re.S)[2]
    return re.search(r"```python\n(.*?)```", body, re.S)[1]


def verdict(name, label, code):
    """The page has run, and the reader has solved the exercises before this one."""
    variables = dict(run(name).variables)
    labels = list(stubs(name))
    for earlier in labels[: labels.index(label)]:
        exec(solution(name, earlier), variables)
    exec(code, variables)
    return check(label, variables[stubs(name)[label]])


def assert_diagnoses(name, label, other, wrong):
    """`other` is a right answer in another style. `wrong` maps a few words of each message to
    wrong code, or to the (old, new) replacement that spoils the book's solution."""
    book = solution(name, label)
    for code in (book, other):
        assert verdict(name, label, code), verdict(name, label, code)
    assert book.split() != other.split()
    heard = {}
    for words, code in wrong.items():
        if isinstance(code, tuple):
            assert code[0] in book, code
            code = book.replace(*code)
        result = verdict(name, label, code)
        assert result.state == "wrong" and words in result.message, (words, result)
        heard[words] = result.message
    assert not set(checkers()[label].mistakes) - set(heard.values()), "these were not tried"
    assert_no_false_pair(name, label, wrong, heard)


def assert_no_false_pair(name, label, wrong, heard):
    """Make each replacement with the next that fits beside it. One message may stand for both, as
    "no decay" does for the two layers, but a verdict that finds two must name no other."""
    book = solution(name, label)
    edits = {words: edit for words, edit in wrong.items() if isinstance(edit, tuple)}
    tried = set()
    for (first, a), (second, b) in itertools.combinations(edits.items(), 2):
        if first in tried or b[0] not in book.replace(*a) or a[0] not in book.replace(*b):
            continue
        tried.add(first)
        message = verdict(name, label, book.replace(*a).replace(*b)).message
        if message.startswith("There "):
            named = [text for text in checkers()[label].mistakes if text in message]
            assert all(text in heard[first] + heard[second] for text in named), (a, b, message)
