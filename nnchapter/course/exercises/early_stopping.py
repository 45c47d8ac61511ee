"""Early stopping."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...stopping import EarlyStopping, History
from ..checking import Case, Checker, Slips, pick, with_slip
from .networks import Net, descend, predict, samples, start


def curves_so_far() -> Iterator[Case]:
    for errors, patience in [
        ([9, 5, 7, 6], 5),
        ([9, 6, 7, 8, 4, 5], 4),  # the count starts again
        ([9, 5, 6, 5, 7], 6),  # a tie
        ([3, 5, 4, 6], 7),  # step 0 is the best
        ([9, 7, 4], 3),
        ([8, 4, 5, 6], 2),
    ]:
        yield {"validation": np.array(errors, float), "patience": patience}


def steps_left(validation: Any, patience: int, slips: Slips = ()) -> int:
    lowest, waited = np.inf if "no step 0" in slips else validation[0], 0
    for error in validation[1:]:
        if error < lowest or ("tie" in slips and error == lowest):
            lowest, waited = error, waited if "no restart" in slips else 0
        else:
            lowest, waited = error if "previous" in slips else lowest, waited + 1
    waited += pick(slips, {"soon": 1, "late": -1}, 0)
    return waited if "waited" in slips else patience - waited


def recorded_runs() -> Iterator[Case]:
    yield {
        "training": np.array([90.0, 60, 40, 30, 20, 10.2, 10, 9.9, 9.8]),
        "validation": np.array([90.0, 50, 60, 40, 50, 44, 48, 30, 35]),
        "k": 2,
        "threshold": 1.0,
    }
    yield {  # the rule never fires, and the last step, which ends no strip, is the best
        "training": np.array([90.0, 60, 40, 30, 20, 10]),
        "validation": np.array([90.0, 70, 50, 60, 55, 40]),
        "k": 2,
        "threshold": 1.0,
    }
    yield {  # at the first check the quotient equals the threshold, and so does not exceed it
        "training": np.array([90.0, 60, 40, 30, 20, 10]),
        "validation": np.array([96.0, 80, 64, 32, 48, 16]),
        "k": 2,
        "threshold": 0.0,
    }
    for threshold in (0.1999, 0.2001):  # the first quotient is 50 / 250, so its constants count
        yield {
            "training": np.array([90.0, 60, 40, 30, 20]),
            "validation": np.array([90.0, 40, 60, 30, 20]),
            "k": 2,
            "threshold": threshold,
        }
    rng = np.random.default_rng(0)
    for k in (3, 4, 5):
        for threshold in (0.1, 0.3, 1.0, 3.0, 1000.0):  # the last is never reached
            tau = np.arange(48)
            training = (1 + 9 * 0.85**tau) * rng.uniform(1, 1.02, size=48)
            validation = (2 + 8 * 0.7**tau + 0.01 * tau) * rng.uniform(1, 1.3, size=48)
            yield {"training": training, "validation": validation, "k": k, "threshold": threshold}


def stop_by_pq(training: Any, validation: Any, k: int, threshold: float) -> tuple[int, int]:
    rule = EarlyStopping(rule="PQ", threshold=threshold, strip=k)
    return rule.replay(History(training, validation))


def wrong_pq(training: Any, validation: Any, k: int, threshold: float, slips: Slips) -> Any:
    end = len(validation) - 1
    for tau in range(k, len(validation), 1 if "every step" in slips else k):
        seen = validation if "future" in slips else validation[: tau + 1]
        loss = 100 * (validation[tau] / seen.min() - 1)
        strips = {"long": (tau - k, tau), "early": (tau - k, tau - 1)}
        first, last = pick(slips, strips, (tau - k + 1, tau))
        strip = (validation if "validation" in slips else training)[first : last + 1]
        progress = (100 if "100" in slips else 1000) * (strip.mean() / strip.min() - 1)
        if loss / progress > threshold or ("equal" in slips and loss / progress == threshold):
            end = tau
            break
    kept = {
        "keeps last": end,
        "keeps future": validation.argmin(),
        "omits last": validation[:end].argmin(),
    }
    return end, pick(slips, kept, validation[: end + 1].argmin())


def trainings() -> Iterator[Case]:
    def case(*values: Any) -> Case:
        names = "X", "y", "X_val", "y_val", "alpha", "patience", "max_steps"
        return dict(zip(names, values, strict=True))

    # The weight goes 0, 4, 6, 7, 7.5, ..., and the validation rows want it to equal the target.
    for target, patience, max_steps in [
        (6.0, 2, 10),
        (6.0, 5, 4),  # the limit ends the run, after the best step
        (9.0, 2, 5),  # the last step is the best
        (-1.0, 3, 10),  # step 0 is the best
        (5.0, 2, 10),  # a tie
    ]:
        rows = np.ones((2, 1)), np.array([7.0, 9]), np.ones((1, 1)), np.array([target])
        yield case(*rows, 0.25, patience, max_steps)
    # The first weight overshoots to and fro, so that every other step is worse.
    yield case(np.diag([3.0, 1]), np.array([3.0, 4]), np.eye(2), np.array([2.0, 3]), 0.2, 3, 30)
    rng = np.random.default_rng(0)
    for d in (3, 5):
        X = rng.normal(size=(16, d))
        y = X.sum(axis=1) + 2 * rng.normal(size=16)
        yield case(X[:8], y[:8], X[8:], y[8:], 0.02, 4, 30)
    # Step 0 is only just the best, so it must be measured in the same way as the others.
    yield case(X[:10], y[:10], X[10:], -y[10:], 0.002, 2, 30)


def train_and_stop(
    X: Any,
    y: Any,
    X_val: Any,
    y_val: Any,
    alpha: float,
    patience: int,
    max_steps: int,
    slips: Slips = (),
) -> Any:
    if "training" in slips:
        X_val, y_val = X, y
    path, best = [np.zeros(X.shape[1])], 0
    lowest = np.inf if "no step 0" in slips else np.mean(y_val**2)
    for step in range(1, max_steps + 1):
        w = path[-1] - alpha * X.T @ (X @ path[-1] - y) / (len(y) if "mean" in slips else 1)
        path.append(w)
        error = np.mean((X_val @ w - y_val) ** 2)
        if error < lowest or ("tie" in slips and error == lowest):
            lowest, best = error, step
        if fired := step - best >= patience + ("late" in slips):
            break
    lost = {"last": True, "no copy": best > 0, "no first copy": best == 0, "limit": not fired}
    kept = -1 if any(lost.get(slip) for slip in slips) else best
    return path[kept], best if "best step" in slips else step


def watched_networks() -> Iterator[Case]:
    small, medium, large = samples()

    def case(
        rows: Case, alpha: float, steps: int, share: float, patience: int, seed: int = 0
    ) -> Case:
        """The outputs grow from 0 towards y, and the validation rows want that share of it."""
        watched = {"x_val": rows["x"][1:] + 0.5, "y_val": share * rows["y"][1:]}
        run = {"alpha": alpha, "steps": steps, "seed": seed}
        return rows | run | watched | {"patience": patience}

    yield case(small, 0.05, 20, 0.5, 2)
    yield case(small, 0.05, 8, 0.5, 10)  # the limit ends the run, after the best step
    yield case(small, 0.05, 3, 2, 2)  # the last step is the best
    yield case(small, 0.05, 10, -1, 3)  # step 0 is the best
    yield case(medium, 0.1, 20, 0.75, 3)
    for patience in (1, 2):  # the steps overshoot to and fro, so every other one is worse
        yield case(large, 0.058, 20, 1, patience)
    yield case(medium, 0.06, 20, 1, 3, seed=2)  # one more step of waiting would find a new best


def train_with_stopping(
    x: Any,
    y: Any,
    M: int,
    alpha: float,
    steps: int,
    seed: int,
    x_val: Any,
    y_val: Any,
    patience: int,
    slips: Slips = (),
) -> Net:
    def error(net: Net) -> float:
        return float(np.mean((predict(net, x_val) - y_val) ** 2))

    net = kept = start(M, seed)
    lowest, waited = np.inf if "no step 0" in slips else error(net), 0
    allowed = pick(slips, {"late": patience + 1, "never": np.inf}, patience)
    for _ in range(steps):
        net = descend(net, x, y, alpha)
        if error(net) < lowest:
            kept, lowest, waited = net, error(net), waited if "no restart" in slips else 0
        else:
            waited += 1
        if waited >= allowed:
            break
    if "last" in slips or ("limit" in slips and waited < allowed):
        return net
    forgotten = {
        "no copy": (*net[:3], kept[3]),  # b0 is a number, which -= cannot change in place
        "no biases": (kept[0], net[1], kept[2], net[3]),
    }
    return pick(slips, forgotten, kept)


CHECKERS = {
    "ex-early-stopping-patience": Checker(
        curves_so_far,
        steps_left,
        {
            "You stop one step too soon. The array starts at step 0, so the latest step is its "
            "length minus 1.": with_slip(steps_left, "soon"),
            "You wait one step too long. The rule fires as soon as the steps since the best "
            "equal the patience.": (with_slip(steps_left, "late")),
            "You let a tie start the count again. A new best must be strictly lower.": (
                with_slip(steps_left, "tie")
            ),
            "You left out step 0. The starting weights can be the best of all.": (
                with_slip(steps_left, "no step 0")
            ),
            "You compared each error with the one before it. A fall starts the count again only "
            "if it beats the best so far.": with_slip(steps_left, "previous"),
            "You counted all the steps that failed to improve. Each new best sets the count back "
            "to 0.": with_slip(steps_left, "no restart"),
            "You returned the number of steps since the best. Subtract it from the patience.": (
                with_slip(steps_left, "waited")
            ),
        },
        name="steps_left",
        forbidden=("EarlyStopping",),
    ),
    "ex-early-stopping-pq": Checker(
        recorded_runs,
        stop_by_pq,
        {
            "You checked the rule at every step. Check it only at the ends of the strips: k, 2k, "
            "and so on.": with_slip(wrong_pq, "every step"),
            "Your loss uses the lowest error of the whole curve, which may still lie in the "
            "future. Use the lowest so far.": with_slip(wrong_pq, "future"),
            "Your strip has k + 1 errors. Step τ - k belongs to the strip before.": (
                with_slip(wrong_pq, "long")
            ),
            "Your strip is one step early. A slice leaves out its end, so it must run up to "
            "τ + 1.": with_slip(wrong_pq, "early"),
            "You measured the progress on the validation errors. It asks whether training is "
            "still moving, so use the training errors.": with_slip(wrong_pq, "validation"),
            "Your quotient is ten times too large. The loss has the factor 100, but the progress "
            "has 1000.": with_slip(wrong_pq, "100"),
            "You stopped at a quotient that only equals the threshold. It must exceed it.": (
                with_slip(wrong_pq, "equal")
            ),
            "You kept the last step. Whichever rule ends the run, go back to the step with the "
            "lowest validation error.": with_slip(wrong_pq, "keeps last"),
            "You kept the best step of the whole curve, even if training ended before it. Choose "
            "among the steps that were taken.": with_slip(wrong_pq, "keeps future"),
            "You never keep the step at which training ends, but it can be the best. A slice "
            "leaves out its end, so go one further.": with_slip(wrong_pq, "omits last"),
        },
        name="stop_by_pq",
        forbidden=("EarlyStopping",),
    ),
    "ex-early-stopping-loop": Checker(
        trainings,
        train_and_stop,
        {
            "You returned the last weights in place of the best. Either you did not go back to "
            "them, or you remembered w without a copy, and -= went on changing it. Keep w.copy(), "
            "and return that.": with_slip(train_and_stop, "last"),
            "At a new best you remembered the array itself, so later steps changed it into the "
            "last weights. Remember w.copy().": with_slip(train_and_stop, "no copy"),
            "When no step improves, you return the last weights. The starting weights need a copy "
            "too, or training changes them.": with_slip(train_and_stop, "no first copy"),
            "When the step limit ends the run, you return the last weights. Go back to the best "
            "ones then too.": with_slip(train_and_stop, "limit"),
            "You left out step 0. Measure the starting weights before the loop: if no step beats "
            "them, they are the answer.": with_slip(train_and_stop, "no step 0"),
            "You watched the training error, which keeps falling. Measure the error on X_val and "
            "y_val.": with_slip(train_and_stop, "training"),
            "You let a tie replace the best weights. A new best must be strictly lower.": (
                with_slip(train_and_stop, "tie")
            ),
            "You wait one step too long. Stop as soon as the steps since the best equal the "
            "patience.": with_slip(train_and_stop, "late"),
            "Your second result is the step of the best weights. Return the number of steps "
            "taken in all, with those spent waiting.": with_slip(train_and_stop, "best step"),
            "You averaged the gradient over the rows. E is a sum, so do not divide by N.": (
                with_slip(train_and_stop, "mean")
            ),
        },
        name="train_and_stop",
        forbidden=("EarlyStopping",),
    ),
    "ex-early-stopping-network": Checker(
        watched_networks,
        train_with_stopping,
        {
            "You never stop, and return the last network, as the primer's loop does. Watch the "
            "error on x_val and y_val, not the training error, and keep the best network.": (
                lambda x, y, M, alpha, steps, seed, *_: descend(start(M, seed), x, y, alpha, steps)
            ),
            "You return the last network, and not the best. Return the one that you "
            "remembered at the best step.": with_slip(train_with_stopping, "last"),
            "When the step limit ends the run, you return the last network. Go back to the best "
            "one then too.": with_slip(train_with_stopping, "limit"),
            "Your steps use -=, which goes on changing the arrays that you remembered. Remember "
            "copies, or write w = w - ...": with_slip(train_with_stopping, "no copy"),
            "You went back to the best weights, but kept the last biases. Remember all four "
            "parameters.": with_slip(train_with_stopping, "no biases"),
            "You left out step 0. Measure the start before the loop: if no step beats it, it is "
            "the answer.": with_slip(train_with_stopping, "no step 0"),
            "You wait one step too long. Stop as soon as the steps since the best equal the "
            "patience.": with_slip(train_with_stopping, "late"),
            "You always run to the step limit. Leave the loop when the "
            "patience runs out.": with_slip(train_with_stopping, "never"),
            "You counted all the steps that failed to improve. Each new best sets the count back "
            "to 0.": with_slip(train_with_stopping, "no restart"),
        },
        name="train_with_stopping",
        forbidden=("EarlyStopping",),
    ),
}
