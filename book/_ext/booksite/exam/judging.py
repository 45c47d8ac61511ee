"""Problems on estimating errors, and on deciding by them."""

import math

import numpy as np
from numpy.random import Generator

import nnchapter as nn

from .problem import Choice, Number, Problem, g, pick, require, table


def without_refitting(rng: Generator) -> Problem:
    N, gamma = pick(rng, [11, 16, 21]), pick(rng, [5, 10, 20, 30])
    variances = np.array([pick(rng, [3, 4, 6]), pick(rng, [0.8, 1, 2]), pick(rng, [0.1, 0.2, 0.4])])
    E, noise = pick(rng, [1.6, 2.4, 3, 3.5, 4.2]), pick(rng, [2, 3, 4, 5])
    require(0.6 * noise < E < noise)
    lam = (N - 1) * variances
    factors = lam / (lam + gamma)
    P = 1 + factors.sum()

    def aic(count: float) -> float:
        return nn.additive_aic(E, count, N, noise)

    y, e = pick(rng, range(10, 30)), pick(rng, [-3, -2.5, -1.5, 1.2, 2, 2.8])
    pull, h = pick(rng, [2, 4, 5]), pick(rng, [0.2, 0.25, 0.3, 0.4, 0.45])
    return Problem(
        "Without fitting again",
        rf"""Ridge regression, with a bias and $\gamma = {gamma}$, is fitted to $N = {N}$ rows of
        three inputs. PCA of those inputs reports the variances {g(variances[0])},
        {g(variances[1])} and {g(variances[2])}. The training error is $E_\text{{train}} = {E}$, and
        the noise variance is known to be $\sigma^2 = {noise}$.""",
        [
            Number(
                "Estimate the in-sample error: that on fresh targets at the same inputs.",
                aic(P),
                [
                    "pca#the-recipe-by-hand",
                    "weight-decay#how-many-parameters-are-left",
                    "criteria#aic-and-its-relatives",
                    "criteria#networks",
                ],
                {
                    "Under decay, count the effective parameters, and not all four.": aic(4),
                    "The bias is a parameter too, and counts in full.": aic(P - 1),
                    "The eigenvalues are $N - 1$ times the variances.": aic(
                        1 + np.sum(variances / (variances + gamma))
                    ),
                },
            ),
            Number(
                f"""One row has the target {y}, and the fit there is {g(y + e)}. If that target were
                raised by {pull}, the fit there would rise by {g(pull * h)}. What error $f - y$
                would the model make on this row, if it were fitted without it?""",
                e / (1 - h),
                ["validation#leave-one-out-for-the-price-of-one-fit"],
                {
                    "That is the training error. The row has pulled the fit towards itself.": e,
                    "Divide by $1 - h_{nn}$: without the row, the error is larger.": e * (1 - h),
                    "Divide by $1 - h_{nn}$, and not by the leverage itself.": e / h,
                    "The size is right, but the error is $f - y$.": -e / (1 - h),
                },
            ),
        ],
        rf"""**(a)** The eigenvalues are $N - 1$ times the variances: {", ".join(map(g, lam))}.
        Each direction counts by its factor $\lambda/(\lambda + \gamma)$, and the bias counts 1, so
        $P_\text{{eff}} = 1 + {" + ".join(map(g, factors))} = {g(P)}$. Add the optimism to the
        training error: ${E} + 2 \cdot {noise} \cdot {g(P)}/{N} = {g(aic(P))}$.

        **(b)** The fit follows this target by the share ${g(pull * h)}/{pull} = {h}$, which is the
        row's leverage. Its training error is ${g(e)}$, so the short cut gives
        ${g(e)}/(1 - {h}) = {g(e / (1 - h))}$.""",
    )


def two_sizes(rng: Generator) -> Problem:
    N, d = pick(rng, [150, 200, 250, 300]), pick(rng, [3, 4, 5, 6])
    small, large = pick(rng, [2, 3]), pick(rng, [5, 6, 7])
    P_small, P_large = small * (d + 2) + 1, large * (d + 2) + 1
    E_large = pick(rng, range(20, 90)) / 10
    E_small = round(E_large * rng.uniform(1.03, 2.6), 1)
    variance = nn.noise_variance(E_large, P_large, N)
    fall, unit = E_small - E_large, variance * (P_large - P_small) / N
    charges = np.array([2, math.log(N)]) * unit
    require(np.all(abs(fall / charges - 1) > 0.15))
    options = [
        "Both choose the smaller network",
        "AIC chooses the larger, and BIC the smaller",
        "Both choose the larger network",
    ]
    answer = int(np.sum(fall > charges))
    return Problem(
        "Two sizes",
        f"""Two networks with $d = {d}$ inputs and one output are trained to the end on $N = {N}$
        rows, with no decay. The one with {small} hidden neurons has a training error of {E_small}.
        The one with {large} hidden neurons reaches {E_large}, and is flexible enough to follow the
        truth. Treat both as if they were linear in their parameters.""",
        [
            Number(
                "Estimate the variance of the noise.",
                variance,
                ["networks#the-network", "criteria#aic-and-its-relatives"],
                {
                    "The training error is too low: the fit has absorbed some noise.": E_large,
                    "The smaller network may count its own bias as noise.": (
                        nn.noise_variance(E_small, P_small, N)
                    ),
                    "That estimates the in-sample error, which is above the noise.": (
                        nn.fpe(E_large, P_large, N)
                    ),
                },
            ),
            Choice(
                r"What do $\mathrm{AIC}_+$ and $\mathrm{BIC}_+$ choose?",
                options,
                answer,
                ["criteria#aic-and-its-relatives", "criteria#bic-asks-another-question"],
            ),
        ],
        rf"""**(a)** A network has $M(d + 2) + 1$ parameters: here {P_small} and {P_large}. The
        noise is estimated from the flexible one, as
        $\hat\sigma^2 = {E_large} \cdot {N}/({N} - {P_large}) = {g(variance)}$.

        **(b)** The {P_large - P_small} further parameters lower the training error by {g(fall)}.
        For them AIC charges $2\hat\sigma^2 \cdot {P_large - P_small}/{N} = {g(charges[0])}$. BIC
        has $\ln {N} = {g(math.log(N))}$ in place of 2, and charges {g(charges[1])}. Each takes the
        larger network only if the fall exceeds its charge. {options[answer]}.""",
    )


def costly_mistakes(rng: Generator) -> Problem:
    p = np.array(
        [pick(rng, [0.01, 0.02, 0.05]), pick(rng, [0.15, 0.2, 0.3]), pick(rng, [0.6, 0.7])]
    )
    counts = np.array(
        [pick(rng, [500, 700, 800]), pick(rng, [100, 200, 300]), pick(rng, [50, 100])]
    )
    alarm, miss = pick(rng, [2, 3, 5]), pick(rng, [20, 30, 40, 50])
    t = alarm / (alarm + miss)
    require(abs(p - t).min() > 0.01)

    def costs(threshold: float) -> np.ndarray:
        return counts * np.where(p > threshold, (1 - p) * alarm, p * miss)

    share = counts @ p / counts.sum()
    entropy = -share * math.log(share) - (1 - share) * math.log(1 - share)
    return Problem(
        "Faulty parts",
        f"""A calibrated classifier gives each part in a batch one of three probabilities of being
        faulty. Scrapping a good part costs {alarm}, and selling a faulty one costs {miss}. A right
        decision costs nothing.

        {table(["Probability", "Parts"], zip(p, counts, strict=True))}""",
        [
            Number(
                "You decide as well as possible. What total cost do you expect for the batch?",
                costs(t).sum(),
                ["classification#thresholds-and-costs"],
                {
                    "That is with the threshold ½, which suits only equal costs.": costs(0.5).sum(),
                    "The costs are swapped: dear misses call for a *low* threshold.": (
                        costs(1 - t).sum()
                    ),
                    "Scrapping a faulty part is a right decision, and is free.": (
                        counts @ np.where(p > t, alarm, p * miss)
                    ),
                },
            ),
            Number(
                """The majority baseline was fitted to many batches like this one. What mean
                cross-entropy do you expect of it?""",
                entropy,
                [
                    "your-data#two-baselines",
                    "classification#the-cross-entropy",
                    "classification#can-you-believe-the-probabilities",
                ],
                {
                    "That is its error rate.": share,
                    "It gives each class its share as a probability, and not ½.": math.log(2),
                    "The good parts pay something too.": -share * math.log(share),
                },
            ),
        ],
        rf"""**(a)** Scrap a part if its probability exceeds
        $t = {alarm}/({alarm} + {miss}) = {g(t)}$. A scrapped part then costs ${alarm}\,(1 - p)$ on
        average, and a sold one ${miss}\,p$. The three groups cost
        ${" + ".join(map(g, costs(t)))} = {g(costs(t).sum())}$.

        **(b)** The classifier is calibrated, so we expect {g(counts @ p)} of the {counts.sum()}
        parts to be faulty: a share of {g(share)}. The baseline gives that probability to every
        part. A faulty one pays $-\ln {g(share)}$, and a good one $-\ln {g(1 - share)}$. Weighted by
        their shares, these average {g(entropy)}.""",
    )


def is_it_better(rng: Generator) -> Problem:
    V, visits = 5, pick(rng, [10, 20, 30])
    ridge = rng.integers(20, 70, V)
    differences = rng.integers(-5, 6, V) + pick(rng, [-5, -1, 1, 5])
    network, gain = ridge - differences, differences.mean()
    spread = differences.std(ddof=1)
    error = spread / math.sqrt(V)
    # A clear case either way, and never one that the sign of the gain would settle by being 0.
    require(error > 0 and gain % 1 == 0 and gain != 0 and not 1.5 < abs(gain) / error < 3)
    options = ["The network is clearly better", "Ridge is clearly better", "The gap could be luck"]
    answer = 2 if abs(gain) < 2 * error else int(gain < 0)
    rows = zip(range(1, V + 1), ridge, network, strict=True)
    return Problem(
        "Is the network better?",
        f"""Two models are meant for new patients. They are tested on five patients whom neither
        has met, with {visits} visits each. A patient's visits are much alike. Here are the mean
        squared errors.

        {table(["Patient", "Ridge", "Network"], rows)}""",
        [
            Number(
                """What is the standard error of the network's gain over ridge? (In a standard
                deviation, divide by one less than the number of values.)""",
                error,
                [
                    "your-data#decide-before-you-test",
                    "validation#rows-of-one-subject-stay-together",
                ],
                {
                    "The visits are not independent. Only the five patients are.": (
                        error / math.sqrt(visits)
                    ),
                    "That is the standard deviation of one difference, not of their mean.": spread,
                    "That treats the columns as unrelated. Subtract patient by patient.": (
                        math.sqrt((ridge.var(ddof=1) + network.var(ddof=1)) / V)
                    ),
                    "That standard deviation divides by 5, and not by 4.": (
                        differences.std() / math.sqrt(V)
                    ),
                },
            ),
            Choice(
                "By the rough rule of two standard errors, what does the test show?",
                options,
                answer,
                ["your-data#decide-before-you-test", "your-data#the-verdict"],
                {"The luck of the patients is shared, and cancels when you subtract.": 2},
            ),
        ],
        rf"""**(a)** The independent units are the patients. Subtract the network's error from
        ridge's for each: ${", ".join(map(str, differences))}$. The mean is a gain of ${g(gain)}$,
        and the standard deviation is {g(spread)}. So the standard error is
        ${g(spread)}/\sqrt{{5}} = {g(error)}$.

        **(b)** The gain lies {abs(gain) / error:.1f} standard errors from zero. {options[answer]}.
        """,
    )
