"""The transductive SVM of figure 13.4."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.algorithms.svm.narration import check_share
from ssl_core.algorithms.svm.tsvm import doubts, narration
from ssl_core.algorithms.svm.tsvm import inside as tsvm_inside
from ssl_core.algorithms.svm.tsvm.problem import Problem
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import MarginClassifier
from ssl_core.params import AUTO, fixed
from ssl_core.solvers.svm import MOST_KERNEL_POINTS, STOPPED_SHORT, AnySvm, default_gamma, side_by_side, svm_for
from ssl_core.steps import Event, Step, Steps

_MOST_POINTS_FOR_FEW_SWAPS = 50_000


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
        Du, Cl, y = codes < 0, float(self.c_labeled), np.where(codes == positive, 1.0, -1.0)
        problem = Problem(svm, Du, Cl, self.balanced)
        tell = narration.Narrator(self, codes, problem, positive, y)
        f = problem.solve(y, Cu=0)  # 1
        yield tell.fit
        if not Du.any():
            return y
        y[Du] = self._pseudo_labels(f[Du], y[~Du])  # 2
        yield tell.pseudo_labels
        Cu = min(self.c_unlabeled, Cl)  # 3
        yield lambda: tell.first_cost(Cu)
        while Cu < Cl or self.last_solve:  # 4
            problem.solve(y, Cu)  # 5
            yield lambda: tell.solve(Cu)
            for i, j in problem.pairs(y, self.swaps_per_step):  # 6
                if self._is_watched:
                    yield lambda: tell.pairs(i, j)
                y[i] = -y[i]  # 7
                y[j] = -y[j]  # 8
                self.n_swaps_ += len(i)
                if self._is_watched:
                    yield lambda: tell.swap(i, j)
                problem.solve(y, Cu)  # 9
                yield tell.refit
            if problem.went_round:
                self._warn_unconverged(narration.CYCLE)
                yield Step("cycle")
            if Cu == Cl:
                break
            Cu = min(2 * Cu, Cl)  # 11
            yield lambda: tell.higher_cost(Cu)
        if not self._is_watched:
            yield tell.last_fit
        return y

    def _pseudo_labels(self, f: Floats, given: Floats) -> Floats:
        if self.start_ == "predicted":
            return np.where(f > 0, 1.0, -1.0)
        ranks = np.argsort(-f, kind="stable").argsort()
        return np.where(ranks < round((fixed(self.positive_share) or np.mean(given > 0)) * len(f)), 1.0, -1.0)

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        self.n_swaps_ = 0
        svm = svm_for(X, self.gamma_)
        yield lambda: narration.start(codes)
        if self.c_unlabeled >= self.c_labeled and not self.last_solve and (codes < 0).any():
            self._warn(narration.NO_LOOP, narration.lower_cost(self.c_labeled))
        if len(self.classes_) == 2:
            y = yield from self._separate(svm, codes, 1)
            self._field, result = svm.field(), (y > 0).astype(int)
            doubts.doubt_the_sides(self, X, codes, result)
            verdict = doubts.doubt_the_search(self, X, svm, codes, y)
            yield lambda: narration.done(codes, result, y * svm.scores, self.n_swaps_, verdict)
        else:
            turns = []
            for positive in range(len(self.classes_)):
                yield lambda: narration.next_class(codes, positive, len(self.classes_))
                y = yield from self._separate(svm, codes, positive)
                turns.append((svm.field(), svm.scores, y > 0))
            fields, f, claims = zip(*turns, strict=True)
            self._field = side_by_side(fields)
            result = np.where(codes >= 0, codes, _winners(np.array(f), np.array(claims)))
            doubts.doubt_the_sides(self, X, codes, result)
            yield lambda: narration.combine(result, f, claims, self._field, self.n_swaps_)
        if not svm.converged:
            self._warn_unconverged(STOPPED_SHORT)
        return result

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self.gamma_ = self._choose("gamma", lambda: default_gamma(X)) if self.kernel == "rbf" else None
        self.start_ = self._choose("start", lambda: "share" if X.shape[1] > X.shape[0] else "predicted")
        if self.start_ == "share" and len(self.classes_) == 2:
            self._choose("positive_share", codes[codes >= 0].mean)

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.kernel == "rbf":
            self._refuse_above(MOST_KERNEL_POINTS, X, narration.USE_LINEAR)
        elif self.swaps_per_step < narration.MANY_SWAPS:
            self._refuse_above(_MOST_POINTS_FOR_FEW_SWAPS, X, narration.SWAP_MORE)
        if self.start_ == "share":
            check_share(self.positive_share, len(self.classes_))

    def _takes_sparse(self) -> bool:
        return True


def _winners(f: Floats, claims: Mask) -> Ints:
    """The highest score wins among the classes that claim a point, or among all if none does."""
    # A point on two margins has two equal scores. The first class takes it, whatever the processor's rounding.
    return np.where(claims | ~claims.any(axis=0), f.round(6), -np.inf).argmax(axis=0)
