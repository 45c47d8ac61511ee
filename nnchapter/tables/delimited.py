"""CSV and TSV files as rows."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from .libraries import library
from .rows import SAMPLE, Row, Rows, is_blank

# A table has too few letters to tell all the world's code pages apart.
CODE_PAGES = {"windows-1251": "cp1251", "windows-1252": "cp1252", "iso-8859-1": "cp1252"}
# Only these words bear on the encoding. In a whole table, digits and English would drown them.
BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*")
NOT_TEXT = (
    "The file is not a table in text, or is UTF-16 with no byte-order mark. "
    'Save it as CSV or .xlsx, or pass encoding="utf-16-le".'
)
SEPARATORS = "\t;|,"  # a tie goes to the first: commas also occur inside numbers
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def likely_encoding(content: bytes) -> str:
    """Colab's chardet 5 takes no list of candidates, and misses short UTF-8. So it only ranks."""
    chardet = library("chardet")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    words = b" ".join(word[0] for word in islice(BEYOND_ASCII.finditer(content), 2000))
    with suppress(UnicodeError):
        words.decode("utf-8")
        return "utf-8"
    guesses = chardet.detect_all(words, ignore_threshold=True)
    names = (str(guess["encoding"]).lower() for guess in guesses if guess["confidence"])
    return next((CODE_PAGES[name] for name in names if name in CODE_PAGES), "cp1252")


def delimited_rows(content: bytes, encoding: str | None) -> Rows:
    encoding = encoding or likely_encoding(content)
    try:
        text = content.decode(encoding).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as {encoding} ({error}). Save it as CSV UTF-8, "
            'or name its encoding, as in encoding="cp1250".'
        ) from None
    if text.count("\0") > len(text) / 5:
        raise ValueError(NOT_TEXT)
    notes = []
    if not encoding.lower().startswith("utf") and not text.isascii():
        notes.append(f"The file was read as {encoding}. If its letters look wrong, pass encoding=.")

    reader = Reader(text, max(SEPARATORS, key=lambda mark: regularity(text, mark)))
    return Rows(reader.rows(), reader.separator, lambda: reader.position / len(text), notes)


def regularity(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the same number of cells."""
    widths = Counter[int]()
    with suppress(ValueError):  # broken quotes count against the separator
        for _, cells in islice(Reader(text, separator).rows(), SAMPLE):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)


class Reader:
    def __init__(self, text: str, separator: str) -> None:
        self.text, self.separator, self.position = text, separator, 0

    def lines(self) -> Iterator[str]:
        # Strict parsing catches a quote that would swallow rows, but objects to spaces after one.
        padding = re.compile(rf'" +(?=[{self.separator}\r\n]|$)')
        for match in LINE.finditer(self.text):
            line, self.position = match[0], match.end()
            yield padding.sub('"', line) if '" ' in line else line

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(
            self.lines(), delimiter=self.separator, skipinitialspace=True, strict=True
        )
        line = 1
        try:
            for cells in reader:
                if not is_blank(cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(
                f"Line {line} has a quotation mark that is not closed properly, or an enormous "
                f'cell ({error}). Close the quote, or write a " inside a quoted cell as "".'
            ) from None
