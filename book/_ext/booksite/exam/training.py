"""Problems on training a model, and on the cures for overfitting."""

import math

import numpy as np
from numpy.random import Generator

import nnchapter as nn
from nnchapter.stopping import History

from .problem import Number, Problem, factor, g, pick, require, table


def slow_weight(rng: Generator) -> Problem:
    N, tau = pick(rng, [26, 51, 101]), pick(rng, [10, 15, 20, 30, 40, 60])
    wide, narrow = pick(rng, [8, 10, 12, 15, 20]), pick(rng, [2, 3])
    lam_1, lam_2 = (N - 1) * wide**2, (N - 1) * narrow**2
    step = lam_2 / lam_1
    share = 1 - (1 - step) ** tau
    require(0.2 < share < 0.8)
    p = pick(rng, [0.1, 0.2, 0.25, 0.3, 0.4])
    gamma = lam_2 * p / (1 - p)
    return Problem(
        "The slow weight",
        f"""A linear model is fitted to $N = {N}$ rows. The targets and both inputs are centred,
        and the inputs are uncorrelated. Nobody has standardised them: their standard deviations
        are {wide} and {narrow}. We watch $w_2$, the weight of the second input, as a share of its
        least-squares value.""",
        [
            Number(
                rf"""Gradient descent starts from zero, at half the rate beyond which it would
                diverge. What share has $w_2$ reached after $\tau = {tau}$ steps?""",
                share,
                ["normalization#descent-crawls", "early-stopping#stopping-is-decay-in-disguise"],
                {
                    "That is the share still to go.": 1 - share,
                    "The eigenvalues follow the variances, not the standard deviations.": (
                        1 - (1 - narrow / wide) ** tau
                    ),
                    r"Descent diverges beyond $2/\lambda_1$, so half of that is $1/\lambda_1$.": (
                        1 - (1 - step / 2) ** tau
                    ),
                    "Each step covers a share of what is *left*, so the steps shrink.": tau * step,
                },
                "share",
            ),
            Number(
                rf"""Instead you train to the end, with dropout on the inputs at the rate $p = {p}$.
                Which weight decay $\gamma$, used in its place, would give the same $w_2$?""",
                gamma,
                ["large-networks#dropout", "weight-decay#each-direction-shrinks-by-its-own-factor"],
                {
                    "That is for standardised inputs. Dropout charges by $H_{jj}$.": (
                        gamma / narrow**2
                    ),
                    "$H$ is a sum over the rows: it holds $N - 1$ times the variances.": (
                        gamma / (N - 1)
                    ),
                    "The survivors are scaled up, so the factor is $p/(1 - p)$.": lam_2 * p,
                    "That is for the first weight. Each pays by its own input.": gamma / step,
                },
            ),
        ],
        rf"""For centred, uncorrelated inputs $H$ is diagonal, and holds $N - 1$ times the
        variances: $\lambda_1 = {N - 1} \cdot {wide}^2 = {lam_1}$ and
        $\lambda_2 = {N - 1} \cdot {narrow}^2 = {lam_2}$.

        **(a)** Descent diverges beyond $2/\lambda_1$, so $\alpha = 1/\lambda_1$ and
        $\alpha\lambda_2 = {g(step)}$. Each step covers that share of the distance still to go, and
        $w_2$ reaches $1 - (1 - {g(step)})^{{{tau}}} = {g(share)}$. The first weight arrived in one
        step.

        **(b)** Dropout charges each weight as a decay of $H_{{jj}}\,p/(1 - p)$ would. $H$ is
        diagonal, so the weights do not affect each other, and
        $\gamma = {lam_2} \cdot {p}/{g(1 - p)} = {g(gamma)}$. That leaves $w_2$ at the share
        $\lambda_2/(\lambda_2 + \gamma) = {g(1 - p)}$.""",
    )


def one_gradient(rng: Generator) -> Problem:
    x, y = pick(rng, [-2, 1.5, 2, 3]), pick(rng, [0, 1])
    w, b = pick(rng, [-0.5, -0.4, 0.3, 0.4, 0.6]), pick(rng, [-0.3, 0.2, 0.4])
    v, b0 = pick(rng, [-2, -1.5, 1.5, 2]), pick(rng, [-0.5, 0.3, 0.5])
    gamma = pick(rng, [0.2, 0.4, 0.5])
    z = math.tanh(w * x + b)
    f = v * z + b0
    p = 1 / (1 + math.exp(-f))
    e, slope = p - y, 1 - z**2
    delta = e * v * slope
    # No small difference of large numbers, which would punish rounding.
    require(abs(e) > 0.25 and 0.3 < abs(z) < 0.8 and abs(delta * x + gamma * w) > abs(gamma * w))
    squared = "That is the output error $f - y$ of regression. A classifier's is $p - y$."
    twice = "The slope of the sigmoid has already cancelled in $p - y$."
    flat = "The blame passes back through tanh, and is multiplied by its slope $1 - z^2$."
    return Problem(
        "One row, backwards",
        rf"""A classifier has one input and one hidden neuron. Its logit is
        $f = v \tanh(wx + b) + b_0$, with $w = {w}$, $b = {b}$, $v = {v}$ and $b_0 = {b0}$. It is
        trained on a single row, with $x = {x}$ and the label $y = {y}$. The penalised error
        $\tilde{{E}}$ is the cross-entropy plus weight decay, with $\gamma = {gamma}$.""",
        [
            Number(
                r"What is $\partial \tilde{E}/\partial b$?",
                delta,
                ["networks#backpropagation", "classification#training-changes-by-one-line"],
                {
                    squared: (f - y) * v * slope,
                    twice: delta * p * (1 - p),
                    flat: e * v,
                    "Biases are not penalised.": delta + gamma * b,
                    "That is the direction of the step. The derivative points uphill.": -delta,
                },
            ),
            Number(
                r"What is $\partial \tilde{E}/\partial w$?",
                delta * x + gamma * w,
                ["networks#backpropagation", "weight-decay#the-penalty"],
                {
                    squared: (f - y) * v * slope * x + gamma * w,
                    flat: e * v * x + gamma * w,
                    r"The penalty adds $\gamma w$.": delta * x,
                    "A weight's derivative is the blame times its input $x$.": delta + gamma * w,
                },
            ),
        ],
        rf"""Go forwards: $z = \tanh({g(w * x + b)}) = {g(z)}$, the logit is $f = {g(f)}$, and the
        sigmoid gives $p = {g(p)}$. The output error is $e = p - y = {g(e)}$.

        **(a)** The neuron's blame is
        $\delta = e\,v\,(1 - z^2) = {g(e)} \cdot {factor(v)} \cdot {g(slope)} = {g(delta)}$. A bias
        is not penalised, so that is the answer.

        **(b)** The weight multiplies $x$, and is penalised:
        $\delta x + \gamma w = {g(delta * x)} + {factor(gamma * w)} = {g(delta * x + gamma * w)}$.
        """,
    )


def more_members(rng: Generator) -> Problem:
    L, noise = pick(rng, [3, 4, 5]), pick(rng, [1, 1.5, 2, 3])
    E_av, disagreement = pick(rng, range(6, 20)), pick(rng, range(2, 12))
    error, E_com = E_av + noise**2, E_av - disagreement
    private = disagreement * L / (L - 1)
    require(0.2 * E_av < private < 0.8 * E_av and abs(error - private - E_com) > 0.05 * E_com)
    return Problem(
        "A bigger committee",
        rf"""On a very large test set, the $L = {L}$ members of a committee have a mean squared
        error of {g(error)} on average. Their disagreement on the same inputs is {disagreement}.
        The noise in the targets has the standard deviation $\sigma = {noise}$.""",
        [
            Number(
                "What is the committee's excess error, its mean squared distance from the truth?",
                E_com,
                ["networks#overfitting", "committees#the-exact-improvement"],
                {
                    "That is its test error, which still includes the noise.": E_com + noise**2,
                    "Dividing by $L$ needs unrelated errors.": E_av / L,
                    "That is the excess error of the average member.": E_av,
                },
            ),
            Number(
                """You add more and more members, as good as these and as much alike. What does
                the committee's *test* error approach?""",
                error - private,
                ["committees#why-not-a-factor-of-l", "committees#what-a-committee-cannot-do"],
                {
                    "The mistakes that the members share do not average out either.": noise**2,
                    "That is the excess error. A test error includes the noise.": E_av - private,
                    "That is its test error now. Some private error remains.": E_com + noise**2,
                },
            ),
        ],
        rf"""**(a)** A test error is the excess error plus $\sigma^2 = {g(noise**2)}$, so
        $E_\text{{av}} = {E_av}$. The committee is better by exactly its disagreement:
        $E_\text{{com}} = {E_av} - {disagreement} = {E_com}$.

        **(b)** Put these into $E_\text{{com}} = E_\text{{av}}\,(r + (1 - r)/L)$, and solve:
        $r = {g(1 - private / E_av)}$. More members remove only the private part, and leave
        $r E_\text{{av}} = {g(E_av - private)}$. With the noise, the test error approaches
        {g(error - private)}.""",
    )


def stopped_classifiers(rng: Generator) -> Problem:
    patience, epochs = pick(rng, [2, 3]), np.arange(10)
    entropy = (0.4 + 0.3 * 0.5**epochs + rng.normal(0, 0.03, 10)).round(2)
    wrong = (14 + 25 * 0.5**epochs + rng.normal(0, 2, 10)).round().astype(int)
    require(len(set(entropy)) == 10)
    rule = nn.EarlyStopping(patience)
    end, kept = rule.replay(History(entropy, entropy))
    _, by_rate = rule.replay(History(entropy, wrong.astype(float)))
    require(end - kept == patience)

    p = [pick(rng, [0.05, 0.1, 0.2]), pick(rng, [0.4, 0.5, 0.7]), pick(rng, [0.6, 0.8, 0.9, 0.95])]
    y = pick(rng, [0, 1])
    own = np.array(p) if y else 1 - np.array(p)
    loss, members = -math.log(own.mean()), -np.log(own).mean()
    record = [[i, f"{entropy[i]:.2f}", f"{wrong[i]}%"] for i in epochs]
    return Problem(
        "Stopping a classifier",
        f"""Here is what a classifier would score on its validation rows, if it were trained for
        nine epochs.

        {table(["Epoch", "Cross-entropy", "Error rate"], record)}""",
        [
            Number(
                f"""You train it with early stopping, with a patience of {patience}, and watch the
                score that this book advises. Which epoch's weights do you get?""",
                kept,
                ["early-stopping#the-method", "classification#the-three-cures-again"],
                {
                    "Training ends there, but the method goes back to its best weights.": end,
                    "The patience has run out before that epoch is reached.": int(entropy.argmin()),
                    "That comes of watching the error rate. Watch the cross-entropy.": by_rate,
                },
                "whole",
            ),
            Number(
                f"""Three such classifiers form a committee. For a row with the label $y = {y}$,
                they give class 1 the probabilities {p[0]}, {p[1]} and {p[2]}. What is the
                committee's cross-entropy on that row?""",
                loss,
                [
                    "classification#the-cross-entropy",
                    "classification#the-three-cures-again",
                    "committees#the-error-of-a-committee",
                ],
                {
                    "That is the members' mean. A committee averages its predictions.": members,
                    "A row pays for the probability of its *own* class.": -math.log(1 - own.mean()),
                    "The cross-entropy uses the natural logarithm.": loss / math.log(10),
                },
            ),
        ],
        rf"""**(a)** Watch the cross-entropy, because the error rate cannot see a network becoming
        certain of its mistakes. Epoch {kept} is a new best, at {entropy[kept]:.2f}, and the first
        that is followed by {patience} epochs with no better one. So training ends at epoch {end},
        and returns the weights of epoch {kept}. It never sees the lower value at epoch
        {entropy.argmin()}.

        **(b)** The mean probability of class 1 is {g(sum(p) / 3)}, so the row's own class gets
        {g(own.mean())}. It pays $-\ln {g(own.mean())} = {g(loss)}$. That is below the members' mean
        of {g(members)}, as it must be.""",
    )


def more_weights_than_rows(rng: Generator) -> Problem:
    z = np.array(pick(rng, [(1, 2), (2, 1), (1, 3), (3, 1), (2, -1), (3, 4), (1, -2)]))
    start, new = rng.integers(-4, 6, 2), rng.integers(1, 4, 2)
    lam, gamma = int(z @ z), pick(rng, [2, 3, 5, 10, 15])
    multiple = pick(rng, [2, 3, 4])
    y, least = multiple * lam, multiple * z
    move = (y - start @ z) / lam
    end, share = start + move * z, lam / (lam + gamma)
    require(abs(end @ new) >= max(2, abs(end * new).max() / 2) and least @ new != 0)
    return Problem(
        "More weights than rows",
        f"""The model $f = v_1 z_1 + v_2 z_2$ has no bias, and one training row:
        $z = ({z[0]}, {z[1]})$, with $y = {y}$. Gradient descent starts from
        $v = ({start[0]}, {start[1]})$, and runs until it has converged. The model then predicts
        for the new row $z = ({new[0]}, {new[1]})$.""",
        [
            Number(
                "What does it predict, if there was no weight decay?",
                end @ new,
                ["large-networks#many-perfect-fits", "large-networks#descent-finds-it-unasked"],
                {
                    "That is the least-norm fit. Descent keeps the unseen part of its start.": (
                        least @ new
                    ),
                    "Only the *unseen* part of the start is kept.": (least + start) @ new,
                },
            ),
            Number(
                rf"What does it predict, if it was trained with the decay $\gamma = {gamma}$?",
                share * least @ new,
                [
                    "weight-decay#each-direction-shrinks-by-its-own-factor",
                    "large-networks#many-perfect-fits",
                ],
                {
                    "Decay also shrinks the direction that the row sees.": least @ new,
                    "Nothing holds the unseen part up, so decay removes all of it.": (
                        (end - least + share * least) @ new
                    ),
                    "The unseen part has the eigenvalue 0, and so the factor 0.": share * end @ new,
                },
            ),
        ],
        rf"""The row sees only the direction $({z[0]}, {z[1]})$, whose eigenvalue is its squared
        length, $\lambda = {lam}$. The direction at right angles is unseen.

        **(a)** Every step is a multiple of the row. The start predicts ${start @ z}$ where {y} is
        wanted, so descent adds $({y} - {factor(start @ z)})/{lam} = {g(move)}$ times the row. It
        ends at $({g(end[0])}, {g(end[1])})$, and predicts ${g(end @ new)}$.

        **(b)** With decay there is one minimum, whatever the start. The unseen part goes to zero.
        The least-norm fit, $({least[0]}, {least[1]})$, is multiplied by
        $\lambda/(\lambda + \gamma) = {g(share)}$. So the prediction is
        ${g(share)} \cdot {factor(least @ new)} = {g(share * least @ new)}$.""",
    )
