import re

import pytest

from pages import PAGES, source

AMERICAN = r"\b\w{3,}iz(?:e[ds]?|ing|ations?)\b|\b(?:color|center|behavior|neighbor|gray)s?\b"


@pytest.mark.parametrize("name", PAGES)
def test_the_prose_has_one_spelling(name):
    code_and_addresses = r"```.*?```|`[^`]*`|\]\([^)]*\)|\b(?:ex|quiz)-[\w-]+|\{recap\} \S+"
    assert not re.findall(AMERICAN, re.sub(code_and_addresses, "", source(name), flags=re.S))
