"""Seeded generators, for experiments in which the truth is known."""

import numpy as np
from numpy.typing import ArrayLike

from .._base.checks import Array, Indices, as_floats, as_patterns, check_count, check_number


def grid() -> Array:
    """200 evenly spaced inputs from 0 to 1, as a table of one column."""
    return np.linspace(0, 1, 200)[:, None]


def sine(X: ArrayLike) -> Array:
    """The truth of the running example, h(x) = 0.5 + 0.4 sin 2πx, for a table of one column."""
    return 0.5 + 0.4 * np.sin(2 * np.pi * as_floats(X)[:, 0])


def noisy_sine(n: int = 30, noise: float = 0.1, *, seed: int = 0) -> tuple[Array, Array]:
    """X and y: n inputs uniform on [0, 1], and h(x) plus Gaussian noise of the given σ."""
    check_count("n", n)
    check_number("noise", noise, 0)
    check_count("seed", seed, 0)
    rng = np.random.default_rng([seed, 3])  # unrelated to a network's weights with the same seed
    X = rng.random((n, 1))
    return X, sine(X) + noise * rng.normal(size=n)


def flip_pixels(X: ArrayLike, probability: float, *, seed: int = 0) -> Indices:
    """A copy of binary patterns in which each pixel is flipped with the given probability."""
    patterns = as_patterns(X)
    check_number("probability", probability, 0, 1)
    check_count("seed", seed, 0)
    flips = np.random.default_rng(seed).random(patterns.shape) < probability
    return (patterns ^ flips).astype(np.intp)
