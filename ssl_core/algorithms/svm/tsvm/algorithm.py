"""The transductive SVM of figure 13.4."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ssl_core.algorithms.svm.sides import starves_a_class
from ssl_core.algorithms.svm.trying import first_that_mends
from ssl_core.algorithms.svm.tsvm import inside as tsvm_inside
from ssl_core.algorithms.svm.tsvm import narration
from ssl_core.algorithms.svm.tsvm.gaps import widest_gap
from ssl_core.algorithms.svm.tsvm.narration import NO_SLACK, Narrator
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import MarginClassifier
from ssl_core.params import AUTO, fixed, is_auto
from ssl_core.solvers.svm import MOST_KERNEL_POINTS, STOPPED_SHORT, AnySvm, default_gamma, side_by_side, svm_for
from ssl_core.steps import Event, Steps
from ssl_core.text import Text

_MOST_POINTS_FOR_FEW_SWAPS = 50_000
_MOST_POINTS_SEARCHED = 1_000
_SMALL_VARIANCE = 0.5
"""Below this mean variance of the features, standardizing makes slack dearer."""
_FAR_LOWER = 0.5
"""Another labeling is worth a warning if it brings the objective below this fraction of the run's."""


@dataclass(eq=False, repr=False)
class TSVM(MarginClassifier):
    """Transductive SVM: pseudo-label the unlabeled points, then swap pairs of them while their cost grows.

    Features are never rescaled, and the costs depend on their scale. More than two classes are fitted one against
    the rest. `X` may be a SciPy sparse matrix, which is never made dense.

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
    gamma : float or "auto", default="auto"
        γ of the RBF kernel. Automatic: one over the total variance of the points.
    start : {"auto", "predicted", "share"}, default="auto"
        The first pseudo-labels: the supervised SVM's predictions, or, as Joachims has it, a fixed share of the
        top-scoring points. Swaps never change their counts. Automatic: as predicted, but by share with more features
        than points, as in text, where the first SVM's counts are far off.
    positive_share : float or "auto", default="auto"
        With `start="share"` and two classes, the share of `classes_[1]`. Automatic: its share of the labels.
    last_solve : bool, default=False
        Run one more stage at Cu = Cl. Figure 13.4 stops before it.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given labels and the last pseudo-labels. A few can differ from `predict`, since swaps come in pairs.
    coef_, intercept_ : ndarray
        w and b of the linear kernel: one row for two classes, else a row for each class.
    start_, gamma_
        The values that were used. γ is None with the linear kernel.
    n_swaps_ : int
        The number of pairs that were swapped.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = tsvm_inside.VIEWS
    objective = staticmethod(tsvm_inside.objective)

    c_labeled: float = 1.0
    c_unlabeled: float = 1e-4
    kernel: str = "linear"
    balanced: bool = False
    swaps_per_step: int = 1
    gamma: float | str | None = AUTO
    start: str | None = AUTO
    positive_share: float | str | None = AUTO
    last_solve: bool = False

    def _separate(self, svm: AnySvm, codes: Ints, positive: int) -> Generator[Event, None, Floats]:
        """Figure 13.4, for the class `positive` against the rest. It returns ±1 for every point."""
        tell = Narrator(self, svm, codes, positive)
        Du, Cl = codes < 0, float(self.c_labeled)
        y_hat = np.where(codes == positive, 1.0, -1.0)
        svm.solve(y_hat, Cl * ~Du)  # 1
        yield tell.fit
        if not Du.any():
            return y_hat
        y_hat[Du] = self._pseudo_labels(svm.scores[Du], (y_hat[~Du] > 0).mean())  # 2
        yield lambda: tell.pseudo_labels(y_hat)
        Cu = min(self.c_unlabeled, self.c_labeled)  # 3
        Cu_plus = self._positive_cost(Cu, y_hat, Du)
        yield lambda: tell.first_cost(Cu, Cu_plus)
        while Cu < Cl or self.last_solve:  # 4
            C = np.where(Du, np.where(y_hat > 0, Cu_plus, Cu), Cl)
            svm.solve(y_hat, C)  # 5
            yield lambda: tell.solve(y_hat, Cu, Cu_plus)
            objectives, seen = [], set[int]()
            while pairs := _worst_pairs(xi := svm.slacks(), y_hat * Du, self.swaps_per_step):  # 6
                if self._is_repeated(y_hat, seen):
                    yield tell.cycle
                    break
                i, j = pairs
                yield lambda: tell.pairs(i, j, xi)
                y_hat[i], y_hat[j] = -1, 1  # 7, 8
                C[i], C[j] = Cu, Cu_plus
                self.n_swaps_ += len(i)
                yield lambda: tell.swap(i, j, xi, y_hat)
                objectives.append(svm.objective())
                svm.solve(y_hat, C)  # 9
                yield lambda: tell.refit(y_hat, Cu, objectives)
            if Cu == Cl:
                break
            Cu = min(2 * Cu, self.c_labeled)  # 11
            Cu_plus = self._positive_cost(Cu, y_hat, Du)
            yield lambda: tell.higher_cost(Cu, Cu_plus)
        return y_hat

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self.gamma_ = self._choose("gamma", lambda: default_gamma(X)) if self.kernel == "rbf" else None
        self.start_ = self._choose("start", lambda: "share" if X.shape[1] > X.shape[0] else "predicted")
        if self.start_ == "share" and len(self.classes_) == 2:
            self._choose("positive_share", codes[codes >= 0].mean)

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        self.n_swaps_ = 0
        svm = svm_for(X, self.gamma_)
        tell = Narrator(self, svm, codes, 1)
        yield tell.start
        if self.c_unlabeled >= self.c_labeled and not self.last_solve and (codes < 0).any():
            self._warn(narration.NO_LOOP, narration.lower_cost(self.c_labeled))
        if len(self.classes_) == 2:
            y_hat = yield from self._separate(svm, codes, 1)
            self._field, result = svm.field(), (y_hat > 0).astype(int)
            self._doubt_the_sides(X, codes, result)
            self._doubt_the_counts(svm, codes, y_hat)
            verdict = self._doubt_the_gap(X, svm, codes, result)
            yield lambda: tell.done(y_hat, verdict)
        else:
            turns = []
            for positive in range(len(self.classes_)):
                yield lambda: tell.next_class(positive)
                y_hat = yield from self._separate(svm, codes, positive)
                turns.append((svm.field(), svm.scores, y_hat > 0))
            fields, f, claims = zip(*turns, strict=True)
            self._field = side_by_side(fields)
            result = np.where(codes >= 0, codes, _winners(np.array(f), np.array(claims)))
            self._doubt_the_sides(X, codes, result)
            yield lambda: tell.combine(result, f, claims, self._field)
        if not svm.converged:
            self._warn_unconverged(STOPPED_SHORT)
        return result

    def _pseudo_labels(self, f: Floats, labeled_share: float) -> Floats:
        if self.start_ == "predicted":
            is_positive = f > 0
        else:
            is_positive = np.zeros(len(f), dtype=bool)
            count = round((fixed(self.positive_share) or labeled_share) * len(f))
            is_positive[np.argsort(-f, kind="stable")[:count]] = True
        return np.where(is_positive, 1.0, -1.0)

    def _positive_cost(self, Cu: float, y_hat: Floats, Du: Mask) -> float:
        """Equation 13.10."""
        if not self.balanced or (u_plus := np.count_nonzero(y_hat[Du] > 0)) in (0, u := np.count_nonzero(Du)):
            return Cu
        return min(Cu * (u - u_plus) / u_plus, self.c_labeled)

    def _is_repeated(self, y_hat: Floats, seen: set[int]) -> bool:
        """Whether `seen` has this labeling; if not, it is added. Only rounding can bring a labeling back."""
        if (labeling := hash(np.packbits(y_hat > 0).tobytes())) not in seen:
            seen.add(labeling)
            return False
        self._warn_unconverged(narration.CYCLE)
        return True

    def _doubt_the_sides(self, X: Floats, codes: Ints, result: Ints) -> None:
        """Only the result counts: a class that no line parts from the rest loses its own turn, yet may win points."""
        if self.start_ == "predicted" and starves_a_class(codes, result):
            is_small = not issparse(X) and 1 / default_gamma(X) < _SMALL_VARIANCE * X.shape[1]
            self._warn(narration.ONE_SIDED, narration.STANDARDIZE if is_small else narration.by_share(None))

    def _doubt_the_gap(self, X: Floats, svm: AnySvm, codes: Ints, result: Ints) -> Text | None:
        """For a line in the plane: if a gap has a far lower objective, say what kept the run from it."""
        is_planar, Du = not issparse(X) and X.shape[1] == 2 and self.kernel == "linear", codes < 0
        if not (is_planar and len(X) <= _MOST_POINTS_SEARCHED and Du.any()):
            return None
        (gap, on_its_side), objective = widest_gap(X, codes), svm.objective()
        if _FAR_LOWER * objective * gap**2 <= 2:  # A margin that fills the gap leaves no slack, and has |w| = 2 / gap.
            return None
        found, better = int(result[Du].sum()), on_its_side - int(codes[~Du].sum())
        shares = [narration.by_share(better / Du.sum())] if better != found and 0 < better < Du.sum() else []
        remedy = first_that_mends(self, shares, X, codes)
        if remedy:
            verdict = warning = narration.counts_miss_the_gap(found, better)
        else:
            verdict, warning = narration.stuck(objective, 2 / gap**2)
        if not self.warnings_:  # An earlier warning names a likelier cause.
            self._warn(warning, remedy or narration.USE_LDS)
        return verdict

    def _doubt_the_counts(self, svm: AnySvm, codes: Ints, y_hat: Floats) -> None:
        """If pseudo-labels end on the wrong side, line 2 may have fixed bad class counts. Try two other counts."""
        Du = np.flatnonzero(codes < 0)
        if self.start_ != "predicted" or self.warnings_ or (y_hat * svm.scores)[Du].min(initial=0) >= 0:
            return
        ranked = Du[np.argsort(-svm.scores[Du])]
        by_share = round(codes[codes >= 0].mean() * len(Du))
        near = np.arange(max(by_share // 2, 1), (by_share + len(Du) + 1) // 2)
        gaps = svm.scores[ranked[near - 1]] - svm.scores[ranked[near]]
        trial, y, lowest = svm.copy(), y_hat.copy(), {}
        for count in dict.fromkeys([by_share, *near[np.argsort(-gaps)[:1]].tolist()]):
            y[ranked[:count]], y[ranked[count:]] = 1, -1
            trial.solve(y, svm.costs)
            lowest[count] = trial.objective()
        best, found = min(lowest, key=lowest.__getitem__), int((y_hat[Du] > 0).sum())
        if best != found and lowest[best] < _FAR_LOWER * svm.objective():
            self._warn(
                narration.wrong_counts(found, best), narration.by_share(None if best == by_share else best / len(Du))
            )

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.kernel == "rbf":
            self._refuse_above(MOST_KERNEL_POINTS, X, narration.USE_LINEAR)
        elif self.swaps_per_step < narration.MANY_SWAPS:
            self._refuse_above(_MOST_POINTS_FOR_FEW_SWAPS, X, narration.SWAP_MORE)
        if self.start_ == "share" and not is_auto(self.positive_share) and len(self.classes_) > 2:
            raise narration.share_needs_two_classes()

    def _takes_sparse(self) -> bool:
        return True


def _worst_pairs(xi: Floats, sides: Floats, most: int) -> tuple[Ints, Ints] | None:
    """The positive and the negative points of the pairs that meet line 6, worst first. A labeled point's side is 0."""
    signed = xi * sides
    i, j = signed.argmax(0, keepdims=True), signed.argmin(0, keepdims=True)
    if most > 1:
        i, j = _above(signed, 2 - xi[j[0]])[:most], _above(-signed, 2 - xi[i[0]])[:most]
    slacks = zip(signed[i].tolist(), (-signed[j]).tolist(), strict=False)
    count = sum(xi_i > NO_SLACK and xi_j > NO_SLACK and xi_i + xi_j > 2 + NO_SLACK for xi_i, xi_j in slacks)
    return (i[:count], j[:count]) if count else None


def _above(values: Floats, floor: float) -> Ints:
    places = np.flatnonzero(values > max(floor, 0))
    return places[np.argsort(-values[places])]


def _winners(f: Floats, claims: Mask) -> Ints:
    """The highest score wins among the classes that claim a point, or among all if none does."""
    # A point on two margins has two equal scores. The first class takes it, whatever the processor's rounding.
    return np.where(claims | ~claims.any(axis=0), f.round(6), -np.inf).argmax(axis=0)
