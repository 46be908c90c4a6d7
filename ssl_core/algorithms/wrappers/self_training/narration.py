"""What is said about self-training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ssl_core.algorithms.svm.tsvm.narration import GUIDE as TSVM_GUIDE
from ssl_core.algorithms.wrappers.narration import confidences_at, describe_confidences
from ssl_core.algorithms.wrappers.trainers import Opinion
from ssl_core.arrays import Floats, Ints, in_mixed_units
from ssl_core.guide import Chart, Example, Family, Guide, Level, Practice, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice, Count, Number
from ssl_core.recording import Recording
from ssl_core.solvers.learners import LEARNERS
from ssl_core.steps import Focus, Step
from ssl_core.text import Text

NONE_SURE = Text("No guess is above the threshold, so this is the plain learner. Lower the threshold.")
UNSETTLED = Text("The pseudo-labels did not settle, so the relabeling was cut short.")
_SMALL_SPREAD = 0.5  # Below this, the margin at the usual cost is wider than the data.

_raising = partial(StepKind, "raise the weight", (7, 8), formula=r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu")
_result = partial(StepKind, "result", (9,), level=Level.ROUND, notable=True)
_LINES = {"confident": (1, 2, 3, 4, 6, 7, 9), "all": (1, 2, 3, 5, 6, 7, 9), "ramp": (1, 2, 3, 5, 6, 7, 8, 9)}

_STEPS = {
    "start": StepKind(
        "the data",
        (1,),
        "{labeled} points have a label and {unlabeled} {unlabeled:has|have} none. Can a learner teach itself?",
        Level.ROUND,
    ),
    "fit": StepKind(
        "first fit",
        (1,),
        "Train on the {labeled} labeled points alone.",
        Level.ROUND,
        notable=True,
    ),
    "pick": StepKind(
        "find the surest",
        (3, 4),
        "Round {round}: the learner is over {percent:g}% sure of {n} {n:point|points}.",
        practice=Practice("Click a point whose guess is adopted next."),
    ),
    "pick best": StepKind(
        "find the surest",
        (3, 4),
        "Round {round}: take the {n} surest {n:guess|guesses}.",
    ),
    "adopt": StepKind(
        "adopt",
        (4,),
        "Right or wrong, {n} {n:guess becomes a pseudo-label|guesses become pseudo-labels}, for good.",
        notable=True,
        formula=r"\hat{y} = \arg\max_y\ p(y \mid x)",
    ),
    "none sure": StepKind(
        "none is sure",
        (3, 7),
        "No other guess is over {percent:g}% sure, so the loop ends.",
    ),
    "label all": StepKind(
        "pseudo-labels",
        (3, 5),
        "Sure or not, every guess becomes a pseudo-label.",
        Level.ROUND,
        notable=True,
        formula=r"\hat{y} = \arg\max_y\ p(y \mid x)",
    ),
    "refit": StepKind(
        "refit",
        (6,),
        "Train again, trusting {pseudo} {pseudo:pseudo-label|pseudo-labels} like real labels.",
        Level.ROUND,
    ),
    "refit weighted": StepKind(
        "refit",
        (6,),
        "Train again: a pseudo-label weighs C~u~ = {cu}, a real label C~l~ = {cl}.",
        Level.ROUND,
    ),
    "relabel": StepKind(
        "relabel",
        (3, 5),
        "The new boundary disagrees with {n} {n:pseudo-label, so it changes|pseudo-labels, so they change}.",
        notable=True,
        practice=Practice("Click a point whose pseudo-label changes next."),
    ),
    "settled": StepKind("no change", (3, 7), "The learner agrees with every pseudo-label, so the loop ends."),
    "unsettled": StepKind(
        "cut short", (7,), "The pseudo-labels keep changing after {rounds} rounds, so the loop stops."
    ),
    "double": _raising("Nothing changes, so trust the pseudo-labels twice as much."),
    "reach": _raising("Nothing changes, so trust the pseudo-labels like real labels."),
    "done": _result("Done: nobody but the learner has checked these pseudo-labels."),
    "done with leftovers": _result(
        "Done: the {left} {left:point left over takes|points left over take} the learner's last guess."
    ),
    "plain": _result("No point is unlabeled, so the first learner is the answer."),
}

_PARAMS = (
    Choice(
        "strategy",
        "Strategy",
        "Adopt only the surest guesses, for good; or pseudo-label every point and revise, at full or growing weight.",
        options={"confident": "Confident points", "all": "All points", "ramp": "All, weight ramped"},
    ),
    Choice(
        "estimator",
        "Base learner",
        "Automatic is logistic regression for confident points, and the linear SVM for the other strategies.",
        options={AUTO: "Automatic", **LEARNERS},
        or_estimator=True,
    ),
    Number(
        "threshold",
        "Threshold τ",
        "A guess is adopted when the learner's confidence in it is above this.",
        slider=(0.5, 0.99),
        at_least=0,
        below=1,
        when=("strategy", ("confident",)),
    ),
    Count(
        "k_best",
        "Points per round",
        "Adopt this many of the surest guesses each round. With none, the threshold decides.",
        slider=(1, 100),
        log=True,
        optional=True,
        when=("strategy", ("confident",)),
    ),
    replace(
        TSVM_GUIDE.param("c_labeled"),
        tip="An SVM's cost of a labeled point's slack. Other learners use only the ratio of Cu to Cl.",
        advanced=True,
    ),
    replace(
        TSVM_GUIDE.param("c_unlabeled"),
        label="First weight C~u~",
        tip="The weight of a pseudo-label at the start. It doubles until it reaches Cl.",
        when=("strategy", ("ramp",)),
    ),
)


def _lines_in_use(params: Mapping[str, Any]) -> Sequence[int]:
    return _LINES[params["strategy"]]


GUIDE = Guide(
    name="self-training",
    place=1,
    title="Self-training",
    family=Family.WRAPPER,
    summary="A learner labels the unlabeled points itself, and is trained again on its own guesses.",
    assumption="The guesses that the learner is sure of are right.",
    fails="When early guesses are wrong: the learner is trained on them, and grows surer of its mistakes.",
    limits="100,000 points; 20,000 with nearest neighbors; 5,000 with the RBF SVM. With `k_best`, 1,000 rounds.",
    repeats={"adopt": "Adopt the surest guesses, and train again.", "relabel": "Relabel the points, and train again."},
    citation="Scudder (1965); Yarowsky (1995); exercise 13.8",
    example=Example("overlap"),
    baseline="the base learner",
    pseudocode=(
        "train on the labeled points",
        "repeat",
        "  guess the unlabeled points",
        "  ŷ = the surest guesses, for good",
        "  ŷ = every guess",
        "  train on the labels and ŷ",
        "until ŷ stays the same",
        "if C~u~ < C~l~, double C~u~; go to 2",
        "return ŷ; guess any points left",
    ),
    lines_in_use=_lines_in_use,
    steps=_STEPS,
    params=_PARAMS,
    hidden_marks=("margin",),
    charts=(
        Chart("Mean confidence", {"confidence": "unlabeled points"}, is_share=True),
        Chart("Pseudo-labels per round", {"changed": "adopted or changed"}),
    ),
)


def lower_threshold(p: Floats) -> Remedy:
    """To just below the confidence of the surest quarter."""
    return Remedy(Text("Lower the threshold"), {"threshold": (int(np.ceil(100 * np.quantile(p, 0.75))) - 1) / 100})


def starved(X: Floats, strategy: str) -> tuple[Text, Remedy | None]:
    if isinstance(X, np.ndarray) and (in_mixed_units(X) or X.std(axis=0).max() < _SMALL_SPREAD):
        warning = Text("A class got almost no unlabeled points. The features' units suit an SVM badly: standardize.")
        return warning, Remedy(Text("Standardize"), standardize=True)
    warning = Text("A class got almost no unlabeled points. Unless it is rare, the learner has taught itself mistakes.")
    careful = Remedy(Text("Adopt only sure guesses"), {"strategy": "confident", "estimator": AUTO})
    return warning, None if strategy == "confident" else careful


@dataclass(frozen=True, eq=False)
class Adopted(Facts):
    """The points that take their first pseudo-label at this step."""

    points: Ints


class Narrator:
    def __init__(self, model: Any, codes: Ints) -> None:
        self.model, self.codes = model, codes
        self.counts = {"labeled": (codes >= 0).sum(), "unlabeled": (codes < 0).sum()}

    def start(self) -> Step:
        return Step("start", self.counts, labels=self.codes)

    def fit(self, h: Opinion) -> Step:
        return self._fitted("fit", h, self.counts)

    def pick(self, surest: Ints) -> Step:
        say = {"n": len(surest), "percent": 100 * self.model.threshold, "round": self.model.n_iter_ + 1}
        if len(surest) == 0:
            return Step("none sure", say, metrics={"changed": 0})
        key = "pick" if self.model.k_best is None else "pick best"
        return Step(key, say, focus=Focus(surest))

    def adopt(self, surest: Ints, y_hat: Ints) -> Step:
        n = len(surest)
        return Step("adopt", {"n": n}, y_hat, metrics={"changed": n}, facts=Adopted(surest))

    def label_all(self, y_hat: Ints) -> Step:
        return Step("label all", labels=y_hat, facts=Adopted(np.flatnonzero(self.codes < 0)))

    def refit(self, h: Opinion, **weights: float) -> Step:
        key = "refit weighted" if self.model.strategy == "ramp" else "refit"
        return self._fitted(key, h, {"pseudo": (self.model.labeled_iter_ > 0).sum(), **weights})

    def relabel(self, changed: Ints, y_hat: Ints) -> Step:
        return Step(
            "relabel", {"n": len(changed)}, labels=y_hat, focus=Focus(changed), metrics={"changed": len(changed)}
        )

    def unsettled(self, rounds: int) -> Step:
        return Step("unsettled", {"rounds": rounds})

    def settled(self) -> Step:
        return Step("settled", metrics={"changed": 0})

    def higher_weight(self, Cu: float) -> Step:
        return Step("double" if Cu < self.model.c_labeled else "reach", {"cu": Cu}, metrics={"changed": 0})

    def done(self, y_hat: Ints, result: Ints) -> Step:
        if not self.counts["unlabeled"]:
            return Step("plain")
        left = np.flatnonzero(y_hat < 0)
        return Step(
            "done with leftovers" if len(left) else "done", {"left": len(left)}, labels=result, focus=Focus(left)
        )

    def _fitted(self, key: str, h: Opinion, say: dict[str, Any]) -> Step:
        is_charted = self.counts["unlabeled"] and self.model._is_watched
        metrics = {"confidence": h.sureness()[self.codes < 0].mean()} if is_charted else {}
        return Step(key, say, confidence=h.lead(), field=h.field, metrics=metrics)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    field = log[index].field
    if field is None:
        return [] if log.given[point] >= 0 else [Text("It has no pseudo-label yet: the labeled points come first.")]
    reasons = describe_confidences(field, log.X[[point]])
    if log.given[point] >= 0:
        return reasons
    changes = [change for change in log.history(point) if change[0] <= index]
    if not changes:
        return [*reasons, Text("It has no pseudo-label yet, so it plays no part in the fit.")]
    step, label = changes[-1]
    then = log[step]
    assert then.field is not None
    say = {"c": label, "step": step + 1, "confidence": confidences_at(then.field, log.X[[point]])[0, label]}
    if then.key == "adopt":
        reasons.append(
            Text("It was adopted for good as {c:class} at step {step}, with confidence {confidence}.", **say)
        )
    elif then.key == "done with leftovers":
        reasons.append(Text("It was never sure enough to be adopted, so it takes the last learner's guess."))
    else:
        reasons.append(Text("It became {c:class} at step {step}, with confidence {confidence}.", **say))
    return reasons
