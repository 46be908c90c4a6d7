"""What is said about meanS3VM."""

from dataclasses import dataclass, replace

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.means3vm.solver import MeansFit, MeansSvm
from ssl_core.algorithms.svm.narration import POSITIVE_SHARE, cost, rbf_gamma, verdict
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.mark import Facts
from ssl_core.params import Choice
from ssl_core.recording import Recording
from ssl_core.steps import CLEAR, Centers, Step
from ssl_core.text import InputError, Text

GUIDE = Guide(
    name="means3vm",
    title="meanS3VM",
    family=Family.SVM,
    summary="Stands in for all unlabeled points with two class means, and widens the margin between those.",
    assumption="The classes' means lie far apart, and the labels show each class's true share.",
    fails="Classes whose means nearly coincide, or whose shares differ from those of the labels.",
    limits="At most 2,000 labeled points, and with the RBF kernel 5,000 points in all. The method agrees with the "
    "paper's abstract, but has not been checked against its equations.",
    repeats={"resplit": "Split again, and push the means apart."},
    citation="Li, Kwok and Zhou 2009",
    example=Example("overlap"),
    baseline="SVM",
    pseudocode=(
        "fit an SVM on the labeled points",
        "u^+^ = the positive share of the u points",
        "repeat",
        "  the u^+^ highest scores form one part",
        "  m^+^, m^−^ = the means of the two parts",
        "  refit, pushing m^+^ and m^−^ apart",
        "until the parts repeat",
        "label each point by f",
    ),
    steps={
        "start": StepKind(
            "fit the labels", (1,), "A plain SVM for {c:class} sees only the labeled points.", Level.ROUND
        ),
        "split": StepKind(
            "find two means",
            (2, 4, 5),
            "Split the unlabeled points by score, and keep only each part's mean.",
            Level.ROUND,
            notable=True,
        ),
        "push": StepKind(
            "push them apart",
            (6,),
            "Fit again, with a reward for a wide margin ρ between the means.",
            Level.ROUND,
            formula=r"\rho = \min(f(m^+),\ -f(m^-)) = $rho",
        ),
        "resplit": StepKind(
            "move the means",
            (4, 5),
            "The boundary moved to keep the means apart, so {pairs} {pairs:pair trades|pairs trade} classes.",
            Level.ROUND,
            formula=r"m^+ = \frac{1}{u^+} \sum \phi(x_j)",
        ),
        "repeat": StepKind("compare the parts", (7,), "The parts repeat, so the loop ends."),
        "done": StepKind(
            "label the points",
            (8,),
            "Done: {changed} {changed:point differs|points differ} from the plain SVM's answer.",
            Level.ROUND,
            notable=True,
        ),
    },
    params=(
        cost("c_labeled", "Label cost C~1~", "The price of a labeled point inside the margin.", (0.01, 1000)),
        cost(
            "c_means",
            "Mean reward C~2~",
            "The reward for a wide margin between the two means. Near 0 this is a plain SVM.",
            (0.01, 1000),
        ),
        Choice(
            "kernel",
            "Kernel",
            "With Linear, |w|² is multiplied by the total variance, so the costs mean the same at any scale. With RBF "
            "the means lie in the kernel's feature space, so they are not drawn.",
            options={"linear": "Linear", "rbf": "RBF"},
        ),
        rbf_gamma("The kernel is exp(−γ d²). Automatic: one over the total variance.", (0.001, 100), 1e100),
        POSITIVE_SHARE,
    ),
    charts=(Chart("Objective", {"objective": "objective"}), Chart("Gap between the means", {"gap": "along w"})),
)

FOR_MORE_POINTS = Text("The linear kernel takes far more.")
UNSETTLED = Text("The means did not settle. Try lower costs.")


def too_many_labels(limit: int, n: int) -> InputError:
    return InputError(
        "meanS3VM takes at most {limit} labeled points, and there are {n}. TSVM takes more.", limit=limit, n=n
    )


@dataclass(frozen=True, eq=False)
class Parts(Facts):
    c: int
    top: Mask
    """The unlabeled points whose mean stands for class `c`."""


@dataclass(frozen=True, eq=False)
class Fit(Facts):
    """`norm` is |w| in the units of the objective."""

    c: int
    f: Floats
    norm: float
    is_refit: bool


class Narrator:
    def __init__(self, X: Floats, codes: Ints, svm: MeansSvm, pair: tuple[int, int]) -> None:
        self._X, self._codes, self._svm, self._pair = X, codes, svm, pair

    def start(self, fit: MeansFit) -> Step:
        say = {"c": self._pair[1]}
        facts = Fit(self._pair[1], fit.f, fit.norm, is_refit=False)
        return Step("start", say, labels=self._codes, field=self._field(fit), centers=CLEAR, facts=facts)

    def split(self, means: Floats, earlier: list[Mask]) -> Step:
        top = means[:, 0] > 0
        return Step(
            "resplit" if earlier else "split",
            {"pairs": (top & ~earlier[-1]).sum()} if earlier else {},
            labels=sides.as_labels(self._codes, top, self._pair),
            centers=CLEAR if self._svm.gamma else Centers(means.T @ self._X, self._pair[::-1], joined=True),
            facts=Parts(self._pair[1], top),
        )

    def push(self, fit: MeansFit, means: Floats) -> Step:
        gap = fit.f @ means @ [1, -1] * self._svm.unit / (fit.norm or 1.0)
        say = {"rho": fit.rho}
        metrics, facts = {"objective": fit.objective, "gap": gap}, Fit(self._pair[1], fit.f, fit.norm, is_refit=True)
        return Step("push", say, field=self._field(fit), metrics=metrics, facts=facts)

    def repeat(self) -> Step:
        return Step("repeat")

    def done(self, supervised: list[MeansFit], f: Floats, field: Field) -> Step:
        say = {"changed": sides.changed(self._codes, np.column_stack([fit.f for fit in supervised]), f)}
        centers = None if len(supervised) == 1 else CLEAR
        return Step("done", say, sides.winners(self._codes, f), sides.leads(f), field=field, centers=centers)

    def _field(self, fit: MeansFit) -> Field:
        return replace(self._svm.field(fit.duals, fit.bias), classes=self._pair)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    frame = log[index]
    assert frame.field is not None
    scores = frame.field.scores(log.X)
    if frame.key == "done" and scores.shape[1] > 2:
        return [verdict(scores[point])]
    c, f = (frame.field.classes or (0, 1))[1], scores[:, 1]
    score = Text("Its score for class {c:class} is f = {f}.", c=c, f=float(f[point]))
    reasons = [verdict(scores[point]) if frame.key == "done" else score]
    parts = frame.get(Parts)
    if parts and parts.c == c and log.given[point] < 0:
        reasons.append(
            Text(
                "That ranks {rank} among the unlabeled points; a split gives the top {top} to the mean of {c:class}.",
                rank=1 + (f[log.given < 0] > f[point]).sum(),
                top=parts.top.sum(),
                c=c,
            )
        )
    return reasons
