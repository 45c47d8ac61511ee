"""The problem of reading training curves. They come from gradient descent on a linear model."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from nnchapter.figures.charts import draw_curves
from nnchapter.figures.style import GREY, Figure, legend_above, panels, plain_numbers

from .problem import Choice, Problem, pick, require

# Even steps only: a diverging run zigzags, and odd ones would make its curve jagged.
STEPS = 2 * np.unique(np.geomspace(1, 5000, 80).round()).astype(int)
DESCRIBED = np.array([2, 100, 1000, 10_000])
VALIDATION_ROWS = 400


@dataclass(frozen=True)
class Run:
    rows: int
    waves: int  # the model's inputs are this many cosines, of which the truth needs five
    speed: float  # the rate, times the largest eigenvalue
    sigma: float
    seed: int

    def data(self) -> tuple[np.ndarray, np.ndarray]:
        """Inputs and targets, with the training rows first."""
        rng, k = np.random.default_rng(self.seed), np.arange(40)
        waves = np.cos(np.pi * np.outer(rng.random(self.rows + VALIDATION_ROWS), k))
        y = waves[:, 1:5] @ rng.uniform(0.6, 1.2, 4) + rng.normal(0, self.sigma, len(waves))
        return (waves / np.maximum(k, 1))[:, : self.waves], y  # quick waves are learned late

    def errors(self, steps: np.ndarray = STEPS) -> tuple[np.ndarray, np.ndarray]:
        """The training and validation error after each number of steps from zero."""
        (Z, y), N = self.data(), self.rows
        W, s, Ut = np.linalg.svd(Z[:N], full_matrices=False)
        learned = 1 - (1 - self.speed * (s / s[0]) ** 2) ** steps[:, None]
        squares = (learned * (y[:N] @ W / s) @ Ut @ Z.T - y) ** 2
        return squares[:, :N].mean(axis=1), squares[:, N:].mean(axis=1)


@dataclass
class Case:
    option: str
    settings: tuple[int, int, float]  # the first three of a Run
    sign: str
    reread: list[str]


CASES = [
    Case(
        "It overfits: stop earlier, or add weight decay",
        (25, 30, 1),
        "the validation error turns upwards, while the training error goes on falling",
        ["early-stopping#was-the-network-ever-right", "networks#overfitting"],
    ),
    Case(
        "It underfits: give it a more flexible model",
        (200, 3, 1),
        "both errors level off close together, but far above the noise",
        ["networks#bias-and-variance", "validation#how-good-is-this-network-really"],
    ),
    Case(
        "It diverges: lower the learning rate",
        (200, 8, 2.0006),
        "the training error itself turns upwards, which never happens at a safe rate",
        ["normalization#descent-crawls", "early-stopping#was-the-network-ever-right"],
    ),
    Case(
        "It crawls: take more steps, or longer ones",
        (200, 8, 0.002),
        "both errors are above the noise, and still falling together when the run ends",
        ["normalization#descent-crawls", "networks#a-faster-way-downhill"],
    ),
    Case(
        "It is healthy: no cure could gain much",
        (200, 8, 1),
        "both errors level off at the noise variance, which no model can beat on new rows",
        ["networks#overfitting", "validation#how-good-is-this-network-really"],
    ),
]


def shows_clearly(run: Run, case: int) -> bool:
    training, validation = np.array(run.errors()) / run.sigma**2
    old, new, earlier = training[-1], validation[-1], np.interp(1000, STEPS, validation)
    together = 0.8 < new / old < 1.25
    return [
        0.15 < old < 0.6 and new > 2 * validation.min() and validation.min() < 2.5,
        together and old > 3,
        old > 10 * training.min() and training.min() < 2,
        together and old > 2 and earlier > 1.5 * new,
        0.88 < old < new < 1.12,
    ][case]


def draw(runs: list[Run]) -> Figure:
    figure, grid = panels(2, height=3.2, sharey=True)
    for name, axes, run in zip("ab", grid, runs, strict=True):
        training, validation = run.errors()
        draw_curves(axes, STEPS, {"training": training, "validation": validation})
        axes.axhline(run.sigma**2, color=GREY, linewidth=1.5, linestyle=":", label="noise, σ²")
        axes.set(title=f"Run ({name})", xscale="log", yscale="log", xlabel="steps", ylim=(0.01, 10))
        plain_numbers(axes)
    grid[0].set(ylabel="mean squared error")
    legend_above(figure)
    return figure


def describe(name: str, run: Run) -> str:
    training, validation = (
        ", ".join(f"{error:.2f}" for error in errors) for errors in run.errors(DESCRIBED)
    )
    return (
        f"Run ({name}) has the noise variance {run.sigma**2:.2f}. After 2, 100, 1,000 and 10,000 "
        f"steps its training error is {training}, and its validation error is {validation}."
    )


def two_runs(rng: Generator) -> Problem:
    cases, runs = [pick(rng, range(5)), pick(rng, range(5))], []
    for case in cases:
        run = Run(*CASES[case].settings, pick(rng, [0.3, 0.4, 0.5]), pick(rng, range(10_000)))
        require(shows_clearly(run, case))
        runs.append(run)
    options = [case.option for case in CASES]
    mistakes = {f"Not here. In such a run, {case.sign}.": i for i, case in enumerate(CASES)}
    return Problem(
        "Choose a cure",
        r"""Two models were trained by plain gradient descent, each on data of its own. The dotted
        lines show the variance $\sigma^2$ of the noise in their targets.""",
        [
            Choice(f"What do you make of run ({name})?", options, i, CASES[i].reread, mistakes)
            for name, i in zip("ab", cases, strict=True)
        ],
        "\n\n".join(
            f"**({name})** Here {CASES[i].sign}. {CASES[i].option}."
            for name, i in zip("ab", cases, strict=True)
        ),
        partial(draw, runs),
        f"Two panels of errors against steps. {describe('a', runs[0])} {describe('b', runs[1])}",
    )
