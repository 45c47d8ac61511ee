"""Decides which results are current, and which cell must run next.

A result is current if a run of the whole page, from the top, would give it. In such a run a cell
that fails leaves nothing behind, and a cell that needs one of its names does not run.

A `World` is all that the cells so far have left: the object under each name, and the contents of
each object. A `Run` records the entries that its cell saw and those that it changed. So the page
can be followed from the top without running anything: a run still stands if what it saw is there.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Number
from types import ModuleType
from typing import Any

from .names import INDIRECT, names_in

World = dict[Any, Any]  # by name, or by things.Thing
ABSENT = object()
BROKEN = object()  # under a name whose cell has failed
READERS_CODE = "<the reader's>"  # among what a name's functions read, if the reader wrote any


@dataclass(frozen=True)
class Awaited:
    """Under a name whose cell has yet to run."""

    cell: str


@dataclass(frozen=True)
class Cell:
    key: str
    code: str
    original: str  # the book's code
    asked: int = 0  # how often the reader has asked for it: each time calls for a new run
    stopped: bool = False  # the reader cut this very run short
    scratch: bool = False  # it leaves nothing to later cells


@dataclass(eq=False)
class Run:
    cells: list[Cell]  # those that it could see, and then its own
    reads: set[str]
    world: World  # as the cell left it, for its widgets
    saw: World
    changed: World
    worked: bool
    meddled: bool  # it changed something in place that was there before it
    lively: bool  # it left something that acts when it is used; see things.lively
    spent: bool = False  # something that it made has since been used, and cannot be put back

    def stands(self, place: "Place", world: World) -> bool:
        # What leaves nothing need not run again because its inputs were used up and made anew.
        if (place.cell.scratch or not self.worked) and self.cells == place.cells:
            return True
        if self.cells[-1] != place.cell:
            return False
        unchanged = (world.get(key, ABSENT) is value for key, value in self.saw.items())
        return self.reads == place.reads and not (self.spent or place.needs) and all(unchanged)


@dataclass(eq=False)
class Place:
    """A cell, at its place in the page. `state` is "done", "error", "blocked" or "due"."""

    cells: list[Cell]  # those that it can see, and then itself
    state: str
    needs: set[str]  # the cells to run before it
    reads: set[str] = field(default_factory=set)
    world: World = field(default_factory=dict)  # if it is due

    @property
    def cell(self) -> Cell:
        return self.cells[-1]

    def verdict(self, run: Run | None) -> str:
        """For the reader. A result is still true if its cell is due only to make something anew."""
        if self.state == "due" and run and run.cells == self.cells:
            return "done" if run.worked else "error"
        return self.state


def survey(cells: list[Cell], runs: Mapping[str, Run]) -> Iterator[Place]:
    world: World = {}
    carried: dict[str, set[str]] = {}  # what the functions behind each name may read
    ambient: set[str] = set()  # and those that a cell may have put inside any object
    views = [[*(c for c in cells[:i] if not c.scratch), cell] for i, cell in enumerate(cells)]
    for position, cell in enumerate(cells):
        names, book, run = names_in(cell.code), names_in(cell.original), runs.get(cell.key)
        reads = all_reads(names.reads | ambient, carried, world) if names.valid else set()
        edited, found = cell.code != cell.original, [world.get(name) for name in reads]
        needs = {value.cell for value in found if isinstance(value, Awaited)}
        # The book's own cells change only the names that they show; a test sees to that. Any
        # other code could change anything, and must run before a later result can be trusted.
        altered = (world.get(name) for name in names.alters & names.reads & world.keys())
        unpredictable = (
            edited
            or READERS_CODE in reads
            or any(not isinstance(value, ModuleType) for value in altered)
            or bool(run and run.meddled)
        )

        place = Place(views[position], "due", needs, reads)
        if any(value is BROKEN for value in found):
            place.state = "blocked"
        elif cell.stopped and unpredictable:  # it may be an endless loop
            place.state = "error"
        elif run and run.stands(place, world):
            place.state = "done" if run.worked else "error"
        else:
            place.world = dict(world)
        yield place

        state = place.state
        if cell.scratch:
            continue
        written = names.writes if names.valid else names.writes | book.writes
        if state == "done" and run:
            world |= run.changed
            written = {key for key in run.changed if isinstance(key, str)}
        elif state != "due":
            if cell.stopped:  # left to finish, it might have changed any of these in place
                written = written | {n for n in names.reads if changeable(world.get(n))}
            world |= dict.fromkeys(written - (names.imports & world.keys()), BROKEN)
        elif unpredictable:
            yield from (Place(view, "due", {cell.key}) for view in views[position + 1 :])
            return
        else:
            world |= dict.fromkeys(written, Awaited(cell.key))

        behind = names.later.union(*(carried.get(name, ()) for name in reads))
        if names.definitions - book.definitions or (edited and run and run.lively):
            behind.add(READERS_CODE)
        carried |= {name: set() if name in names.imports else behind for name in written}
        if state == "done" and run and run.meddled:
            ambient |= behind


def changeable(value: Any) -> bool:
    fixed = Number | str | ModuleType | Awaited | None
    return not (isinstance(value, fixed) or callable(value) or value is ABSENT)


def all_reads(reads: set[str], carried: dict[str, set[str]], world: World) -> set[str]:
    """A function reads its globals when it is called, not when it was defined."""
    while more := set().union(*(carried.get(name, ()) for name in reads)) - reads:
        reads = reads | more
    if reads & INDIRECT:
        usable = {name for name in carried if world.get(name) is not BROKEN}
        return reads | usable | {READERS_CODE}
    return reads


def first_step(places: list[Place], target: str) -> Place | None:
    """The cell to run now for the sake of `target`, unless that is settled."""
    place = next(place for place in places if place.cell.key == target)
    while place.state == "due" and place.needs:
        needs = place.needs
        place = next(earlier for earlier in places if earlier.cell.key in needs)
    return place if place.state == "due" else None
