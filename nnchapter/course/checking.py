"""Runs a reader's function on several inputs, and names the mistake if there is one.

A mistake is recognised by what it does, not by how it is written: each is a wrong version of the
function, and the reader has made it if the two agree on every input.
"""

import copy
import dis
import inspect
import itertools
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from html import escape
from types import CodeType, FrameType
from typing import Any

import numpy as np

Case = dict[str, Any]  # the arguments of one call, in order
Function = Callable[..., Any]
Slips = tuple[str, ...]  # the names of the mistakes that a function is to make

LIBRARIES = {"nnchapter", "pandas", "scipy", "sklearn", "statsmodels", "torch"}


def with_slip(function: Function, slip: str) -> Function:
    """The wrong answer that a function with the argument `slips` gives for one of them."""
    return partial(function, slips=(slip,))


def pick(slips: Slips, wrong: Mapping[str, Any], right: Any) -> Any:
    """The value of one step, whose `wrong` forms exclude each other."""
    return next((wrong[slip] for slip in slips if slip in wrong), right)


@dataclass(frozen=True)
class Verdict:
    """What `check` found."""

    label: str
    state: str  # "untried", "wrong" or "right"
    message: str
    example: str = ""

    def __bool__(self) -> bool:
        return self.state == "right"

    def __repr__(self) -> str:
        return f"{self.heading} {self.message}\n{self.example}".rstrip()

    @property
    def heading(self) -> str:
        return {"untried": "Your turn.", "wrong": "Not yet.", "right": "Correct."}[self.state]

    def _repr_html_(self) -> str:
        example = f'<pre tabindex="0">{escape(self.example)}</pre>' if self.example else ""
        return (
            f'<div class="verdict {self.state} tex2jax_ignore" data-exercise="{self.label}">'
            f"<p><b>{self.heading}</b> {escape(self.message)}</p>{example}</div>"
        )


@dataclass(frozen=True)
class Checker:
    """One exercise.

    Args:
        cases: Makes the inputs, the smallest first: it is the one shown to the reader.
        right: A right answer. It returns a number, an array, or a tuple of those.
        mistakes: For each message, the wrong answer that earns it. Two that come from one
            function, by `with_slip` or as partials with different keywords, are also tried
            together. So a message must stay true beside another.
        name: What the exercise's cell calls the reader's function.
        canonical: Removes from a result whatever is free to differ, such as a sign.
        tolerance: The error allowed, relative to the largest entry of a result.
        forbidden: How the names start of the libraries' classes and functions that would do the
            exercise for the reader. A name that ends in _ is a fitted model's attribute.
        printed: The chapter's own functions that would do it.
        once: The libraries' methods that an answer may call only once.
        builds_on: The checker of each earlier answer that this one may call, by function name.
    """

    cases: Callable[[], Iterable[Case]]
    right: Function
    mistakes: Mapping[str, Function]
    _: KW_ONLY
    name: str = ""
    canonical: Function = lambda result: result
    tolerance: float = 1e-6
    forbidden: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    once: tuple[str, ...] = ()
    builds_on: Mapping[str, "Checker"] = field(default_factory=dict)

    def judge(self, answer: Any) -> tuple[str, ...]:
        """The state, message and example of a `Verdict`."""
        cases = list(self.cases())
        if objection := unusable(answer, cases[0]):
            return objection
        wanted = [outcome(self.right, case) for case in cases]
        verdict = self.compare(answer, cases, wanted)
        # This comes second, so that an import inside the answer has already run all its code.
        if remark := self.borrowed(answer, cases[0]):
            return "wrong", remark
        if verdict[0] == "right" or not self.builds_on:
            return verdict
        return self.share_blame(answer, cases, wanted, verdict)

    def share_blame(
        self, answer: Function, cases: list[Case], wanted: list[Any], verdict: tuple[str, ...]
    ) -> tuple[str, ...]:
        """The verdict on a wrong result, allowing for faults in the earlier answers it calls."""
        home = getattr(answer, "__globals__", {})
        reached = itertools.chain.from_iterable(calls(answer, case) for case in cases)
        used = {call.name for call in reached if call.namespace is home}
        states = {
            name: earlier.judge(home.get(name))[0]
            for name, earlier in self.builds_on.items()
            if name in used
        }
        faulty = {name: home.get(name) for name, state in states.items() if state != "right"}
        if not faulty:
            return verdict
        # Whose fault is it? Try the answer again, on top of right versions of the earlier ones.
        try:
            home.update({name: self.builds_on[name].right for name in faulty})
            mended = self.compare(answer, cases, wanted)
        finally:
            home.update(faulty)
        unfinished = f"calls {next(iter(faulty))}, which does not pass its own check yet."
        if mended[0] == "right" or "untried" in states.values():
            advice = "Finish that exercise first, and then run this cell again."
            return "wrong", f"Your function {unfinished} {advice}"
        return "wrong", f"{verdict[1]} Your function also {unfinished}", *verdict[2:]

    def compare(self, answer: Function, cases: list[Case], wanted: list[Any]) -> tuple[str, ...]:
        """The verdict on what the answer does, whatever it calls."""
        given = [outcome(answer, case) for case in cases]
        failed = [i for i in range(len(cases)) if not self.agree(given[i], wanted[i])]
        if not failed:
            if name := next(filter(None, (altered(answer, case) for case in cases)), None):
                return "wrong", (
                    f"The results are right, but your function changes the caller's {name}. An "
                    "operator such as -= works in place: make a new array, or start from a copy."
                )
            return "right", f"Your function gives the right result on all {len(cases)} inputs."

        i = failed[0]
        example = "\n".join(f"{name} = {brief(value)}" for name, value in cases[i].items())
        if not isinstance(given[i], Exception):
            example += f"\n\nexpected {brief(wanted[i])}\nyou gave {brief(given[i])}"
        if message := self.diagnose(cases, given):
            return "wrong", message, example
        if self.misordered(given, wanted):
            return "wrong", "The results are right, but not in the order asked for.", example
        passed = f"It is right on {len(cases) - len(failed)} of the {len(cases)} inputs. "
        symptom = describe(answer, given[i], wanted[i])
        return "wrong", passed * (len(failed) < len(cases)) + symptom, example

    def borrowed(self, answer: Function, case: Case) -> str | None:
        """An objection to something ready-made that the answer uses."""
        for call, times in calls(answer, case).items():
            if call.package in LIBRARIES:
                if call.name in self.once and times > 1:
                    return f"Your function calls {call.name} {times} times. It needs only one fit."
                starts = [name for name in self.forbidden if call.name.startswith(name)]
                tools = [name if "." in name else call.name.partition(".")[0] for name in starts]
            else:
                read = [name for name in call.code.co_names if name.endswith("_")]
                tools = [name for name in read if name in self.forbidden]
                tools += [name for name in self.printed if name == call.name]
            if tools:
                return (
                    f"Your function uses the ready-made {tools[0]}. That is a good way to test "
                    "your answer, but this exercise asks you to write the steps yourself."
                )
        return None

    def diagnose(self, cases: list[Case], given: list[Any]) -> str | None:
        """The message of the mistake, or the two mistakes, that would give these results."""
        if all(isinstance(result, Exception) for result in given):
            return None  # any number of faults raise the same exception

        def explains(mistake: Function | None) -> bool:
            return mistake is not None and all(
                map(self.agree, given, (outcome(mistake, case) for case in cases))
            )

        for message, mistake in self.mistakes.items():
            if explains(mistake):
                return message
        pairs = [
            (first, second)
            for (first, a), (second, b) in itertools.combinations(self.mistakes.items(), 2)
            if explains(together(a, b))
        ]
        if len(pairs) == 1:
            return "There are two mistakes. (1) {} (2) {}".format(*pairs[0])
        # Where several pairs would do the same, only what they share is certain.
        certain = [text for text in self.mistakes if pairs and all(text in p for p in pairs)]
        return f"There is more than one mistake. Start with this. {certain[0]}" if certain else None

    def misordered(self, given: list[Any], wanted: list[Any]) -> bool:
        if not isinstance(wanted[0], tuple):
            return False
        return any(
            all(map(self.agree, given, (tuple(parts[k] for k in order) for parts in wanted)))
            for order in itertools.permutations(range(len(wanted[0])))
        )

    def agree(self, given: Any, wanted: Any) -> bool:
        if isinstance(given, Exception) or isinstance(wanted, Exception):
            return type(given) is type(wanted)
        try:
            with np.errstate(all="ignore"):
                pairs = [self.canonical(numbers(result, wanted)) for result in (given, wanted)]
                parts = zip(*pairs, strict=True) if isinstance(pairs[1], tuple) else [pairs]
                return all(close(a, b, self.tolerance) for a, b in parts)
        except (TypeError, ValueError, IndexError):  # it is not even of the right form
            return False


def outcome(function: Function, case: Case) -> Any:
    """The result of one call, or the exception that it raised."""
    try:
        with np.errstate(all="ignore"):
            result = function(*copy.deepcopy(case).values())
            return list(result) if isinstance(result, Iterator) else result
    except Exception as error:
        return error


def together(a: Function, b: Function) -> Function | None:
    """The wrong answer that makes both mistakes, if they can be combined."""
    if not (isinstance(a, partial) and isinstance(b, partial) and a.func is b.func):
        return None
    if "slips" in a.keywords:
        return partial(a, slips=a.keywords["slips"] + b.keywords["slips"])
    return partial(a, **b.keywords) if a.keywords.keys().isdisjoint(b.keywords) else None


@dataclass(frozen=True)
class Call:
    """A Python function that an answer reached, by its own name and not by any alias."""

    code: CodeType
    namespace: dict[str, Any] = field(compare=False)

    @property
    def name(self) -> str:
        return self.code.co_qualname

    @property
    def package(self) -> str:
        return str(self.namespace.get("__name__")).partition(".")[0]


def calls(function: Function, case: Case) -> Counter[Call]:
    """How often one call reaches each Python function, in the order of first arrival."""
    reached: Counter[Call] = Counter()

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            reached[Call(frame.f_code, frame.f_globals)] += 1

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        outcome(function, case)
    finally:
        sys.setprofile(profiler)
    return reached


def numbers(result: Any, like: Any) -> Any:
    """As floats, so that a list is as good as an array, and a column as good as a vector."""
    if isinstance(like, tuple):
        return tuple(numbers(part, model) for part, model in zip(result, like, strict=True))
    array, shape = np.real_if_close(result), np.shape(like)
    if array.dtype.kind not in "biuf":
        array = np.reshape([float(entry) for entry in array.ravel().tolist()], array.shape)
    array = array.astype(float)
    same = array.squeeze().shape == np.squeeze(like).shape or array.size == 0 == np.size(like)
    return array.reshape(shape) if same else array


def largest(values: Any) -> float:
    return np.abs(np.asarray(values)[np.isfinite(values)]).max(initial=0)


def close(a: Any, b: Any, tolerance: float) -> bool:
    allowed = tolerance * largest(b) + 1e-12
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=0, atol=allowed, equal_nan=True)


def altered(function: Function, case: Case) -> str | None:
    """The name of an argument that the function changes."""
    arguments = copy.deepcopy(case)
    with np.errstate(all="ignore"):
        function(*arguments.values())
    return next((name for name in case if differs(arguments[name], case[name])), None)


def differs(now: Any, before: Any) -> bool:
    if isinstance(before, list | tuple):
        return len(now) != len(before) or any(map(differs, now, before))
    return isinstance(before, np.ndarray) and now.tobytes() != before.tobytes()


def unusable(answer: Any, case: Case) -> tuple[str, str] | None:
    """Why the answer cannot even be tried."""
    if not callable(answer):
        return "wrong", "Give check the function itself: its name, with no brackets after it."
    if not inspect.isfunction(answer):
        return None
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
    empty = all(step.opname in idle for step in dis.get_instructions(answer))
    if empty and outcome(answer, case) in (None, ...):
        return "untried", "Put your code in place of the three dots, and run the cell."
    try:
        inspect.signature(answer).bind(*case.values())
    except TypeError:
        return "wrong", f"Your function must take these arguments, in order: {', '.join(case)}."
    return None


def describe(answer: Function, given: Any, wanted: Any) -> str:
    """What can be said of a wrong result that is none of the known mistakes."""
    if given is ... or (isinstance(given, Exception) and "ellipsis" in str(given)):
        return "There are still three dots to replace."
    if isinstance(given, Exception):
        home = getattr(answer, "__globals__", None)
        frames = [
            step for step in traceback.walk_tb(given.__traceback__) if step[0].f_globals is home
        ]
        own = traceback.StackSummary.extract(iter(frames))
        place = f" at line {own[-1].lineno} ({own[-1].line})" if own and own[-1].line else ""
        return (
            f"On the input below, your function stopped{place} with {type(given).__name__}: "
            f"{str(given).rstrip('. ')}. Call it yourself on that input, and print its steps."
        )
    if given is None:
        return "Your function returns nothing. End it with return; printing is not enough."
    try:
        got = numbers(given, wanted)
    except (TypeError, ValueError):
        form = f"{len(wanted)} results" if isinstance(wanted, tuple) else "a number or an array"
        return f"Your function should return {form}, as in the example below."

    subject = "The result"
    if isinstance(wanted, tuple):
        k = next((k for k, part in enumerate(wanted) if not close(got[k], part, 1e-6)), 0)
        subject, got, wanted = f"Result {k + 1} of the {len(wanted)}", got[k], wanted[k]
    if got.shape != np.shape(wanted):
        return f"{subject} has the shape {got.shape}, not {np.shape(wanted)}. Check each axis."
    if not np.isfinite(got).all():
        return f"{subject} holds NaN or infinity. Look for an overflow or a division by zero."
    factor = np.vdot(got, wanted) / (np.vdot(wanted, wanted) or 1)
    if got.size > 2 and factor and close(got, factor * np.asarray(wanted), 1e-9):
        return f"{subject} is exactly {factor:.4g} times what it should be. Check your constants."
    return f"{subject} is wrong for the input below. Print your steps on it, and check each one."


def brief(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        if array.dtype.kind == "f":  # rounding noise would switch all of it to exponents
            array = np.where(abs(array) < 1e-12 * largest(array), 0, array)
        text = np.array2string(array, precision=4, threshold=100, separator=", ")
        return " ".join(text.split())
    if isinstance(value, list) and len(value) <= 12:
        return f"[{', '.join(map(brief, value))}]"
    return getattr(value, "__name__", None) or f"{value!r:.200}"
