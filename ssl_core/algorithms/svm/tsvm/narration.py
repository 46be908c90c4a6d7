"""What is said about the TSVM. The window reads it before it appears, so it loads no heavy library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ssl_core.algorithms.svm.narration import POSITIVE_SHARE
from ssl_core.algorithms.svm.sides import as_labels
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field, lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice, Count, Number, Switch
from ssl_core.recording import Recording
from ssl_core.steps import CLEAR, REST, UNDECIDED, Focus, Ring, Step, Tie
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.solvers.svm import AnySvm

NO_SLACK = 1e-6
"""A smaller slack is the solver's rounding."""
MANY_SWAPS = 50

USE_LINEAR = Text("Use the linear kernel, or label propagation.")
SWAP_MORE = Text("Set swaps_per_step to {n} or more.", n=MANY_SWAPS)
NO_LOOP = Text("Cu is not below Cl, so the loop never runs and this is a plain SVM. Lower Cu.")
CYCLE = Text("The swaps went round in a circle, so a stage was cut short.")
ONE_SIDED = Text(
    "The first SVM leaves a class almost no unlabeled points, and swaps cannot change the counts. "
    "If that is wrong, standardize the features, raise Cl, or start by share."
)
STANDARDIZE = Remedy(Text("Standardize"), standardize=True)
USE_LDS = Remedy(Text("Low density separation"), algorithm="lds")

_WORTH_SWAPPING = r"\xi_{$i1} + \xi_{$j1} - 2 = $excess > 0"
_raising = partial(StepKind, "raise the cost", (10, 11), formula=r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu")
_result = partial(StepKind, "result", (12,), level=Level.ROUND, notable=True)
_STAGES = ("solve", "solve balanced")

_STEPS = {
    "start": StepKind(
        "the data",
        (1,),
        "{labeled} points have a label and {unlabeled} {unlabeled:has|have} none. Where should the boundary go?",
        Level.ROUND,
    ),
    "next class": StepKind(
        "next class", (1,), "Class {number} of {classes}: {c:class} against the rest.", Level.ROUND, notable=True
    ),
    "fit": StepKind(
        "plain SVM",
        (1,),
        "An ordinary SVM sees only the {labeled} labeled points, and draws this boundary.",
        Level.ROUND,
        notable=True,
        formula=r"\frac{1}{2}\|w\|^2 + C_l \sum \xi_l = $objective",
    ),
    "label": StepKind(
        "pseudo-labels",
        (2,),
        "Each unlabeled point takes its side as a pseudo-label: {minus} for {other}, {plus} for {c:class}. "
        "These counts never change.",
        Level.ROUND,
        notable=True,
        formula=r"\hat{y}_i = \mathrm{sign}\, f(x_i)",
    ),
    "label by share": StepKind(
        "pseudo-labels",
        (2,),
        "Pseudo-labels go by rank of score: the top {plus} for {c:class}, the other {minus} for {other}. "
        "These counts never change.",
        Level.ROUND,
        notable=True,
    ),
    "cheap": StepKind(
        "first cost",
        (3,),
        "Pseudo-labels are only guesses: their slack costs C~u~ = {cu} at first, and a real label's C~l~ = {cl}.",
        formula=r"\xi_i = \max(0,\ 1 - y_i f(x_i))",
    ),
    "solve": StepKind(
        "solve",
        (4, 5),
        "Fit all points with C~u~ = {cu}. The objective is {objective}, with {support} support "
        "{support:vector|vectors}.",
        Level.ROUND,
        formula=r"\frac{1}{2}\|w\|^2 + C_l \sum \xi_l + C_u \sum \xi_u = $objective",
    ),
    "solve balanced": StepKind(
        "solve",
        (4, 5),
        "Fit all points, with cost {cu_plus} for positive pseudo-labels and {cu} for negative ones. "
        "The objective is {objective}.",
        Level.ROUND,
        formula=r"C_u^+ = \min(C_u^- u_- / u_+,\ C_l) = $cu_plus",
    ),
    "pair": StepKind(
        "find a pair",
        (6,),
        "{i:point} and {j:point} have opposite pseudo-labels and slacks {xi_i} + {xi_j} > 2: "
        "they would fit better the other way round.",
        formula=_WORTH_SWAPPING,
    ),
    "many pairs": StepKind(
        "find pairs",
        (6,),
        "{pairs} pairs have opposite pseudo-labels and slacks that sum to over 2. "
        "The worst is {i:point} and {j:point}: {xi_i} + {xi_j}.",
        formula=_WORTH_SWAPPING,
    ),
    "swap": StepKind(
        "swap",
        (7, 8),
        "Swap the pseudo-labels of {i:point} and {j:point}. Their total slack falls from {before} to {total}.",
        notable=True,
        formula=r"\hat{y}_{$i1} \leftarrow -\hat{y}_{$i1},\quad \hat{y}_{$j1} \leftarrow -\hat{y}_{$j1}",
    ),
    "swap many": StepKind(
        "swap",
        (7, 8),
        "Swap the pseudo-labels of all {pairs} pairs. Their total slack falls from {before} to {total}.",
        notable=True,
        formula=r"\hat{y}_i \leftarrow -\hat{y}_i,\quad \hat{y}_j \leftarrow -\hat{y}_j",
    ),
    "refit": StepKind(
        "refit",
        (9,),
        "Fit again with the new pseudo-labels. The objective falls by {drop}, to {objective}.",
        # Each point has its own cost here, since balanced costs differ between the two sides.
        formula=r"\frac{1}{2}\|w\|^2 + \sum C_i\, \xi_i = $objective",
    ),
    "cycle": StepKind(
        "leave the cycle", (6, 10), "These pseudo-labels have been seen before at this C~u~, so the swapping stops."
    ),
    "double": _raising("No more swaps at this cost. Trust the pseudo-labels more: C~u~ doubles to {cu}."),
    "stop": _raising("No more swaps at this cost. C~u~ reaches C~l~ = {cu}, so the loop ends."),
    "reach": _raising(
        "No more swaps at this cost. C~u~ reaches C~l~ = {cu}, for one last stage that the book leaves out."
    ),
    "done": _result("Done after {swaps} {swaps:swap|swaps}. {verdict}"),
    "done with strays": _result("Done after {swaps} {swaps:swap|swaps}. {verdict}"),
    "plain": _result("No point is unlabeled, so the ordinary SVM is the answer."),
    "combine": _result("Done after {swaps} {swaps:swap|swaps}. Each point was claimed by exactly one class."),
    "combine disputed": _result(
        "Done after {swaps} {swaps:swap|swaps}. The highest score settles the {disputed} {disputed:point|points} "
        "that no class, or several, claimed."
    ),
}

_PARAMS = (
    Number(
        "c_labeled",
        "Cost C~l~",
        "The cost of a labeled point's slack. Higher gives a narrower margin. Its effect depends on the data's scale.",
        slider=(0.01, 1000),
        log=True,
        above=0,
        at_most=1e9,
    ),
    Number(
        "c_unlabeled",
        "First cost C~u~",
        "The cost of an unlabeled point's slack at the start. It doubles until it reaches Cl.",
        slider=(1e-6, 0.5),
        log=True,
        above=0,
    ),
    Choice("kernel", "Kernel", "A straight boundary, or a curved one.", options={"linear": "Linear", "rbf": "RBF"}),
    Number(
        "gamma",
        "Kernel γ",
        "Higher lets the boundary bend more. Automatic is one over the total variance of the points.",
        slider=(0.01, 100),
        log=True,
        auto=True,
        above=0,
        when=("kernel", ("rbf",)),
    ),
    Choice(
        "start",
        "Start",
        "Swaps keep the class counts, so the first pseudo-labels fix them. Joachims gives each class a fixed share. "
        "Automatic: as predicted, unless there are more features than points.",
        options={AUTO: "Automatic", "predicted": "As predicted", "share": "By share"},
    ),
    replace(
        POSITIVE_SHARE,
        label="Positive share",
        tip="The share of the unlabeled points that the second class gets. Automatic is its share of the labels.",
        when=("start", ("share",)),
        advanced=True,
    ),
    Switch(
        "balanced",
        "Balanced costs",
        "Weigh the positive pseudo-labels so that both sides count equally (equation 13.10).",
        advanced=True,
    ),
    Count(
        "swaps_per_step",
        "Swaps per step",
        "The most pairs to swap before fitting again. The book swaps one; more is faster.",
        slider=(1, 100),
        log=True,
        advanced=True,
    ),
    Switch(
        "last_solve",
        "Solve at Cu = Cl",
        "Run one more stage once Cu has reached Cl. The book stops before it.",
        advanced=True,
    ),
)

GUIDE = Guide(
    name="tsvm",
    title="Transductive SVM",
    family=Family.SVM,
    summary="Guesses the missing labels, then swaps pairs of guesses until a wide margin separates all points.",
    assumption="The boundary between the classes runs where there are few points.",
    fails="When the widest gap is not the class boundary, or the first guesses have the wrong class counts.",
    limits="5,000 points with the RBF kernel. With the linear one, 50,000 unless `swaps_per_step` is 50 or more.",
    citation="Joachims (1999); figure 13.4",
    example=Example("overlap", {"seed": 5}),
    baseline="SVM",
    pseudocode=(
        "train an SVM on the labeled points",
        "ŷ = its guesses for the unlabeled points",
        "set C~u~ far below C~l~",
        "while C~u~ < C~l~",
        "  solve (13.9) for w, b, ξ, given ŷ",
        "  while ŷ~i~ ≠ ŷ~j~, ξ~i~, ξ~j~ > 0, ξ~i~ + ξ~j~ > 2",
        "    ŷ~i~ = −ŷ~i~",
        "    ŷ~j~ = −ŷ~j~",
        "    solve (13.9) with the new ŷ",
        "  end",
        "  C~u~ = min(2C~u~, C~l~)",
        "end",
    ),
    steps=_STEPS,
    params=_PARAMS,
    charts=(
        Chart("Objective", {"objective": "objective"}, stages=_STAGES),
        # Early swaps lower the objective by too little to see, since Cu is tiny then.
        Chart("Objective's drop in this stage / C~u~", {"descent": "objective"}, stages=_STAGES),
    ),
)


def lower_cost(Cl: float) -> Remedy:
    return Remedy(Text("Lower Cu"), {"c_unlabeled": Cl / 10_000})


def wrong_counts(found: int, better: int) -> Text:
    return Text(
        "The first SVM gave {found} unlabeled {found:point|points} to {c:class}, and swaps cannot change that count. "
        "With {better}, the boundary fits far better. Start by share.",
        found=found,
        better=better,
        c=1,
    )


def counts_miss_the_gap(found: int, better: int) -> Text:
    return Text(
        "Class {c:class} still has {found} {found:pseudo-label|pseudo-labels}. A boundary through the widest gap "
        "would give it {better}, but swaps keep the counts.",
        found=found,
        better=better,
        c=1,
    )


def stuck(objective: float, better: float) -> tuple[Text, Text]:
    """The last step's verdict, and the warning."""
    say = {"objective": objective, "better": better}
    return Text(
        "The search is stuck at an objective of {objective}: a boundary through the widest gap has only "
        "{better}, but no swap leads there.",
        **say,
    ), Text(
        "The search is stuck: its objective is {objective}, and a boundary through the widest gap has only "
        "{better}. Low density separation looks for such gaps.",
        **say,
    )


def by_share(share: float | None) -> Remedy:
    """None is the share of the labels."""
    return Remedy(Text("Start by share"), {"start": "share", "positive_share": round(share, 5) if share else AUTO})


def share_needs_two_classes() -> InputError:
    return InputError("positive_share is for two classes. Leave it automatic: the labels then give the shares.")


@dataclass(frozen=True)
class Costs(Facts):
    """What slack costs from this step on. Each first fit has Cu = 0."""

    Cl: float
    Cu: float = 0.0
    Cu_plus: float = 0.0


class Narrator:
    """The steps of `model` while `svm` fits the class `positive` against the other class, or against the rest."""

    def __init__(self, model: Any, svm: "AnySvm", codes: Ints, positive: int) -> None:
        self.model, self.svm, self.codes, self.unlabeled = model, svm, codes, codes < 0
        self.pair = 0 if len(model.classes_) == 2 else REST, positive

    def start(self) -> Step:
        return Step("start", {"labeled": (~self.unlabeled).sum(), "unlabeled": self.unlabeled.sum()}, self.codes)

    def cycle(self) -> Step:
        return Step("cycle")

    def next_class(self, c: int) -> Step:
        say = {"c": c, "number": c + 1, "classes": len(self.model.classes_)}
        return Step("next class", say, labels=self.codes, field=CLEAR, ring=CLEAR)

    def fit(self) -> Step:
        return self._fitted("fit", None, {"labeled": (~self.unlabeled).sum()}, {}, [Costs(self.model.c_labeled)])

    def pseudo_labels(self, y_hat: Floats) -> Step:
        other = Text("the rest") if self.pair[0] == REST else Text("{c:class}", c=0)
        guesses = y_hat[self.unlabeled]
        say = {"plus": (guesses > 0).sum(), "minus": (guesses < 0).sum(), "c": self.pair[1], "other": other}
        key = "label" if self.model.start_ == "predicted" else "label by share"
        return Step(key, say, labels=self._labels(y_hat), confidence=y_hat * self.svm.scores)

    def first_cost(self, Cu: float, Cu_plus: float) -> Step:
        return Step("cheap", {"cu": Cu, "cl": self.model.c_labeled}, facts=Costs(self.model.c_labeled, Cu, Cu_plus))

    def solve(self, y_hat: Floats, Cu: float, Cu_plus: float) -> Step:
        key = "solve" if Cu_plus == Cu else "solve balanced"
        return self._fitted(key, y_hat, {"cu": Cu, "cu_plus": Cu_plus}, {"descent": 0.0})

    def pairs(self, i: Ints, j: Ints, xi: Floats) -> Step:
        say, points, ties = _about(i, j)
        figures = _figures(xi[points].tolist(), lambda xi_i, xi_j: xi_i > 0 and xi_j > 0 and xi_i + xi_j > 2)
        say |= {"xi_i": figures[0], "xi_j": figures[1], "excess": xi[i[0]] + xi[j[0]] - 2}
        return Step("pair" if len(i) == 1 else "many pairs", say, focus=Focus(points, _notes(figures), ties))

    def swap(self, i: Ints, j: Ints, xi: Floats, y_hat: Floats) -> Step:
        say, points, ties = _about(i, j)
        old = xi[points].tolist()
        new = [max(2 - slack, 0.0) for slack in old]
        say["before"], say["total"], *figures = _figures([sum(old), sum(new), *new], lambda a, b: a > b)
        focus = Focus(points, _notes(figures), ties)
        return Step("swap" if len(i) == 1 else "swap many", say, self._labels(y_hat), focus=focus)

    def refit(self, y_hat: Floats, Cu: float, earlier: Sequence[float]) -> Step:
        """`earlier` has this stage's objectives so far."""
        objective = self.svm.objective()
        return self._fitted(
            "refit", y_hat, {"drop": earlier[-1] - objective}, {"descent": (objective - earlier[0]) / Cu}
        )

    def higher_cost(self, Cu: float, Cu_plus: float) -> Step:
        Cl = self.model.c_labeled
        if Cu == Cl and not self.model.last_solve:
            return Step("stop", {"cu": Cu})
        return Step("double" if Cu < Cl else "reach", {"cu": Cu}, facts=Costs(Cl, Cu, Cu_plus))

    def done(self, y_hat: Floats, verdict: Text | None) -> Step:
        """`verdict` says what went wrong, if that is known."""
        strays, swaps = np.flatnonzero(self.unlabeled & (y_hat * self.svm.scores < 0)), self.model.n_swaps_
        if not self.unlabeled.any():
            return Step("plain")
        if not verdict and len(strays):
            verdict = Text(
                "{stray} {stray:pseudo-label stays|pseudo-labels stay} on the wrong side of the boundary, since swaps "
                "come only in pairs.",
                stray=len(strays),
            )
        verdict = verdict or Text("The pseudo-labels are the answer, and all agree with the boundary.")
        say = {"swaps": swaps, "verdict": verdict}
        if len(strays):
            return Step("done with strays", say | {"stray": len(strays)}, focus=Focus(strays))
        return Step("done", say)

    def combine(self, result: Ints, f: Sequence[Floats], claims: Sequence[Mask], field: Field) -> Step:
        say = {"swaps": self.model.n_swaps_, "disputed": (np.sum(claims, axis=0) != 1).sum()}
        key = "combine disputed" if say["disputed"] else "combine"
        return Step(key, say, labels=result, confidence=lead(np.transpose(f)), field=field, ring=CLEAR)

    def _labels(self, y_hat: Floats) -> Ints:
        # With two classes, the sides are the classes 0 and 1.
        return (y_hat > 0).astype(np.int16) if self.pair[0] == 0 else as_labels(self.codes, y_hat > 0, self.pair)

    def _fitted(
        self,
        key: str,
        y_hat: Floats | None,
        say: dict[str, Any],
        metrics: dict[str, float],
        facts: Sequence[Facts] = (),
    ) -> Step:
        support, objective = self.svm.duals() != 0, self.svm.objective()
        return Step(
            key,
            {**say, "objective": objective, "support": np.count_nonzero(support)},
            confidence=None if y_hat is None else y_hat * self.svm.scores,
            field=self.svm.field(self.pair),
            ring=Ring(Text("support vectors"), support),
            metrics={"objective": objective, **metrics},
            facts=facts,
        )


def explain(log: Recording, index: int, point: int) -> list[Text]:
    frame = log[index]
    if frame.field is None:
        return [] if log.given[point] >= 0 else [Text("It has no pseudo-label yet: the labeled points come first.")]
    if frame.field.classes is None:
        scores = frame.field.scores(log.X[[point]])[0]
        ranked = [Text("{score} for class {c:class}", c=c, score=scores[c]) for c in np.argsort(-scores, kind="stable")]
        return [Text("The model's scores here: {scores}.", scores=ranked)]
    score, label = float(frame.field.scores(log.X[[point]])[0, 1]), frame.labels[point]
    if label == UNDECIDED:
        return [Text("Its score is f(x) = {f}. It has no pseudo-label yet and costs nothing.", f=score)]

    sign = 1 if label == frame.field.classes[1] else -1
    slack = max(0.0, 1 - sign * score)
    slack = slack if slack > NO_SLACK else 0.0
    f, xi = _figures([score, slack], lambda _, xi: (xi > 0, xi > 1) == (slack > 0, slack > 1))
    reasons = [Text("With y = {y:+d} and f(x) = {f}, its slack is ξ = {slack}.", y=sign, f=f, slack=xi)]
    if slack > 1:
        reasons.append(Text("It is on the wrong side of the boundary."))
    elif slack > 0:
        reasons.append(Text("It is on its own side, but inside the margin."))
    elif sign * score < 1 + NO_SLACK:
        reasons.append(Text("It sits exactly on the margin."))
    else:
        reasons.append(Text("It is beyond the margin, so it does not pull on the boundary."))
    # Only the last change counts: an earlier swap may belong to another class's turn.
    changes = [step for step, _ in log.history(point) if step <= index]
    if changes and log[changes[-1]].key in ("swap", "swap many"):
        reasons.append(Text("Its pseudo-label was last swapped at step {step}.", step=changes[-1] + 1))
    return reasons


def _about(i: Ints, j: Ints) -> tuple[dict[str, Any], list[int], list[Tie]]:
    ties = list(map(Tie, i.tolist(), j.tolist()))
    points = [point for tie in ties for point in (tie.point, tie.other)]
    return {"i": points[0], "j": points[1], "i1": points[0] + 1, "j1": points[1] + 1, "pairs": len(i)}, points, ties


def _notes(slacks: list[str]) -> list[Text]:
    return [Text("ξ = {slack}", slack=slack) for slack in slacks]


def _figures(values: list[float], claim: Callable[..., bool]) -> list[str]:
    """The values with two decimals, or with more if `claim` would be false of the first two after rounding."""
    for decimals in range(2, 9):
        form = f"z.{decimals}f"
        figures = [format(value, form) for value in values]
        if claim(*map(Decimal, figures[:2])):
            break
    return [figure.replace("-", "−") for figure in figures]
