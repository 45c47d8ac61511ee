"""Algebraic estimates: a model's merit from its training error and its size alone.

Throughout, `mse` is the mean squared training error on `n` rows, and `p` counts the weights and
biases. An effective count need not be a whole number. Lower is better.
"""

import math

from ._base.checks import check_count, check_number


def _check(mse: float, p: float, n: int) -> None:
    check_number("mse", mse, 0)
    check_number("p", p, 0)
    check_count("n", n)
    if p >= n:
        raise ValueError(
            f"P = {p:g} parameters can fit all N = {n} rows exactly, so the training error says "
            "nothing. Use a smaller model, its effective_parameters_, or cross-validation."
        )


def _deviance(mse: float, p: float, n: int) -> float:
    """-2 ln(likelihood) for Gaussian noise, at its best variance, which is mse."""
    _check(mse, p, n)
    check_number("mse", mse, 0, strict=True)
    return n * (math.log(2 * math.pi * mse) + 1)


def noise_variance(mse: float, p: float, n: int) -> float:
    """An estimate of σ², from a model that is flexible enough to hold the truth."""
    _check(mse, p, n)
    return mse * n / (n - p)


def additive_aic(mse: float, p: float, n: int, noise_variance: float) -> float:
    """mse + 2σ²p/n. Use one σ² for all the models that you compare."""
    _check(mse, p, n)
    check_number("noise_variance", noise_variance, 0)
    return mse + 2 * noise_variance * p / n


def additive_bic(mse: float, p: float, n: int, noise_variance: float) -> float:
    """mse + ln(n) σ²p/n. It ranks models, and does not estimate their error."""
    _check(mse, p, n)
    check_number("noise_variance", noise_variance, 0)
    return mse + math.log(n) * noise_variance * p / n


def fpe(mse: float, p: float, n: int) -> float:
    """The final prediction error, mse (n + p) / (n - p)."""
    return additive_aic(mse, p, n, noise_variance(mse, p, n))


def gcv(mse: float, p: float, n: int) -> float:
    """Generalised cross-validation, mse / (1 - p/n)²."""
    _check(mse, p, n)
    return mse / (1 - p / n) ** 2


def aic(mse: float, p: float, n: int) -> float:
    """-2 ln(likelihood) + 2(p + 1), as in R. The 1 counts the noise variance."""
    return _deviance(mse, p, n) + 2 * (p + 1)


def bic(mse: float, p: float, n: int) -> float:
    """-2 ln(likelihood) + ln(n)(p + 1), as in R."""
    return _deviance(mse, p, n) + math.log(n) * (p + 1)


def aicc(mse: float, p: float, n: int) -> float:
    """AIC, corrected for small samples by 2(p + 1)(p + 2) / (n - p - 2)."""
    plain = aic(mse, p, n)
    if p + 2 >= n:
        raise ValueError(f"AICc needs N > P + 2, but N = {n} and P = {p:g}. Use a smaller model.")
    return plain + 2 * (p + 1) * (p + 2) / (n - p - 2)
