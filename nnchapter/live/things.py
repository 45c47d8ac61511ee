"""Notes what is inside the objects that cells can change, and puts it back.

Contents go back into the same objects. Copies would not do: `E` would stop being a row of `X`,
and a widget's callback would go on changing the original.
"""

import collections
import contextlib
import datetime
import enum
import functools
import gc
import numbers
import pathlib
import pickle
import random
import re
import types
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import is_
from typing import Any

import ipywidgets
import numpy as np


@dataclass(frozen=True, eq=False)
class Contents:
    data: Any = None  # compared by value
    parts: tuple[Any, ...] = ()  # compared by identity

    def same(self, other: "Contents") -> bool:
        alike = len(self.parts) == len(other.parts) and all(map(is_, self.parts, other.parts))
        return alike and self.data == other.data


@dataclass(frozen=True)
class Kind:
    read: Callable[[Any], Contents]
    write: Callable[[Any, Contents], object]


class Thing:
    """An object that can change. `holds` is what it contains now, or None if that is not known."""

    def __init__(self, item: Any, kind: Kind) -> None:
        self.item, self.kind = item, kind
        self.holds: Contents | None = None

    def look(self, expected: Contents | None) -> Contents:
        """The present contents: `expected` itself, if they are the same."""
        try:
            found = self.kind.read(self.item)
        except Exception:  # as for a generator with no state, or a folder that has gone
            found = OPAQUE.read(self.item)
        self.holds = expected if expected and expected.same(found) else found
        return self.holds

    def put(self, contents: Contents) -> None:
        """If it cannot be done, `holds` says so."""
        if self.holds is not contents:
            self.holds = None
            with contextlib.suppress(Exception):
                self.kind.write(self.item, contents)
                self.holds = contents


def pairs(mapping: Any) -> Contents:
    return Contents(parts=(*mapping.keys(), *mapping.values()))


def as_dict(contents: Contents) -> dict[Any, Any]:
    half = len(contents.parts) // 2
    return dict(zip(contents.parts[:half], contents.parts[half:], strict=True))


def write_dict(mapping: Any, contents: Contents) -> None:
    mapping.clear()
    for key, value in as_dict(contents).items():  # a Counter's `update` would add
        mapping[key] = value


def write_collection(collection: Any, contents: Contents) -> None:
    collection.clear()
    (collection.update if isinstance(collection, set) else collection.extend)(contents.parts)


def read_array(array: Any) -> Contents:
    form = array.shape, array.dtype, array.flags.writeable
    if isinstance(array.base, np.ndarray):  # a view, whose entries are its base's
        return Contents((form, None))
    if array.dtype.hasobject:
        return Contents((form, None), tuple(np.asarray(array).flat))
    return Contents((form, np.asarray(array).tobytes()))


def write_array(array: Any, contents: Contents) -> None:
    (shape, dtype, writeable), data = contents.data
    if (array.shape, array.dtype) != (shape, dtype):
        raise ValueError("Its form was changed in place.")
    if data or contents.parts:
        array.flags.writeable = True
        values = np.frombuffer(data, dtype) if data else np.fromiter(contents.parts, object)
        np.asarray(array)[...] = values.reshape(shape)
    if array.flags.writeable != writeable:
        array.flags.writeable = writeable


def attributes(owner: Any) -> dict[str, Any]:
    """Of a class or a module, without those that Python itself adds as it goes."""
    return {
        name: value
        for name, value in vars(owner).items()
        if isinstance(value, types.FunctionType)
        or not (name.startswith("__") or isinstance(value, types.ModuleType))
    }


def write_attributes(owner: Any, contents: Contents) -> None:
    now, wanted = attributes(owner), as_dict(contents)
    for name in now.keys() - wanted.keys():
        delattr(owner, name)
    for name, value in wanted.items():
        if name not in now or now[name] is not value:
            setattr(owner, name, value)


def refuse(item: Any, contents: Contents) -> None:
    raise TypeError("What it held is not known.")


DICT = Kind(pairs, write_dict)
COLLECTION = Kind(lambda items: Contents(parts=tuple(items)), write_collection)
ARRAY = Kind(read_array, write_array)
ATTRIBUTES = Kind(lambda owner: pairs(attributes(owner)), write_attributes)
RANDOM = Kind(
    lambda source: Contents(pickle.dumps(source.__getstate__())),
    lambda source, contents: source.__setstate__(pickle.loads(contents.data)),
)
CLOSURE = Kind(
    lambda cell: Contents(parts=() if cell == types.CellType() else (cell.cell_contents,)),
    lambda cell, contents: setattr(cell, "cell_contents", *contents.parts),
)
# Such as an iterator, an open file or a figure. Any use of it counts as a change for good.
OPAQUE = Kind(lambda item: Contents(object()), refuse)

PLAIN = {int, float, bool, str, bytes, type(None), np.float64, np.int64}
INERT = (
    *(str, bytes, range, slice, numbers.Number, np.number, np.bool_, np.dtype, np.ufunc),
    *(type(np.random.default_rng), type(vars(collections.namedtuple("_", "a"))["a"])),
    *(
        type(np.mean),
        types.EllipsisType,
        types.CodeType,
        types.ModuleType,
        types.MemberDescriptorType,
        property,
    ),
    *(pathlib.PurePath, re.Pattern, enum.Enum, datetime.date, datetime.timedelta, np.datetime64),
    ipywidgets.Widget,  # its value is the reader's to set, and no run takes that back
)


def ours(definition: Any) -> bool:
    return str(definition.__module__).partition(".")[0] in ("__main__", "nnchapter")


def lively(item: Any, thing: Thing | None) -> bool:
    """Whether harmless code could change something by using it, as with `f = items.append`."""
    if isinstance(item, type) or (isinstance(item, types.FunctionType) and ours(item)):
        return False
    return callable(item) or bool(thing and thing.kind is OPAQUE)


def examine(item: Any) -> tuple[Kind | None, Iterable[Any]]:
    """How the object itself can change, if it can, and what else it leads to."""
    cls = type(item)
    if issubclass(cls, INERT) or cls.__module__ in ("_abc", "dataclasses", "typing"):
        return None, ()
    if issubclass(cls, type):
        return (ATTRIBUTES, item.__bases__) if item.__module__ == "__main__" else (None, ())
    if cls is types.FunctionType and item.__globals__.get("__name__") != "__main__":
        return None, ()
    own = (cls, getattr(item, "__dict__", None))
    for classes, kind, leads in KNOWN:
        if issubclass(cls, classes):
            return kind, (*own, *leads(item))
    if ours(cls) and not any(vars(base).get("__slots__") for base in cls.__mro__):
        return None, own
    # An iterator or a view follows what it was made from.
    return OPAQUE, gc.get_referents(item) if cls.__module__ in ("builtins", "itertools") else ()


KNOWN: list[tuple[Any, Kind | None, Callable[[Any], Iterable[Any]]]] = [
    (np.ndarray, ARRAY, lambda array: [array.base] * isinstance(array.base, np.ndarray)),
    (dict, DICT, lambda _: ()),
    (list | set | bytearray | collections.deque, COLLECTION, lambda _: ()),
    (tuple | frozenset, None, iter),
    (types.FunctionType, None, lambda f: [f.__defaults__, f.__kwdefaults__, f.__closure__]),
    (types.CellType, CLOSURE, lambda _: ()),
    (types.MethodType, None, lambda method: [method.__self__, method.__func__]),
    (types.BuiltinMethodType, None, lambda method: [method.__self__]),
    (staticmethod | classmethod, None, lambda method: [method.__func__]),
    (functools.partial, None, lambda call: [call.func, call.args, call.keywords]),
    (types.SimpleNamespace, None, lambda _: ()),
    (np.random.Generator, None, lambda generator: [generator.bit_generator]),
    (np.random.BitGenerator | np.random.RandomState | random.Random, RANDOM, lambda _: ()),
]


class Things:
    """Knows each object's `Thing`, for as long as some run refers to it."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.known = weakref.WeakValueDictionary[int, Thing]()

    def __contains__(self, thing: Thing) -> bool:
        return self.known.get(id(thing.item)) is thing

    def walk(
        self, roots: Iterable[Any], contents: Callable[[Thing], Contents], kin: Thing | None = None
    ) -> Iterator[tuple[Any, Thing | None]]:
        """All that the roots lead to, where `contents` says what each thing holds.

        Opaque objects that appear together may be parts of one another, as a figure and its axes
        are. So those that are new become one thing, or join the opaque thing `kin`.
        """
        kin = kin or Thing([], OPAQUE)
        waiting, seen = list(roots), {id(self.namespace): self.namespace}
        while waiting:
            item = waiting.pop()
            if type(item) in PLAIN or id(item) in seen:
                continue
            seen[id(item)] = item
            kind, leads = examine(item)
            waiting += leads
            if kind is OPAQUE and id(item) not in self.known:
                kin.item.append(item)
                self.known[id(item)] = kin
            thing = self.known.setdefault(id(item), Thing(item, kind)) if kind else None
            if thing:
                waiting += contents(thing).parts
            yield item, thing
