"""The licence and the citation say the same wherever they are given."""

import email
import io
import tomllib
import zipfile

import yaml

from booksite import package
from pages import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def test_the_sites_wheel_carries_the_licence():
    info = zipfile.Path(io.BytesIO(package.wheel()), f"{package.RELEASE}.dist-info/")
    about = email.message_from_bytes((info / "METADATA").read_bytes())
    assert about["License-Expression"] == PROJECT["license"]
    text = info / "licenses" / about["License-File"]
    assert text.read_bytes() == (ROOT / "LICENSE").read_bytes()


def test_the_citation_names_this_edition():
    citation, book = (
        yaml.safe_load((ROOT / name).read_text("utf-8")) for name in ("CITATION.cff", "_config.yml")
    )
    assert citation["version"] == PROJECT["version"]
    assert (citation["title"], citation["authors"]) == (book["title"], [{"name": book["author"]}])
