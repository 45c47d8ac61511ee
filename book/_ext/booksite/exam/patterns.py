"""Problems on patterns and their preparation."""

import math

import numpy as np
from numpy.random import Generator

from .problem import Choice, Number, Problem, g, pick, require, table


def bits(pattern: np.ndarray) -> str:
    return "`" + "".join(map(str, pattern)) + "`"


def one_presentation(rng: Generator) -> Problem:
    d, rho, C_max = 8, pick(rng, [0.55, 0.65, 0.7]), pick(rng, [5, 6, 7])
    x, t = (rng.random(d) < 0.65).astype(int), (rng.random((3, d)) < 0.55).astype(int)
    size, sizes, overlaps = x.sum(), t.sum(axis=1), t @ x
    require(4 <= size <= 6 and sizes.min() >= 2 and sizes.max() < d)
    T, eta = 2 * overlaps / (1 + sizes), overlaps / size
    require(len(set(T)) == 3 and T.min() > size / (1 + d))
    J = int(np.argmax(np.where(eta >= rho, T, 0))) if eta.max() >= rho else 3
    require(T.argmax() != J or eta[J] < eta.max())  # one of the two short cuts must fail
    learned = x if J == 3 else x & t[J]
    after = [*np.delete(sizes, [] if J == 3 else J), learned.sum()]
    to_come = C_max - len(after)
    Phi = sum(after) + to_come * (d + 1)

    wrong = {"That neuron is tried first, but its match is too low, so it is reset.": T.argmax()}
    if J < 3 and T.argmax() == J:
        wrong["That match is the best, but the order of the search is by score."] = eta.argmax()
    names = ["$t_0$", "$t_1$", "$t_2$", "$x$"]
    working = [
        [j, f"$2 \\cdot {overlaps[j]}/{1 + sizes[j]} = {T[j]:.2f}$", f"{eta[j]:.2f}"]
        for j in range(3)
    ]
    outcome = (
        "No match reaches $\\rho$, so all three are reset, and the free neuron stores $x$."
        if J == 3
        else f"Of those whose match reaches $\\rho$, neuron {J} scores highest, so it resonates."
    )
    return Problem(
        "One more pattern",
        rf"""An ART-1 network has $L = 2$, the vigilance $\rho = {rho}$, and room for
        $C_{{\max}} = {C_max}$ categories. So far it has three, with the templates below.
        The pattern $x$, of $d = {d}$ pixels, is presented and learned.

        {table(["Pattern", "Pixels"], zip(names, map(bits, [*t, x]), strict=True))}""",
        [
            Choice(
                "Where does the search end?",
                ["In category 0", "In category 1", "In category 2", "In a new category"],
                J,
                [
                    "art#choice-which-category-should-be-tried-first",
                    "art#match-is-the-winner-close-enough",
                ],
                {say: int(j) for say, j in wrong.items()},
            ),
            Number(
                r"""The proof of stability watches $\Phi$: the number of ones in the templates,
                plus $d + 1$ for each category still to come. Once $x$ has been learned, how many
                more changes of the weights does that proof allow, at most?""",
                Phi - C_max,
                ["art#learning-keep-what-they-share", "art-stability#a-quantity-that-only-falls"],
                {
                    r"That is $\Phi$ itself. It cannot fall to 0, for no template is blank.": Phi,
                    "That is the bound before $x$ is learned.": (
                        sizes.sum() + (C_max - 3) * (d + 1) - C_max
                    ),
                },
                "whole",
            ),
        ],
        rf"""**(a)** The input has {size} ones, so the free neuron scores only ${size}/9$. A score
        is twice the overlap over $1 + |t_j|$, and a match is the overlap over {size}.

        {table(["Neuron", "Score", "Match"], working)}

        {outcome}

        **(b)** The winner's template becomes {bits(learned)}. The templates now hold {sum(after)}
        ones, so $\Phi = {sum(after)} + {to_come} \cdot 9 = {Phi}$. Every change lowers it by at
        least 1. Each of the {C_max} categories always counts at least 1, so at most
        ${Phi} - {C_max} = {Phi - C_max}$ changes remain.""",
    )


def overlap_or_mean(rng: Generator) -> Problem:
    p, rho = pick(rng, [0.02, 0.03, 0.04, 0.05, 0.06, 0.08]), pick(rng, [0.4, 0.5, 0.6, 0.7])
    n = pick(rng, [10, 15, 20, 25, 40, 50])
    limit = math.log(rho) / math.log(1 - p)
    require(0.15 < limit % 1 < 0.85)  # so that rounding on the way cannot change the answer
    most, variance = math.floor(limit), p * (1 - p) / n
    return Problem(
        "Two ways to remember",
        f"""A scanner flips each pixel of a letter, independently, with the probability $p = {p}$.
        Two learners are given scans of the same letter. One is a single ART-1 category, which is
        made to accept every scan. The other keeps the mean of the scans, pixel by pixel.""",
        [
            Number(
                f"""What is the largest number of scans after which the clean letter's match with
                the template is still, on average, at least {rho}?""",
                most,
                [
                    "art#match-is-the-winner-close-enough",
                    "art-stability#noise-wears-templates-away",
                ],
                {
                    "Each scan erases a share of the ink that is *left*, not of all the ink.": (
                        math.floor((1 - rho) / p + 1e-9)
                    ),
                    "That is the first number at which the match is too low.": most + 1,
                },
                "whole",
            ),
            Number(
                f"""Take a pixel whose true value is 1. In one scan it has the variance $p(1 - p)$.
                After $n = {n}$ scans, what squared error do you expect of the second learner at
                that pixel?""",
                p**2 + variance,
                ["networks#bias-and-variance"],
                {
                    "Averaging leaves a bias: the mean tends to $1 - p$, and not to 1.": variance,
                    "That is the squared bias alone. A mean of $n$ scans still varies.": p**2,
                    "The bias must be squared before it is added.": p + variance,
                },
            ),
        ],
        rf"""**(a)** The match is the share of the clean letter's ink that the template still has.
        A pixel stays only if every scan has it, so after $n$ scans that share averages
        ${g(1 - p)}^n$. It is at least {rho} while $n \le \ln {rho} / \ln {g(1 - p)} = {g(limit)}$,
        so up to {most} scans.

        **(b)** On average the mean is $1 - p$, so its bias is $-p$. Its variance is that of one
        scan, divided by $n$. The error is the squared bias plus the variance:
        ${p}^2 + {p} \cdot {g(1 - p)}/{n} = {g(p**2 + variance)}$. More scans make the mean better,
        and the template worse.""",
    )


def two_columns(rng: Generator) -> Problem:
    N, r = pick(rng, [21, 41, 51, 81, 101, 201]), pick(rng, [0.4, 0.6, 0.7, 0.8, 0.9])
    length, width = pick(rng, [12, 15, 20, 30]), pick(rng, [3, 4, 5, 8])
    lost, kept = (N - 1) * (1 - r), (N - 1) * (1 + r)
    raw, change = pick(rng, [True, True, False]), pick(rng, [0, 1, 2])
    changes = [
        "finds that every length was 5 cm too short, and corrects it",
        "converts both columns to millimetres",
        "converts the lengths alone to millimetres",
    ]
    reasons = [
        "Centring removes a shift, so $K$ is as it was, and neither changes.",
        """Every entry of $K$ grows a hundredfold, and so do both eigenvalues. So $E_1$ does too,
        but the share is a ratio, and stays.""",
        """The lengths now have even more of the scatter. The first component swings towards their
        axis and keeps a larger share, and the discarded eigenvalue changes as well.""",
    ]
    standardised = "Standardised columns are the same after any shift or change of unit."
    return Problem(
        "Planks",
        f"""The lengths and widths of $N = {N}$ planks have standard deviations of {length} cm and
        {width} cm, and the correlation $r = {r}$. Each plank is to be described by its score on the
        first principal component.""",
        [
            Number(
                "You standardise both columns first. What is the reconstruction error $E_1$?",
                lost / 2,
                ["normalization#standardisation", "pca#the-best-axes", "pca#the-recipe-by-hand"],
                {
                    "The eigenvalues of $K$ are $N - 1$ times the variances.": (1 - r) / 2,
                    "That is the discarded eigenvalue. The error is half of it.": lost,
                    "The error comes from the component that is discarded, not kept.": kept / 2,
                    "Standardising does not remove the correlation.": (N - 1) / 2,
                },
            ),
            Choice(
                f"""A colleague {"never standardises" if raw else "always standardises"} before
                PCA. She {changes[change]}, and runs her analysis again. Which of her results
                change: the error $E_1$, or the share of the variance that is kept?""",
                ["Neither changes", "Only the error changes", "Both change"],
                change if raw else 0,
                ["normalization#principal-components-follow-the-units"],
                {"That would hold if she did not standardise.": change}
                if not raw
                else {"That would hold if she standardised. Raw PCA follows the units.": 0},
            ),
        ],
        rf"""**(a)** After standardising, the standard deviations no longer matter. $K$ has
        $N - 1 = {N - 1}$ on its diagonal, and ${N - 1}\,r$ off it. Its eigenvectors are $(1, 1)$
        and $(1, -1)$, with the eigenvalues ${N - 1}\,(1 + r) = {g(kept)}$ and
        ${N - 1}\,(1 - r) = {g(lost)}$. The error is half the discarded one, ${g(lost / 2)}$.

        **(b)** {reasons[change] if raw else standardised}""",
    )
