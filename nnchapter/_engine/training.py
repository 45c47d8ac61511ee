"""Trains networks side by side, as one stack. A network alone is a stack of one."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from .._base.checks import Array
from ..network import Architecture, Stack
from ..stopping import EarlyStopping
from .optimizers import LBFGS, Descent, Mask

FLOAT = np.float32  # twice as fast as double precision, and far finer than any data's noise
CELLS = 400_000  # numbers in one stack's layers: more would fall out of the processor's cache
Report = Callable[[float], None]


@dataclass(frozen=True)
class Recipe:
    """What the networks of one stack must have in common."""

    architecture: Architecture
    max_steps: int
    learning_rate: float | None
    stopping: EarlyStopping | None
    validates: bool


@dataclass(eq=False)
class Task:
    """One network to train. Training fills in its weights, its curves and its best step."""

    recipe: Recipe
    w: Array
    decay: float
    training: tuple[Array, Array]  # x and y, with a column for each row of data
    validation: tuple[Array, Array] | None
    curves: Array = field(default_factory=lambda: np.empty((2, 0)))
    best_step: int = 0

    @property
    def cells(self) -> int:
        x, _ = self.training
        return x.size + x.shape[1] * self.recipe.architecture.M


def train(tasks: Sequence[Task], report: Report) -> None:
    """Sort the tasks into stacks and train each. `report` hears the share of the work done."""
    alike = defaultdict(list)
    for task in tasks:
        alike[task.recipe, padded(task.training[0].shape[1])].append(task)
    done = 0
    for (recipe, _), group in alike.items():
        count = min(len(group), math.ceil(sum(task.cells for task in group) / CELLS))
        for stack in (group[i::count] for i in range(count)):
            with np.errstate(all="ignore"):  # a trial step may overflow; it is then refused
                for step in Run(stack).steps():
                    report((done + len(stack) * step / (recipe.max_steps + 1)) / len(tasks))
            done += len(stack)


def padded(rows: int) -> int:
    """The length that a table is padded to.

    It depends on that table alone. Otherwise one fold's rows could change how another fold's sums
    are rounded, and long training would amplify the difference.
    """
    unit = max(16, 2 ** (rows.bit_length() - 5))
    return unit * math.ceil(rows / unit)


def pad(tables: Sequence[tuple[Array, Array]]) -> list[Stack]:
    """Stack the networks' x and y, padded to one length, and a mask of the rows in use."""
    rows = padded(max(x.shape[1] for x, _ in tables))
    heights = *(len(part) for part in tables[0]), 1
    xs, ys, used = (np.zeros((len(tables), height, rows), FLOAT) for height in heights)
    for i, (x, y) in enumerate(tables):
        N = x.shape[1]
        xs[i, :, :N], ys[i, :, :N], used[i, :, :N] = x, y, 1
    return [xs, ys, used]


class Run:
    """The state of one stack while it trains. Networks leave it as they finish."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks, self.recipe = tasks, tasks[0].recipe
        self.net = self.recipe.architecture
        self.training = pad([task.training for task in tasks])
        held_out = [task.validation for task in tasks if task.validation is not None]
        self.validation = pad(held_out) if held_out else []
        self.gamma = np.outer([task.decay for task in tasks], self.net.penalised()).astype(FLOAT)
        self.sizes = np.array([task.training[1].size for task in tasks])

    def objective(self, w: Stack) -> tuple[Stack, Stack]:
        """Ẽ = E + ½ γ Σ w² and its gradient. γ is 0 for the biases."""
        E, gradient = self.net.backpropagate(w, *self.training)
        pull = self.gamma * w
        return E + 0.5 * np.vecdot(pull, w), gradient + pull

    def errors(self, optimizer: Descent) -> tuple[Stack, Stack]:
        """The mean squared errors on the training and the validation rows."""
        w = optimizer.w
        training = np.maximum(2 * optimizer.value - np.vecdot(self.gamma * w, w), 0) / self.sizes
        if not self.validation:
            return training, training
        x, y, used = self.validation
        e = (self.net.forward(w, x)[1] - y) * used
        return training, np.vecdot(e, e).mean(axis=1) / used.sum(axis=(1, 2))

    def steps(self) -> Iterator[int]:
        """Train to the end, yielding the number of each step."""
        rate, stopping = self.recipe.learning_rate, self.recipe.stopping
        w: Stack = np.array([task.w for task in self.tasks], FLOAT)
        optimizer = LBFGS(self.objective, w) if rate is None else Descent(self.objective, w, rate)
        self.start, self.kept = optimizer.value, w
        self.lowest = np.full(len(w), np.inf)
        # The curves are too long to copy at each departure, so every network keeps its column.
        self.curves = np.zeros((2, self.recipe.max_steps + 1, len(w)))  # training, validation
        self.columns = np.arange(len(w))

        for step in range(self.recipe.max_steps + 1):
            finished = optimizer.step() if step else np.zeros(len(w), bool)
            finished |= ~np.isfinite(optimizer.value) if step < self.recipe.max_steps else True
            training, validation = self.errors(optimizer)
            self.curves[0, step][self.columns] = training
            self.curves[1, step][self.columns] = validation
            if stopping:
                improved = validation < self.lowest
                self.lowest[improved] = validation[improved]
                self.kept = np.where(improved[:, None], optimizer.w, self.kept)
                finished |= stopping.fires(*self.curves[:, : step + 1])[self.columns]
            else:
                self.kept = optimizer.w
            yield step
            if np.count_nonzero(finished):
                self.retire(finished, optimizer, step)
            if not self.tasks:
                return

    def retire(self, finished: Mask, optimizer: Descent, step: int) -> None:
        """Hand the finished networks their results, and go on with a smaller stack."""
        curves = self.curves[:, : step + 1, self.columns[finished]]
        self.check(self.start[finished], optimizer.value[finished], curves[:, step])
        for j, i in enumerate(np.flatnonzero(finished).tolist()):
            task = self.tasks[i]
            task.w, task.curves = self.kept[i].astype(float), curves[:, :, j].copy()
            task.best_step = int(task.curves[1].argmin()) if self.recipe.stopping else step

        going = ~finished
        optimizer.keep(going)
        self.tasks = list(compress(self.tasks, going.tolist()))
        self.training = [array[going] for array in self.training]
        self.validation = [array[going] for array in self.validation]
        self.gamma, self.sizes, self.start = self.gamma[going], self.sizes[going], self.start[going]
        self.kept, self.lowest = self.kept[going], self.lowest[going]
        self.columns = self.columns[going]

    def check(self, start: Stack, end: Stack, errors: Array) -> None:
        if not np.isfinite(start).all():
            raise ValueError(
                "The error overflowed before the first step: the data or weight_decay are too "
                "large. Keep standardize=True, and weight_decay below 1e30."
            )
        if not (end <= start * 1.001).all():
            raise ValueError(
                f"Training diverged: the error rose at learning_rate={self.recipe.learning_rate}. "
                "Lower it, or leave it as None to use L-BFGS."
            )
        if not np.isfinite(errors).all():
            raise ValueError("The validation error overflowed. Look for a wild value in X or y.")
