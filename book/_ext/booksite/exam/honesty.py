"""Problems on whether an estimate can be believed."""

from dataclasses import dataclass

from numpy.random import Generator

from .problem import Choice, Problem, pick, require, table

LEAKS, LOCKING = "validation#how-validation-lies", "your-data#lock-the-test-rows-away"


@dataclass
class Line:
    """A line of the script: its honest forms, and those that leak."""

    honest: list[str]
    leaky: list[str]
    harm: str = ""
    defence: str = ""
    reread: tuple[str, ...] = ()


def script(repeated: bool) -> list[Line]:
    """Honest lines learn from `learn` alone, so that nothing leaks from `watch` either."""
    split = "train, test = nn.holdout(200, 0.2{})[0]"
    inputs = "X = np.column_stack([age, weight, {}])"
    fit = "net.fit(X[learn], y[learn], validation=(X[{0}], y[{0}]))"
    return [
        Line(
            [inputs.format("pulse, fever"), inputs.format("fever, deposit")],
            [inputs.format("pulse, bill"), inputs.format("meals, fever")],
            "uses a column that is known only when the patient leaves. No test can catch that",
            "Each of those columns is known on arrival.",
            ("your-data#do-the-inputs-give-the-answer-away",),
        ),
        Line(
            [split.format(", groups=patient" if repeated else "")],
            [split.format("")] if repeated else [],
            "puts stays of one patient on both sides, so the test patients are not new",
            "That split leaves no patient on both sides.",
            ("validation#rows-of-one-subject-stay-together", LOCKING),
        ),
        Line(["learn, watch = train[:120], train[120:]"], []),
        Line(
            [
                "X = np.minimum(X, np.percentile(X[learn], 90, axis=0))",
                "X = np.log(X)",
                "X = X / X.sum(axis=1, keepdims=True)",
            ],
            # A mere shift or scale would not do here: the next line would undo its leak.
            [
                "X = np.minimum(X, np.percentile(X, 90, axis=0))",
                "X = np.where(X > np.median(X, axis=0), 1, 0)",
            ],
            "learns a threshold for each column from all the rows, the test rows included",
            "That line changes the test rows, but learns nothing from them.",
            ("normalization#new-rows",),
        ),
        Line(
            [
                "X = nn.Standardizer().fit(X[learn]).transform(X)",
                "X = (X - X[learn].mean(axis=0)) / X[learn].std(axis=0)",
            ],
            [
                "X = nn.Standardizer().fit_transform(X)",
                "X = (X - X[learn].mean(axis=0)) / X.std(axis=0)",
            ],
            "lets the test rows help to set the scales: a small leak, but a needless one",
            "The test rows are scaled there, as they must be, but they do not set the scales.",
            ("normalization#new-rows",),
        ),
        Line(
            [
                "X = nn.PCA(3).fit(X[learn]).transform(X)",
                "X = nn.PCA(0.9).fit(X[learn]).transform(X)",
            ],
            ["X = nn.PCA(0.9).fit(X).transform(X)", "X = X[:, np.argsort(-abs(y @ X))[:3]]"],
            "lets the test rows help to choose what is kept of the inputs",
            "The test rows have no say in what that line keeps.",
            ("your-data#look-and-normalise",),
        ),
        Line(["net = nn.MLP(10, early_stopping=nn.EarlyStopping())"], []),
        Line(
            [fit.format("watch")],
            [fit.format("test")],
            "lets the test rows choose the step at which training stops",
            "The rows that choose the step come out of the training rows.",
            ("early-stopping#the-best-validation-error-is-too-low",),
        ),
        Line(["print(np.mean((net.predict(X[test]) - y[test]) ** 2))"], []),
    ]


def find_the_leak(rng: Generator) -> Problem:
    repeated, suspects = pick(rng, [True, False]), [1, 2, 4, 5, 6, 8]
    lines = dict(enumerate(script(repeated), start=1))
    answer = pick(rng, range(len(suspects) + 1))
    leak = suspects[answer] if answer < len(suspects) else None
    require(leak is None or lines[leak].leaky)
    code = "\n".join(
        pick(rng, line.leaky if n == leak else line.honest) for n, line in lines.items()
    )
    whose = "four stays each of 50 patients" if repeated else "one stay each of 200 patients"
    return Problem(
        "Find the leak",
        f"""A hospital wants to predict, on the day that a new patient arrives, the length `y` of
        their stay. Its table holds {whose}, in order of `patient`. On arrival it records `age`,
        `weight`, `pulse`, `fever` and the `deposit` paid. It also has the number of `meals` served
        during the stay, and the final `bill`. This script is meant to print an honest error.

        ```python
        {code}
        ```""",
        [
            Choice(
                "Which line, if any, has a leak, however small its effect?",
                [*(f"Line {n}" for n in suspects), "None"],
                answer,
                [LEAKS, *(lines[leak].reread if leak else [LOCKING])],
                {lines[n].defence: i for i, n in enumerate(suspects)},
            )
        ],
        """Ask three things. Is every input known in time? Are the test patients strangers? And
        would the trained model be the same if the test rows held other numbers?

        """
        + (
            f"Line {leak} {lines[leak].harm}. An honest line there is `{lines[leak].honest[0]}`."
            if leak
            else """Here all three answers are yes. Some lines change the test rows, but none
            learns from them."""
        ),
    )


SPLITS = ["Shuffled rows", "Whole shops", "Folds that run forwards"]
USES = [
    [
        "fill in scattered days of those two years, on which one of those shops lost its record",
        "check single days of those two years, picked at random, for the same shops' auditor",
    ],
    [
        "estimate what other shops, which kept no records, sold during the same two years",
        "rebuild the same two years for ten more of its shops, whose records were all lost",
    ],
    ["order next month's stock for the same shops", "plan the same shops' staff for next month"],
]
LIKENESS = [
    "are single days, among known days of known shops. Shuffled rows imitate that",
    "belong to shops that the model has never met. Only folds of whole shops imitate that",
    "come later than all the known ones. Only folds that run forwards imitate that",
]
SPOILERS = [
    "The stopping rule watched the error on it",
    "Twenty decays were tried on it, and the best was kept",
    "Its targets helped to pick ten inputs out of 500",
    "Each member predicted it, and the worst were dropped",
    "It was predicted after each redesign, until the error was low enough",
]
HARMLESS = [
    "The finished committee was tried on it twice, and never changed",
    "It was scaled with the training rows' statistics",
    "Each member of the finished committee predicted it, for a report",
    "Its gaps were filled with the training rows' medians",
]


def which_estimate(rng: Generator) -> Problem:
    use, clean = pick(rng, range(3)), pick(rng, range(4))
    errors = [pick(rng, range(20, 30)), *rng.choice(range(35, 60), 2, replace=False)]
    figures = zip(SPLITS, errors, strict=True)
    histories = [SPOILERS[i] for i in rng.permutation(len(SPOILERS))[:3]]
    if clean < 3:
        histories[clean] = pick(rng, HARMLESS)
    sets = "\n".join(f"- Set {i}: {history}." for i, history in enumerate(histories, start=1))
    return Problem(
        "Which estimate to trust",
        f"""A chain has the daily sales of {pick(rng, [30, 40, 60, 80])} shops for two years. It
        cross-validates one fixed recipe in three ways.

        {table(["Folds", "RMS error"], figures)}

        Later it builds a committee, and measures its error on three sets of held-out rows. All
        were split off in the right way, and none entered a gradient. But each has been used before.

        {sets}""",
        [
            Choice(
                f"The aim is to {pick(rng, USES[use])}. Which folds give the error to expect?",
                SPLITS,
                use,
                [
                    "validation#when-the-rows-are-not-independent",
                    LOCKING,
                ],
                {
                    "Shuffled rows ask about known shops, on days among known days.": 0,
                    "Folds of whole shops ask about new shops, in a known period.": 1,
                    "Forward folds ask about known shops, in a later period.": 2,
                },
            ),
            Choice(
                "On which set is the committee's error a fair estimate of that on new rows?",
                ["On set 1", "On set 2", "On set 3", "On none"],
                clean,
                [
                    "validation#choosing-is-fitting",
                    "early-stopping#the-best-validation-error-is-too-low",
                ],
                {
                    **{
                        f"Set {i + 1} helped to build the model. Choosing is fitting.": i
                        for i in range(3)
                    },
                    "One set changed nothing in the model. Being predicted does not spoil it.": 3,
                },
            ),
        ],
        f"""**(a)** The held-out rows must differ from the training rows as those of real use will.
        Here the rows to predict {LIKENESS[use]}, so expect about {errors[use]}. The other two
        figures are not wrong: they answer other questions.

        **(b)** A set is spoilt as soon as anything about the model is chosen by it, with a gradient
        or without. """
        + (
            f"Set {clean + 1} changed nothing in the model, and the other two did."
            if clean < 3
            else "That happened to all three, so each error is too low on average."
        ),
    )
