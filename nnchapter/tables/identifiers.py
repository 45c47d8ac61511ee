"""Tells a column that names the rows from a column that measures them."""

import re

import numpy as np

from .._base.checks import Array
from .layout import Column

SURE = {"id", "uid", "uuid", "guid", "seqn", "ид"}
LAST_WORDS = {"no", "nr", "num", "number", "code", "key", "ref", "№", "#", "номер", "код"}
WHOLE_NAMES = {"", "index", "idx", "row", "rowid", "rownames", "unnamed 0", "№ п п", "phone"}
THINGS = {"patient", "subject", "participant", "customer", "student", "user", "record", "case"}
THINGS |= {"sample", "obs", "observation", "respondent", "order", "invoice", "serial", "пациент"}
CODES = {"zip", "zipcode", "postcode", "postal", "индекс"}


def words(heading: str) -> list[str]:
    """Of "patient_id", "PatientID" and "Patient ID" alike."""
    return re.findall(r"[^\W_]+|[#№]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def is_named_id(column: Column) -> bool:
    parts = words(column.heading)
    joined = "".join(parts)
    names_a_thing = joined.removesuffix("id") in THINGS and joined.endswith("id")
    return bool(parts) and (parts[0] in SURE or parts[-1] in SURE or names_a_thing)


def names_a_thing(column: Column) -> bool:
    return " ".join(words(column.heading)) in THINGS


def mentions_a_thing(column: Column) -> bool:
    return any(word.removesuffix("id") in THINGS for word in words(column.heading))


def counts_rows(values: Array) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_label(column: Column, values: Array) -> bool:
    """Whether whole numbers only name things. Being distinct is not enough: so are prices."""
    known = values[~np.isnan(values)]
    if (known != np.round(known)).any():
        return False
    parts = words(column.heading)
    if is_named_id(column) or CODES & set(parts):
        return True
    if not parts:
        return counts_rows(values)
    if names_a_thing(column):  # numbered from the first, perhaps with several rows each
        return known.min() in (0, 1) or len(np.unique(known)) == len(known)
    suggests_it = parts[-1] in LAST_WORDS or parts[0] in ("номер", "код", "№")
    nearly_distinct = len(np.unique(known)) > 0.9 * len(known)
    return (suggests_it or " ".join(parts) in WHOLE_NAMES) and nearly_distinct
