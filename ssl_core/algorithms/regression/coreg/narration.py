"""What COREG says."""

from collections.abc import Sequence

import numpy as np

from ssl_core.algorithms.regression.coreg.tryouts import Tryout
from ssl_core.arrays import Floats
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Number
from ssl_core.recording import Recording
from ssl_core.solvers.neighbor_means import NeighborMean, Passed, Picks, Predictions, Regressors
from ssl_core.steps import CLEAR, UNDECIDED, Focus, Step
from ssl_core.text import InputError, Text

_K_TIP = "How many of the nearest labeled points this regressor averages."
_P_TIP = "The order of its Minkowski distance; 2 is the usual distance. With one feature, all orders are the same."
_FIT = r"h_j(x) = \frac{1}{k} \sum_{x_i \in N_j(x)} y_i"
_MEAN = r"h(x) = \frac{1}{2} (h_1(x) + h_2(x))"

GUIDE = Guide(
    name="coreg",
    title="COREG",
    family=Family.REGRESSION,
    summary="Two nearest-neighbor regressors guess values for each other.",
    assumption="Near points have near values, and a guess that fits its labeled neighbors is a good one.",
    fails="Labels that are too few or too noisy to show the shape. Then it gains nothing, or loses a little.",
    limits="A numeric target. With one feature the two distances are the same, so only the picks differ.",
    repeats={"pick": "Each teaches the other the guess that most lowers the error nearby."},
    citation="Zhou and Li 2005; section 13.7",
    baseline="the same two regressors",
    example=Example("sinc"),
    pseudocode=(
        "fit h~1~ and h~2~ on the labeled points",
        "repeat, at most T times",
        "  draw a pool of unlabeled points",
        "  for each regressor h~j~",
        "    guess ŷ = h~j~(u) for each u in the pool",
        "    Δ~u~ = how much (u, ŷ) lowers the error near u",
        "    pick the u with the largest Δ~u~ > 0",
        "  give each pick to the other regressor",
        "until neither has a pick",
        "predict the mean of h~1~ and h~2~",
    ),
    steps={
        "fit": StepKind(
            "fit",
            (1,),
            "Two regressors each average the {k} nearest of the {n} {n:label|labels}.",
            Level.ROUND,
            formula=_FIT,
        ),
        "pick": StepKind(
            "pick a point",
            (5, 6, 7),
            "Regressor {j} picks {u:point}, whose guess most lowers the error nearby.",
            formula=r"u^* = \arg\max_u\ \Delta_u",
        ),
        "none": StepKind(
            "find no point",
            (5, 6, 7),
            "Regressor {j} finds no guess that lowers the error.",
            formula=r"\max_u \Delta_u \leq 0",
        ),
        "teach": StepKind("teach the other", (8,), "Round {t}: {lessons}", Level.ROUND, formula=_FIT),
        "predict": StepKind(
            "predict",
            (9, 10),
            "{why} Predict the mean of the two.",
            Level.ROUND,
            notable=True,
            formula=_MEAN,
        ),
    },
    params=(
        Number("k1", "Neighbors of regressor 1", _K_TIP, slider=(1, 10), integer=True, at_least=1, at_most=100),
        Number("k2", "Neighbors of regressor 2", _K_TIP, slider=(1, 10), integer=True, at_least=1, at_most=100),
        Number("p1", "Distance order of regressor 1", _P_TIP, slider=(1, 10), at_least=1, at_most=10, advanced=True),
        Number("p2", "Distance order of regressor 2", _P_TIP, slider=(1, 10), at_least=1, at_most=10, advanced=True),
        Number(
            "pool_size",
            "Pool size",
            "How many unlabeled points are drawn for each round.",
            slider=(2, 200),
            integer=True,
            at_least=1,
            advanced=True,
        ),
        Number(
            "max_iter",
            "Most rounds",
            "With 0, the two regressors learn from the labels alone.",
            slider=(0, 200),
            integer=True,
            at_least=0,
        ),
        RANDOM_STATE,
    ),
    charts=(Chart("Gain of the best guess", {"gain 1": "regressor 1", "gain 2": "regressor 2"}),),
    inputs=("units",),
)


def bad_standardize(value: object) -> InputError:
    return InputError("standardize must be True, False or 'auto', not {value}.", value=repr(value))


def too_few_labels(k: int) -> Text:
    return Text(
        "Each regressor averages all of the labels, so its prediction is flat. Label more than {k} points.", k=k
    )


def _marked(kind: type[Picks], picks: Sequence[Tryout]) -> Picks:
    return kind([pick.point for pick in picks], [pick.value for pick in picks], [pick.by for pick in picks])


class Narrator:
    def __init__(self, X: Floats, n_given: int) -> None:
        self._X, self._n_given = X, n_given

    def start(self, h: Sequence[NeighborMean]) -> Step:
        k1, k2 = (min(member.k, self._n_given) for member in h)
        k = k1 if k1 == k2 else Text("{a} or {b}", a=k1, b=k2)
        say, no_classes = {"k": k, "n": self._n_given}, np.full(len(self._X), UNDECIDED)
        return Step("fit", say, labels=no_classes, regressors=Regressors(tuple(h), self._n_given))

    def pick(self, tryout: Tryout, picks: Sequence[Tryout]) -> Step:
        say = {"j": tryout.by + 1, "u": tryout.point}
        metrics = {f"gain {tryout.by + 1}": tryout.gain}
        if not tryout.is_picked:
            return Step("none", say, metrics=metrics, facts=tryout)
        focus = Focus([tryout.point], [Text("ŷ = {y}", y=tryout.value)])
        return Step("pick", say, metrics=metrics, facts=tryout, picks=_marked(Picks, picks), focus=focus)

    def teach(self, t: int, h: Sequence[NeighborMean], picks: Sequence[Tryout]) -> Step:
        if len(picks) == 2:
            lessons = Text("each regressor learns from the other's pick.")
        else:
            lessons = Text("regressor {j} learns from the other's pick.", j=2 - picks[0].by)
        model, passed = Regressors(tuple(h), self._n_given), _marked(Passed, picks)
        return Step("teach", {"t": t, "lessons": lessons}, regressors=model, picks=CLEAR, passed=passed)

    def end(self, t: int, result: Floats, ran_dry: bool, n_left: int) -> Step:
        if n_left == 0:
            why = Text("No unlabeled point is left.")
        elif ran_dry:
            why = Text("Neither regressor has a pick.")
        else:
            why = Text("The limit of {t} {t:round|rounds} is reached.", t=t)
        return Step("predict", {"why": why}, predictions=Predictions(result))


def history_of(log: Recording, index: int, point: int) -> list[Text]:
    """When the point was picked, or else how it did in the latest pool."""
    tryouts = log.stated(Tryout, index)
    for step, tryout in tryouts:
        if tryout.is_picked and tryout.point == point:
            facts = {"step": step + 1, "j": tryout.by + 1, "y": tryout.value, "gain": tryout.gain}
            return [Text("At step {step}, regressor {j} picked it with the guess {y}, for a gain of {gain}.", **facts)]
    if not tryouts or point not in (latest := tryouts[-1][1]).pool:
        return []
    gain = float(latest.gains[np.searchsorted(latest.pool, point)])
    facts = {"j": latest.by + 1, "gain": gain, "best": latest.gain}
    return [Text("When regressor {j} last tried it, its gain was {gain}, and the best was {best}.", **facts)]
