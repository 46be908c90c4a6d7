"""What is said about the TSVM. The window reads it before it appears, so it loads no heavy library."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from ssl_core.algorithms.svm.narration import POSITIVE_SHARE
from ssl_core.algorithms.svm.sides import as_labels
from ssl_core.algorithms.svm.tsvm.problem import NO_SLACK, Costs, Problem
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field, lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, Practice, Remedy, StepKind
from ssl_core.params import AUTO, Choice, Count, Number, Switch
from ssl_core.recording import Recording
from ssl_core.steps import CLEAR, REST, UNDECIDED, Focus, Ring, Step, Tie
from ssl_core.text import Text

MANY_SWAPS = 50

USE_LINEAR = Text("Use the linear kernel, or label propagation.")
SWAP_MORE = Text("Set swaps_per_step to {n} or more.", n=MANY_SWAPS)
NO_LOOP = Text("Cu is not below Cl, so the loop never runs and this is a plain SVM. Lower Cu.")
CYCLE = Text("The swaps went round in a circle, so a stage was cut short.")
ONE_SIDED = Text(
    "The first SVM leaves a class almost no unlabeled points, and swaps cannot change the counts. "
    "If that is wrong, standardize the features, raise Cl, or start by share."
)
STUCK = Text("The search is stuck: no swap leads to the widest gap.")
STUCK_WARNING = Text(
    "The search is stuck: a boundary through the widest gap fits far better. Low density separation looks for such "
    "gaps."
)
COUNTS_HELD = Text("The widest gap needs other class counts, and swaps keep them.")
STANDARDIZE = Remedy(Text("Standardize"), standardize=True)
USE_LDS = Remedy(Text("Low density separation"), algorithm="lds")

_raising = partial(StepKind, "raise the cost", (10, 11), formula=r"C_u \leftarrow \min(2 C_u,\ C_l)")
_result = partial(StepKind, "result", (12,), level=Level.ROUND, notable=True)
_guessing = partial(StepKind, "pseudo-labels", (2,), level=Level.ROUND, notable=True)

_STEPS = {
    "start": StepKind(
        "the data", (1,), "{labeled} points have a label, and {unlabeled} {unlabeled:has|have} none.", Level.ROUND
    ),
    "next class": StepKind(
        "next class", (1,), "Class {number} of {classes}: {c:class} against the rest.", Level.ROUND, notable=True
    ),
    "fit": StepKind("plain SVM", (1,), "A plain SVM sees only the labeled points.", Level.ROUND, notable=True),
    "label": _guessing(
        "Each unlabeled point takes its side as a pseudo-label.", formula=r"\hat{y}_i = \mathrm{sign}\, f(x_i)"
    ),
    "label by share": _guessing("The {plus} highest scores get the pseudo-label {c:class}."),
    "cheap": StepKind(
        "first cost",
        (3,),
        "Pseudo-labels are guesses, so trust them little: C~u~ = {cu}, but C~l~ = {cl}.",
        formula=r"\xi_i = \max(0,\ 1 - \hat{y}_i f(x_i))",
    ),
    "solve": StepKind("solve", (4, 5), "Fit the boundary to all points, with C~u~ = {cu}.", Level.ROUND),
    "solve balanced": StepKind(
        "solve",
        (4, 5),
        "Fit the boundary to all points, with C~u~^+^ = {cu_plus} and C~u~^−^ = {cu}.",
        Level.ROUND,
        formula=r"C_u^+ = \min(C_u^- u_- / u_+,\ C_l)",
    ),
    "pair": StepKind(
        "find a pair",
        (6,),
        "{i:point} and {j:point} fit badly: their slacks ξ sum to over 2.",
        practice=Practice("Click the pair that swaps next.", 2),
    ),
    "many pairs": StepKind(
        "find pairs",
        (6,),
        "{pairs} pairs fit badly: the slacks ξ of each sum to over 2.",
        practice=Practice("Click two points that swap next.", 2),
    ),
    "swap": StepKind(
        "swap", (7, 8), "Swap their pseudo-labels to fit better: slack falls from {before} to {total}.", notable=True
    ),
    "swap many": StepKind(
        "swap", (7, 8), "Swap all {pairs} pairs: the sum of slacks falls from {before} to {total}.", notable=True
    ),
    "refit": StepKind("refit", (9,), "Fit the boundary to the new pseudo-labels."),
    "cycle": StepKind(
        "leave the cycle", (6, 10), "These pseudo-labels have been seen before at this C~u~, so the swapping stops."
    ),
    "double": _raising("No pair to swap. Trust the pseudo-labels more: C~u~ doubles to {cu}."),
    "stop": _raising("No pair to swap. C~u~ reaches C~l~, so the loop ends."),
    "reach": _raising("No pair to swap. C~u~ reaches C~l~, for a last stage that the book leaves out."),
    "done": _result("Done after {swaps} {swaps:swap|swaps}. {verdict}"),
    "done with strays": _result("Done after {swaps} {swaps:swap|swaps}. {verdict}"),
    "plain": _result("No point is unlabeled, so the ordinary SVM is the answer."),
    "combine": _result("Done after {swaps} {swaps:swap|swaps}. Each point was claimed by exactly one class."),
    "combine disputed": _result(
        "Done after {swaps} {swaps:swap|swaps}. The highest score settles {disputed} disputed {disputed:point|points}."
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
    place=1,
    title="Transductive SVM",
    family=Family.SVM,
    summary="Guesses the missing labels, then swaps pairs of guesses until a wide margin separates all points.",
    assumption="The boundary between the classes runs where there are few points.",
    fails="When the widest gap is not the class boundary, or the first guesses have the wrong class counts.",
    limits="5,000 points with the RBF kernel. With the linear one, 50,000 unless `swaps_per_step` is 50 or more.",
    repeats={"swap": "Swap badly fitting pairs, and refit.", "double": "Trust the pseudo-labels ever more."},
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
    hidden_marks=("support vectors",),
    charts=(Chart("Objective", {"objective": "objective"}, phases=("solve", "solve balanced")),),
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


def by_share(share: float | None) -> Remedy:
    """None is the share of the labels."""
    return Remedy(Text("Start by share"), {"start": "share", "positive_share": round(share, 5) if share else AUTO})


def start(codes: Ints) -> Step:
    return Step("start", {"labeled": (codes >= 0).sum(), "unlabeled": (codes < 0).sum()}, codes)


def next_class(codes: Ints, c: int, n_classes: int) -> Step:
    return Step("next class", {"c": c, "number": c + 1, "classes": n_classes}, codes, field=CLEAR, ring=CLEAR)


def done(codes: Ints, result: Ints, margins: Floats, swaps: int, verdict: Text | None) -> Step:
    """`verdict` says what went wrong, if that is known."""
    if (codes >= 0).all():
        return Step("plain")
    strays, focus = np.flatnonzero((codes < 0) & (margins < 0)), None
    if len(strays) and not verdict:
        focus = Focus(strays)
        verdict = Text(
            "{stray} {stray:pseudo-label stays|pseudo-labels stay} on the wrong side: swaps come only in pairs.",
            stray=len(strays),
        )
    say = {"swaps": swaps, "verdict": verdict or Text("Every pseudo-label agrees with the boundary.")}
    return Step("done with strays" if len(strays) else "done", say, result, focus=focus)


def combine(result: Ints, f: Sequence[Floats], claims: Sequence[Mask], field: Field, swaps: int) -> Step:
    say = {"swaps": swaps, "disputed": (np.sum(claims, axis=0) != 1).sum()}
    key = "combine disputed" if say["disputed"] else "combine"
    return Step(key, say, labels=result, confidence=lead(np.transpose(f)), field=field, ring=CLEAR)


class Narrator:
    """The steps of figure 13.4 for the class `positive`. `y` is the loop's own array, so it follows the swaps."""

    def __init__(self, model: Any, codes: Ints, problem: Problem, positive: int, y: Floats) -> None:
        self.model, self.codes, self.problem, self.svm, self.y = model, codes, problem, problem.svm, y
        self.pair = 0 if len(model.classes_) == 2 else REST, positive

    def fit(self) -> Step:
        return self._fitted("fit", {}, None, [Costs(self.problem.Cl)])

    def pseudo_labels(self) -> Step:
        key = "label" if self.model.start_ == "predicted" else "label by share"
        say = {"plus": (self.y[self.problem.Du] > 0).sum(), "c": self.pair[1]}
        return Step(key, say, labels=self._labels(), confidence=self.y * self.svm.scores)

    def first_cost(self, Cu: float) -> Step:
        return Step("cheap", {"cu": Cu, "cl": self.problem.Cl}, facts=self.problem.costs(self.y, Cu))

    def solve(self, Cu: float) -> Step:
        if not self.model._is_watched:
            return Step("solve")
        Cu_plus = self.problem.costs(self.y, Cu).Cu_plus
        key = "solve" if Cu_plus == Cu else "solve balanced"
        return self._fitted(key, {"cu": Cu, "cu_plus": Cu_plus}, self.y * self.svm.scores)

    def pairs(self, i: Ints, j: Ints) -> Step:
        points, ties = _joined(i, j)
        slacks = _figures(self.svm.slacks()[points].tolist(), lambda a, b: a > 0 and b > 0 and a + b > 2)
        focus = Focus(points, [Text("ξ = {slack}", slack=slack) for slack in slacks], ties)
        say = {"i": points[0], "j": points[1], "pairs": len(i)}
        shades = self.y * self.svm.scores
        shades[points] = 1  # At their own shade they would be too pale for the swap to show.
        return Step("pair" if len(i) == 1 else "many pairs", say, confidence=shades, focus=focus)

    def swap(self, i: Ints, j: Ints) -> Step:
        points, ties = _joined(i, j)
        old = self.svm.slacks()[points].tolist()
        before, total = _figures([sum(old), sum(max(2 - slack, 0.0) for slack in old)], lambda a, b: a > b)
        say = {"i": points[0], "j": points[1], "pairs": len(i), "before": before, "total": total}
        return Step("swap" if len(i) == 1 else "swap many", say, self._labels(), focus=Focus(points, ties=ties))

    def refit(self) -> Step:
        return self.last_fit() if self.model._is_watched else Step("refit")

    def last_fit(self) -> Step:
        """The only model that an unwatched run shows."""
        return self._fitted("refit", {}, self.y * self.svm.scores)

    def higher_cost(self, Cu: float) -> Step:
        if Cu == self.problem.Cl and not self.model.last_solve:
            return Step("stop", {"cu": Cu})
        return Step("double" if Cu < self.problem.Cl else "reach", {"cu": Cu}, facts=self.problem.costs(self.y, Cu))

    def _labels(self) -> Ints:
        # With two classes, the sides are the classes 0 and 1.
        return (self.y > 0).astype(np.int16) if self.pair[0] == 0 else as_labels(self.codes, self.y > 0, self.pair)

    def _fitted(self, key: str, say: dict[str, Any], margins: Floats | None, facts: Sequence[Costs] = ()) -> Step:
        ring, metrics = Ring(Text("support vectors"), self.svm.duals() != 0), {"objective": self.svm.objective()}
        field = self.svm.field(self.pair)
        return Step(key, say, confidence=margins, field=field, ring=ring, metrics=metrics, facts=facts)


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


def _joined(i: Ints, j: Ints) -> tuple[list[int], list[Tie]]:
    ties = list(map(Tie, i.tolist(), j.tolist()))
    return [point for tie in ties for point in (tie.point, tie.other)], ties


def _figures(values: list[float], claim: Callable[..., bool]) -> list[str]:
    """The values with two decimals, or with more if `claim` would be false of the first two after rounding."""
    for decimals in range(2, 9):
        form = f"z.{decimals}f"
        figures = [format(value, form) for value in values]
        if claim(*map(Decimal, figures[:2])):
            break
    return [figure.replace("-", "−") for figure in figures]
