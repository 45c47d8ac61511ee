"""Algebraic estimates."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...criteria import noise_variance
from ..checking import Case, Checker, Slips, pick, with_slip


def networks() -> Iterator[Case]:
    for d, M, outputs in [(4, 3, 2), (1, 10, 1), (6, 5, 3), (64, 20, 10)]:
        yield {"d": d, "M": M, "outputs": outputs}


def fits() -> Iterator[Case]:
    yield {"e": np.array([1.0, -1, 2, -2]), "P": 2, "variance": 3.0}
    rng = np.random.default_rng(0)
    for N, P, sigma in [(30, 6, 0.5), (100, 11, 2.0)]:
        yield {"e": rng.normal(0, sigma, size=N), "P": P, "variance": sigma**2}


def four_criteria(e: Any, P: int, variance: float, slips: Slips = ()) -> tuple[float, ...]:
    N = len(e)
    E = float(np.sum(e**2) if "sum" in slips else np.mean(e**2))
    noise = pick(slips, {"squared": variance**2, "own": noise_variance(E, P, N)}, variance)
    log = math.log10 if "log10" in slips else math.log
    charges = np.array([2, log(N)])
    unit = noise if "no N" in slips else noise / N
    misfit = N * log(E) if "constants" in slips else N * log(2 * math.pi * E)
    misfit += pick(slips, {"constants": 0, "plus N": 0}, N)
    additive = E + charges * unit * (P + ("P + 1" in slips))
    return *additive, *(misfit + charges * (P + ("P" not in slips)))


def contests() -> Iterator[Case]:
    for E, P, N, charge in [
        ([1.0, 4, 0.6, 0.3], [2, 1, 4, 8], 10, 2.0),
        ([0.5, 3, 0.8, 0.3], [10, 2, 5, 15], 20, math.log(20)),  # one has P = N/2 exactly
        ([1.0, 0.05, 2.5], [12, 18, 2], 30, 2.0),  # the winner has P > N/2
        ([9.0, 2.1, 1.9, 1.85], [1.5, 6.2, 11.8, 20.4], 100, math.log(100)),
        ([0.7, 3, 1.2, 1.0], [25, 2, 6, 12], 40, 2.0),  # one with P > N/2 comes first
        ([2.0, 1.1, 0.9], [3, 10.3, 16], 21, 2.0),  # N/2 is not a whole number
    ]:
        yield {"E": np.array(E), "P": np.array(P), "N": N, "charge": charge}


def choose_model(E: Any, P: Any, N: int, charge: float, slips: Slips = ()) -> tuple[Any, float]:
    allowed = pick(slips, {"largest": P < N, "strict": P < N / 2}, P <= N / 2)
    places = {"last": np.flatnonzero(allowed)[-1], "filtered": P[allowed].argmax()}
    k = pick(slips, places, np.where(allowed, P, -1).argmax())
    variance = pick(slips, {"own": E * N / (N - P), "raw": E[k]}, noise_variance(E[k], P[k], N))
    marks = E + (2 if "always 2" in slips else charge) * variance * P / N
    best = (np.where(allowed, marks, np.inf) if "half" in slips else marks).argmin()
    return P[best] if "size" in slips else best, marks[best]


CHECKERS = {
    "ex-criteria-count": Checker(
        networks,
        lambda d, M, outputs: M * (d + 1) + outputs * (M + 1),
        {
            "You counted only the weights. The biases are fitted too: one for each hidden neuron, "
            "and one for each output.": lambda d, M, outputs: M * (d + outputs),
            "You left out the outputs' biases. Each output has one.": (
                lambda d, M, outputs: M * (d + 1 + outputs)
            ),
            "You left out the hidden neurons' biases. Each of them has one.": (
                lambda d, M, outputs: M * (d + outputs) + outputs
            ),
            "Your outputs share one bias. Each has its own.": (
                lambda d, M, outputs: M * (d + 1 + outputs) + 1
            ),
            "That is the count for a single output. Every further output brings M weights and a "
            "bias.": lambda d, M, outputs: M * (d + 2) + 1,
            "You counted a whole network for each output. The outputs share the hidden neurons, so "
            "count those once.": lambda d, M, outputs: outputs * (M * (d + 2) + 1),
            "You have one too many. If it is the noise variance, leave it out: the likelihood "
            "forms add it to P themselves.": (
                lambda d, M, outputs: M * (d + 1) + outputs * (M + 1) + 1
            ),
        },
        name="network_size",
        forbidden=("MLP", "Architecture"),
    ),
    "ex-criteria-forms": Checker(
        fits,
        four_criteria,
        {
            "You used the sum of the squared errors. The training error is their mean.": (
                with_slip(four_criteria, "sum")
            ),
            "You squared the variance. It is σ² already.": with_slip(four_criteria, "squared"),
            "Your additive charges are N times too large. They are added to a mean over the rows, "
            "so divide them by N.": with_slip(four_criteria, "no N"),
            "You estimated the noise from this model's own errors, which turns AIC into FPE. Use "
            "the variance that you are given.": with_slip(four_criteria, "own"),
            "You took logarithms to base 10. The formulas need the natural logarithm, np.log.": (
                with_slip(four_criteria, "log10")
            ),
            "Your likelihood forms charge for P parameters, as statsmodels does. This book counts "
            "the noise variance too, which makes P + 1.": with_slip(four_criteria, "P"),
            "Your additive forms charge for P + 1 parameters. They are given the noise variance, "
            "and do not fit it, so they pay for P.": with_slip(four_criteria, "P + 1"),
            "Your likelihood forms drop the constants N ln(2π) + N. That ranks models the same "
            "way, but the book's formula keeps them.": with_slip(four_criteria, "constants"),
            "Your likelihood forms lack the term N. It is what remains of the summed "
            "squared error, divided by the fitted variance.": with_slip(four_criteria, "plus N"),
        },
        name="four_criteria",
        forbidden=("additive_aic", "additive_bic", "aic", "bic"),
    ),
    "ex-criteria-choose": Checker(
        contests,
        choose_model,
        {
            "Each of your candidates uses its own noise estimate, so a stiff one counts its bias "
            "as noise. Make one estimate, and use it for all.": with_slip(choose_model, "own"),
            "You used a training error as the noise variance. The fit has absorbed some of the "
            "noise, so multiply by N / (N - P).": with_slip(choose_model, "raw"),
            "You estimated the noise from the largest candidate of all. It may leave too "
            "few rows over: take the largest with P ≤ N/2.": with_slip(choose_model, "largest"),
            "You estimated the noise from the last candidate with P ≤ N/2. They are not sorted, so "
            "look for the largest.": with_slip(choose_model, "last"),
            "You found the noise candidate's place in a filtered copy of P, and used it in the "
            "whole of E and P. Filter both alike, or neither.": (
                with_slip(choose_model, "filtered")
            ),
            "A candidate with exactly N/2 parameters may supply the noise estimate too. Use <= in "
            "place of <.": with_slip(choose_model, "strict"),
            "You charged 2 for each parameter, whatever the criterion. Use the charge that you are "
            "given.": with_slip(choose_model, "always 2"),
            "You let only the candidates with P ≤ N/2 compete. That limit is for the noise "
            "estimate: any candidate may win.": with_slip(choose_model, "half"),
            "You returned the winner's number of parameters. Return its index in E.": (
                with_slip(choose_model, "size")
            ),
        },
        name="choose_model",
    ),
}
