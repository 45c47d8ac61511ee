"""Gives each cell, and each of its widgets, exactly what the cells above it left."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import WORK
from .names import names_in
from .planning import ABSENT, BROKEN, Awaited, Cell, Place, Run, World, first_step, survey
from .settings import Settings
from .things import OPAQUE, Contents, Thing, Things, lively

FILES = "<files>"  # in a world, a mark that is new whenever a cell has written to the folder


def files() -> dict[Path, int]:
    """When each file of the working folder was last written."""
    own = (file for file in Path().glob("*") if not file.name.lstrip(".").startswith(WORK))
    return {file: file.stat().st_mtime_ns for file in own if file.is_file()}


@dataclass
class Turn:
    """Python as it was set up for some code, to tell afterwards what that code changed."""

    before: World  # the world, with the default settings that it does not override
    names: dict[str, Any]
    touched: list[Thing]


class Session:
    def __init__(self, namespace: dict[str, Any], hidden: dict[str, Any]) -> None:
        """`hidden` is the part of the namespace that belongs to IPython."""
        self.namespace, self.hidden = namespace, hidden
        self.things, self.settings = Things(namespace), Settings()
        self.runs: dict[str, Run] = {}
        self.due: Place | None = None
        self.running: tuple[Place, Turn, dict[Path, int]] | None = None
        self.resumed: tuple[Run, Turn] | None = None

    def plan(self, cells: list[Cell], target: str | None) -> dict[str, str]:
        """The state of each cell. `due` becomes the one to run next for the sake of `target`."""
        while True:
            places = list(survey(cells, self.runs))
            self.due = first_step(places, target) if target else None
            if not self.due:
                break
            world = self.due.world
            touched = self.restore(world, self.due.reads)
            spent = [t for t in touched if t in world and t.holds is not world[t]]
            above = places[: places.index(self.due)]
            done = (self.runs[place.cell.key] for place in above if place.state == "done")
            makers = [run for run in done if any(thing in run.changed for thing in spent)]
            if not makers:
                break
            for run in makers:  # the only way to get it back is to make it again
                run.spent = True
        return {place.cell.key: place.verdict(self.runs.get(place.cell.key)) for place in places}

    def begin(self) -> None:
        """Call just before the code of the cell that is due."""
        place, self.due, self.running = self.due, None, None
        if place:
            # What the cell does not read is left out, so that writing it always shows.
            unread = names_in(place.cell.code).writes - place.reads
            self.running = place, self.set_up(place.world, place.reads, unread), files()

    def end(self, worked: bool) -> None:
        if not self.running:
            return
        (place, turn, old_files), self.running = self.running, None
        changed, touched, active = self.changes(turn)
        meddled = any(isinstance(key, Thing) and key in turn.before for key in changed)
        if files() != old_files:
            changed[FILES] = object()
        saw = {key: place.world.get(key, ABSENT) for key in (*place.reads, *touched, FILES)}
        self.runs[place.cell.key] = Run(
            place.cells,
            place.reads,
            place.world | changed,
            saw,
            changed,
            worked,
            meddled,
            active,
        )

    def resume(self, key: str) -> None:
        """Call before the code of a cell's widget. What that changes, it alone will see."""
        if run := self.runs.get(key):
            names = run.reads | {name for name in run.changed if isinstance(name, str)}
            self.pause()
            self.resumed = run, self.set_up(run.world, names, set())

    def pause(self) -> None:
        if self.resumed:
            (run, turn), self.resumed = self.resumed, None
            run.world = run.world | self.changes(turn)[0]

    def restore(self, world: World, names: set[str]) -> list[Thing]:
        """Put the world's contents back, and return the things that the names lead to."""
        self.pause()
        for key, contents in world.items():
            if isinstance(key, Thing):
                key.put(contents)
        roots = (world[name] for name in names if usable(world.get(name, ABSENT)))
        found = self.things.walk(roots, lambda thing: world.get(thing) or thing.look(None))
        return [thing for _, thing in found if thing]

    def set_up(self, world: World, reads: set[str], left_out: set[str]) -> Turn:
        self.pause()
        defaults = self.settings.defaults()
        for setting, default in defaults.items():
            setting.look(world.get(setting, default))
            setting.put(world.get(setting, default))
        touched = [*self.restore(world, reads), *defaults]
        for thing in touched:
            thing.holds = None  # until it has been looked at again
        names = {
            name: value
            for name, value in world.items()
            if isinstance(name, str) and name not in (*left_out, FILES) and usable(value)
        }
        self.namespace.clear()
        self.namespace.update(self.hidden | names)
        return Turn(defaults | world, names, touched)

    def changes(self, turn: Turn) -> tuple[World, list[Thing], bool]:
        """What the code changed, all that it could have, and whether it left anything lively."""
        names = {
            name: value
            for name, value in self.namespace.items()
            if self.hidden.get(name, ABSENT) is not value and name != "__warningregistry__"
        }
        changed: World = dict.fromkeys(turn.names.keys() - names.keys(), ABSENT)
        changed |= {
            k: value for k, value in names.items() if turn.names.get(k, ABSENT) is not value
        }
        roots = [value for value in changed.values() if value is not ABSENT]

        looked: dict[Thing, Contents] = {}

        def look(thing: Thing) -> Contents:
            if thing not in looked:
                looked[thing] = thing.look(turn.before.get(thing))
            return looked[thing]

        for thing in turn.touched:
            if look(thing) is not turn.before.get(thing) and thing in self.things:
                roots += looked[thing].parts
        kin = next((thing for thing in turn.touched if thing.kind is OPAQUE), None)
        active = [item for item, thing in self.things.walk(roots, look, kin) if lively(item, thing)]
        changed |= {t: now for t, now in looked.items() if now is not turn.before.get(t)}
        return changed, list(looked), bool(active)


def usable(value: Any) -> bool:
    return value is not ABSENT and value is not BROKEN and not isinstance(value, Awaited)
