"""The transductive SVM of figure 13.4."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np

from ssl_core.algorithms.svm.tsvm_guide import GUIDE
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.fields import KernelField, LinearField
from ssl_core.solvers.svm import MOST_KERNEL_POINTS, STOPPED_SHORT, Svm, default_gamma, side_by_side
from ssl_core.steps import CLEAR, REST, UNDECIDED, Event, Focus, Ring, Step, Steps, Tie
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_TOLERANCE = 1e-6
"""A smaller slack is the solver's rounding."""
_MOST_POINTS_FOR_FEW_SWAPS = 50_000
_MANY_SWAPS = 50
_ONE_SIDED = 0.2
"""Line 2 is one-sided if a side's share of the pseudo-labels is below this fraction of its share of the labels."""


class TSVM(Classifier):
    """Transductive SVM: pseudo-label the unlabeled points, then swap pairs of them while their cost grows.

    Features are never rescaled, and the costs depend on their scale. More than two classes are fitted one against
    the rest.

    Parameters
    ----------
    c_labeled : float, default=1.0
        Cl, the cost of a labeled point's slack.
    c_unlabeled : float, default=1e-4
        The first Cu, the cost of an unlabeled point's slack. It doubles until it reaches Cl.
    kernel : {"linear", "rbf"}, default="linear"
    balanced : bool, default=False
        Multiply the cost of the positive pseudo-labels by u⁻/u⁺, up to Cl (equation 13.10).
    swaps_per_step : int, default=1
        The most pairs that are swapped between two solves.
    gamma : float, optional
        γ of the RBF kernel. By default, one over the total variance of the points.
    start : {"predicted", "share"}, default="predicted"
        The first pseudo-labels: the supervised SVM's predictions, or, as Joachims has it, a fixed share of the
        top-scoring points. Swaps never change their counts.
    positive_share : float, optional
        With `start="share"` and two classes, the share of `classes_[1]`. By default, its share of the labels.
    last_solve : bool, default=False
        Run one more stage at Cu = Cl. Figure 13.4 stops before it.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given labels and the last pseudo-labels. A few can differ from `predict`, since swaps come in pairs.
    n_swaps_ : int
        The number of pairs that were swapped.
    """

    guide = GUIDE

    def __init__(
        self,
        c_labeled: float = 1.0,
        c_unlabeled: float = 1e-4,
        kernel: str = "linear",
        balanced: bool = False,
        swaps_per_step: int = 1,
        gamma: float | None = None,
        start: str = "predicted",
        positive_share: float | None = None,
        last_solve: bool = False,
    ) -> None:
        self.c_labeled = c_labeled
        self.c_unlabeled = c_unlabeled
        self.kernel = kernel
        self.balanced = balanced
        self.swaps_per_step = swaps_per_step
        self.gamma = gamma
        self.start = start
        self.positive_share = positive_share
        self.last_solve = last_solve

    def decision_function(self, X: Any) -> Floats:
        """f(x), which is positive for `classes_[1]`; with more classes, a column for each against the rest."""
        X = self._check_new(X)
        scores = self._field.scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.kernel == "rbf":
            self._refuse_above(MOST_KERNEL_POINTS, X, Text("Use the linear kernel, or label propagation."))
        elif self.swaps_per_step < _MANY_SWAPS:
            self._refuse_above(_MOST_POINTS_FOR_FEW_SWAPS, X, Text("Set swaps_per_step to {n} or more.", n=_MANY_SWAPS))
        if self.start == "share" and self.positive_share is not None and len(self.classes_) > 2:
            raise InputError("positive_share is for two classes. Leave it automatic: the labels then give the shares.")

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        self.n_swaps_ = 0
        svm = Svm(X, (self.gamma or default_gamma(X)) if self.kernel == "rbf" else None)
        unlabeled = codes < 0
        yield Step("start", {"labeled": (~unlabeled).sum(), "unlabeled": unlabeled.sum()}, labels=codes)

        if len(self.classes_) == 2:
            split = _Split(svm, codes, 0, 1)
            yield from self._separate(split)
            self._field, result = split.field(), split.labels()
            yield lambda: split.summary(self.n_swaps_)
        else:
            fields, scores, claims = [], [], []
            for positive in range(len(self.classes_)):
                split = _Split(svm, codes, REST, positive)
                say = {"c": positive, "number": positive + 1, "classes": len(self.classes_)}
                yield Step("next class", say, labels=codes, field=CLEAR, ring=CLEAR)
                yield from self._separate(split)
                fields.append(svm.field())
                scores.append(svm.scores)
                claims.append(split.signs > 0)
            self._field = side_by_side(fields)
            result = yield from self._combine(codes, np.array(scores), np.array(claims))

        if not svm.converged:
            self.converged_ = False
            self._warn(STOPPED_SHORT)
        return result

    def _separate(self, split: "_Split") -> Iterator[Event]:
        """Figure 13.4."""
        split.solve(self.c_labeled, 0, 0)
        yield lambda: split.fitted("fit", labeled=len(split.codes) - len(split.unlabeled))
        if len(split.unlabeled) == 0:
            return
        self._pseudo_label(split)
        yield lambda: split.labeled("label" if self.start == "predicted" else "label by share")

        c_unlabeled = min(self.c_unlabeled, self.c_labeled)
        if c_unlabeled == self.c_labeled and not self.last_solve:
            self._warn(Text("Cu is not below Cl, so the loop never runs and this is a plain SVM. Lower Cu."))
        yield Step("cheap", {"cu": c_unlabeled, "cl": self.c_labeled})
        while c_unlabeled < self.c_labeled:
            yield from self._stage(split, c_unlabeled)
            c_unlabeled = min(2 * c_unlabeled, self.c_labeled)
            key = "double" if c_unlabeled < self.c_labeled else "reach" if self.last_solve else "stop"
            yield Step(key, {"cu": c_unlabeled})
        if self.last_solve:
            yield from self._stage(split, c_unlabeled)

    def _pseudo_label(self, split: "_Split") -> None:
        scores = split.svm.scores[split.unlabeled]
        given_share = float(np.mean(split.codes[split.codes >= 0] == split.positive))
        if self.start == "predicted":
            is_positive = scores > 0
            found = is_positive.mean()
            if len(scores) > 1 and min(found / given_share, (1 - found) / (1 - given_share)) < _ONE_SIDED:
                self._warn(
                    Text(
                        "The first SVM puts nearly all unlabeled points on one side, and swaps cannot change the "
                        "counts. If that is wrong, standardize the features, raise Cl, or start by share."
                    )
                )
        else:
            share = given_share if self.positive_share is None else self.positive_share
            is_positive = np.zeros(len(scores), dtype=bool)
            is_positive[np.argsort(-scores, kind="stable")[: round(share * len(scores))]] = True
        split.assign(is_positive)

    def _stage(self, split: "_Split", c_unlabeled: float) -> Iterator[Event]:
        """Lines 5 to 10."""
        c_positive = c_unlabeled
        if self.balanced and len(split.plus) and len(split.minus):
            c_positive = min(c_unlabeled * len(split.minus) / len(split.plus), self.c_labeled)
        split.solve(self.c_labeled, c_positive, c_unlabeled)
        key = "solve" if c_positive == c_unlabeled else "solve balanced"
        yield lambda: split.fitted(key, cu=c_unlabeled, cu_plus=c_positive)

        seen = set()
        while (pairs := split.worst_pairs(self.swaps_per_step)) is not None:
            # Each swap lowers the objective, so only rounding could bring a labeling back.
            if (labeling := hash(np.packbits(split.signs > 0).tobytes())) in seen:
                self.converged_ = False
                self._warn(Text("The swaps went round in a circle, so a stage was cut short."))
                yield Step("cycle")
                return
            seen.add(labeling)
            yield lambda: split.chosen(pairs)
            split.swap(pairs)
            self.n_swaps_ += len(pairs.plus)
            yield lambda: split.swapped(pairs)
            split.svm.solve(split.signs, split.costs)
            yield lambda: split.fitted("refit")

    def _combine(self, codes: Ints, scores: Floats, claims: Ints) -> Generator[Event, None, Ints]:
        """The highest score wins among the classes that claim a point, or among all if none does."""
        # A point on two margins has two equal scores. The first class takes it, whatever the processor's rounding.
        winners = np.where(claims | ~claims.any(axis=0), scores.round(6), -np.inf).argmax(axis=0)
        result = np.where(codes >= 0, codes, winners)
        disputed = (claims.sum(axis=0) != 1).sum()
        yield lambda: Step(
            "combine disputed" if disputed else "combine",
            {"swaps": self.n_swaps_, "disputed": disputed},
            labels=result,
            confidence=np.diff(np.sort(scores, axis=0)[-2:], axis=0)[0],
            field=self._field,
            ring=CLEAR,
        )
        return result

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        frame = log[index]
        if frame.field is None:
            return [] if log.given[point] >= 0 else [Text("It has no pseudo-label yet: the labeled points come first.")]
        if frame.field.classes is None:
            return super().explain(log, index, point)
        score, label = float(frame.field.scores(log.X[[point]])[0, 1]), frame.labels[point]
        if label == UNDECIDED:
            return [Text("Its score is f(x) = {f}. It has no pseudo-label yet and costs nothing.", f=score)]

        sign = 1 if label == frame.field.classes[1] else -1
        slack = max(0.0, 1 - sign * score)
        slack = slack if slack > _TOLERANCE else 0.0
        f, xi = _figures([score, slack], lambda _, xi: (xi > 0, xi > 1) == (slack > 0, slack > 1))
        reasons = [Text("With y = {y:+d} and f(x) = {f}, its slack is ξ = {slack}.", y=sign, f=f, slack=xi)]
        if slack > 1:
            reasons.append(Text("It is on the wrong side of the boundary."))
        elif slack > 0:
            reasons.append(Text("It is on its own side, but inside the margin."))
        elif sign * score < 1 + _TOLERANCE:
            reasons.append(Text("It sits exactly on the margin."))
        else:
            reasons.append(Text("It is beyond the margin, so it does not pull on the boundary."))
        # Only the last change counts: an earlier swap may belong to another class's turn.
        changes = [step for step, _ in log.history(point) if step <= index]
        if changes and log.entries[changes[-1]].key in ("swap", "swap many"):
            reasons.append(Text("Its pseudo-label was last swapped at step {step}.", step=changes[-1] + 1))
        return reasons


@dataclass(slots=True)
class _Pairs:
    """Points that meet line 6, worst first, with their places in `_Split.plus` and `_Split.minus`."""

    plus: Ints
    minus: Ints
    plus_places: Ints
    minus_places: Ints


class _Split:
    """One two-class problem: its pseudo-labels, its SVM, and the steps that tell of them."""

    def __init__(self, svm: Svm, codes: Ints, negative: int, positive: int) -> None:
        self.svm, self.codes, self.negative, self.positive = svm, codes, negative, positive
        self.signs = np.where(codes == positive, 1.0, -1.0)
        self.unlabeled = np.flatnonzero(codes < 0)
        self.plus = self.minus = self.unlabeled[:0]
        self._told_objective = 0.0

    def assign(self, is_positive: Ints) -> None:
        self.plus, self.minus = self.unlabeled[is_positive], self.unlabeled[~is_positive]
        self.signs[self.plus] = 1

    def solve(self, c_labeled: float, c_plus: float, c_minus: float) -> None:
        self.costs = np.where(self.codes >= 0, float(c_labeled), 0.0)
        self.costs[self.plus], self.costs[self.minus] = c_plus, c_minus
        self.svm.solve(self.signs, self.costs)

    def worst_pairs(self, most: int) -> _Pairs | None:
        most = min(most, len(self.plus), len(self.minus))
        if most == 0:
            return None
        slack_plus, slack_minus = 1 - self.svm.scores.take(self.plus), 1 + self.svm.scores.take(self.minus)
        at_plus, at_minus = _largest(slack_plus, most), _largest(slack_minus, most)
        count = sum(
            min(first, second) > _TOLERANCE and first + second > 2 + _TOLERANCE
            for first, second in zip(slack_plus[at_plus].tolist(), slack_minus[at_minus].tolist(), strict=True)
        )
        at_plus, at_minus = at_plus[:count], at_minus[:count]
        return _Pairs(self.plus[at_plus], self.minus[at_minus], at_plus, at_minus) if count else None

    def swap(self, pairs: _Pairs) -> None:
        self.plus[pairs.plus_places], self.minus[pairs.minus_places] = pairs.minus, pairs.plus
        self.signs[pairs.plus], self.signs[pairs.minus] = -1, 1
        self.costs[pairs.plus], self.costs[pairs.minus] = self.costs[pairs.minus], self.costs[pairs.plus]

    def labels(self) -> Ints:
        labels = self.codes.copy()
        labels[self.plus], labels[self.minus] = self.positive, self.negative
        return labels

    def field(self) -> LinearField | KernelField:
        return replace(self.svm.field(), classes=(self.negative, self.positive))

    def fitted(self, key: str, **say: float) -> Step:
        support, objective = self.svm.duals() != 0, self.svm.objective()
        if key == "refit":
            say["drop"] = self._told_objective - objective
        self._told_objective = objective
        return Step(
            key,
            {**say, "objective": objective, "support": np.count_nonzero(support)},
            confidence=self.signs * self.svm.scores if len(self.plus) + len(self.minus) else None,
            field=self.field(),
            ring=Ring(Text("support vectors"), support),
            metrics={"objective": objective},
        )

    def labeled(self, key: str) -> Step:
        other = Text("the rest") if self.negative == REST else Text("{c:class}", c=self.negative)
        say = {"plus": len(self.plus), "minus": len(self.minus), "c": self.positive, "other": other}
        return Step(key, say, labels=self.labels(), confidence=self.signs * self.svm.scores)

    def chosen(self, pairs: _Pairs) -> Step:
        say, points, ties = _about(pairs)
        slacks = self._slacks(points, 1)
        figures = _figures(slacks, lambda xi_i, xi_j, *_: xi_i > 0 and xi_j > 0 and xi_i + xi_j > 2)
        say |= {"xi_i": figures[0], "xi_j": figures[1], "excess": slacks[0] + slacks[1] - 2}
        return Step("pair" if len(ties) == 1 else "many pairs", say, focus=Focus(points, _notes(figures), ties))

    def swapped(self, pairs: _Pairs) -> Step:
        say, points, ties = _about(pairs)
        slacks = self._slacks(points, 1)
        totals = [sum(self._slacks(points, -1)), sum(slacks)]
        say["before"], say["total"], *figures = _figures(totals + slacks, lambda before, after, *_: before > after)
        focus = Focus(points, _notes(figures), ties)
        return Step("swap" if len(ties) == 1 else "swap many", say, labels=self.labels(), focus=focus)

    def _slacks(self, points: list[int], side: int) -> list[float]:
        """With the present pseudo-labels, or with `side` -1 with their opposites."""
        return [max(1 - side * self.signs.item(point) * self.svm.scores.item(point), 0.0) for point in points]

    def summary(self, swaps: int) -> Step:
        if len(self.unlabeled) == 0:
            return Step("plain")
        stray = self.unlabeled[(self.signs * self.svm.scores)[self.unlabeled] < 0]
        if len(stray):
            return Step("done with strays", {"swaps": swaps, "stray": len(stray)}, focus=Focus(stray))
        return Step("done", {"swaps": swaps})


def _largest(values: Floats, count: int) -> Ints:
    """The places of the largest values, largest first."""
    if count == 1:
        return values.argmax(axis=0, keepdims=True)
    places = np.argpartition(-values, count - 1)[:count]
    return places[np.argsort(-values[places], kind="stable")]


def _about(pairs: _Pairs) -> tuple[dict[str, Any], list[int], list[Tie]]:
    ties = [Tie(i, j) for i, j in zip(pairs.plus.tolist(), pairs.minus.tolist(), strict=True)]
    points = [point for tie in ties for point in (tie.point, tie.other)]
    i, j = points[:2]
    return {"i": i, "j": j, "i1": i + 1, "j1": j + 1, "pairs": len(ties)}, points, ties


def _notes(slacks: list[str]) -> list[Text]:
    return [Text("ξ = {slack}", slack=slack) for slack in slacks]


def _figures(values: list[float], claim: Callable[..., bool]) -> list[str]:
    """The values with two decimals, or as many more as `claim` needs to hold of the figures that people read."""
    for decimals in range(2, 9):
        figures = [f"{value:z.{decimals}f}" for value in values]
        if claim(*map(Decimal, figures)):
            break
    return [figure.replace("-", "−") for figure in figures]
