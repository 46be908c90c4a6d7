"""S4VM, the sampling version (Li and Zhou 2011, 2015)."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils import check_random_state

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.narration import check_share
from ssl_core.algorithms.svm.s4vm import inside as views
from ssl_core.algorithms.svm.s4vm import narration
from ssl_core.algorithms.svm.s4vm.separators import (
    Search,
    UnitCube,
    automatic_gamma,
    best_worst_case,
    finish,
    gains,
    random_starts,
)
from ssl_core.algorithms.svm.s4vm.shares import better_share, is_held, least_counts
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import MarginClassifier
from ssl_core.fields import ModelField
from ssl_core.params import AUTO, fixed
from ssl_core.solvers.svm import Svm, side_by_side
from ssl_core.steps import Event, Steps

_MOST_POINTS = 3000


@dataclass(eq=False, repr=False)
class S4VM(MarginClassifier):
    """A transductive SVM that departs from the supervised one only where several good separators make that safe.

    If the true labeling is among its candidates and there are two classes, it is never less accurate than the
    supervised SVM (given `risk` ≥ 1). Every candidate is held near one class share, so a wrong share voids that.
    More than two classes are fitted one against the rest. The method says nothing of new points: `predict` gives the
    class of the nearest known point, or the supervised SVM's answer if no label was changed.

    Parameters
    ----------
    kernel : {"rbf", "linear"}, default="rbf"
        It sees each feature scaled to [0, 1].
    risk : float, default=3.0
        λ: how many mended errors one new error outweighs.
    n_candidates : int, default=10
        T, the most separators to keep.
    positive_share : float or "auto", default="auto"
        With two classes, the share of the unlabeled points in the second; a candidate may be 0.05 off. Automatic:
        that class's share of the labels; if one side leads by a single label, equal sides are allowed too.
    gamma : float or "auto", default="auto"
        The RBF kernel is exp(−γ d²). Automatic: one over the mean distance between the scaled points.
    n_starts : int, default=100
        N, the number of labelings that the search starts from.
    c_labeled, c_unlabeled : float, default=100.0 and 0.1
        C1 and C2, the costs of slack.
    random_state : int, RandomState or None, default=0
        Seeds the search.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    kernel: str = "rbf"
    risk: float = 3.0
    n_candidates: int = 10
    positive_share: float | str | None = AUTO
    gamma: float | str | None = AUTO
    n_starts: int = 100
    c_labeled: float = 100.0
    c_unlabeled: float = 0.1
    random_state: Any = 0

    def _improve(
        self, cube: UnitCube, y: Floats, y0: Floats, random: np.random.RandomState, tell: narration.Narrator
    ) -> Generator[Event, None, Floats]:
        """One class against the rest. `y` is ±1, and 0 where no label is given; `y0` is from line 1."""
        costs, least = np.where(y == 0, self.c_unlabeled, self.c_labeled), least_counts(y, fixed(self.positive_share))
        search = Search(cube.features, y, costs, random_starts(y, y0, self.n_starts, random))  # 2
        for t, moving in enumerate(search.rounds(least, random), start=1):  # 3 to 6
            yield from tell.round(t, moving, search)
        svm = Svm(cube.points, cube.gamma)
        candidates = finish(svm, search.representatives(self.n_candidates), y, costs, least)  # 7
        yield from tell.candidates(candidates)
        Z = np.array([candidate.signs for candidate in candidates])
        J = partial(gains, baseline=y0, candidates=Z, risk=self.risk)  # 8
        y_hat = best_worst_case(y0, Z, self.risk)  # 9
        if J(y_hat).min() < 0:  # 10: rounding the linear program's answer can spoil it.
            y_hat = y0
        yield lambda: tell.choice(Z, y_hat, J(y_hat))

        if not svm.converged:
            self._warn_unconverged(narration.UNSOLVED)
        if len(self.classes_) == 2 and (y_hat != y0).any() and is_held(Z, least):
            share = better_share(svm, y, y0, costs, candidates[0])
            self._warn(narration.HELD_BY_SHARE, narration.svms_share(share) if share else None)
        return y_hat  # 11

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        cube, labeled = UnitCube(X, self.kernel, fixed(self.gamma)), codes >= 0
        self.gamma_ = cube.gamma and self._choose("gamma", lambda: cube.gamma)
        random = check_random_state(self.random_state)
        fields, scores, chosen = [], [], []
        for pair, y in sides.each(codes, len(self.classes_)):
            svm = Svm(cube.points[labeled], cube.gamma)
            svm.solve(y[labeled], np.full(labeled.sum(), self.c_labeled))
            fields.append(svm.field())
            scores.append(fields[-1].scores(cube.points)[:, 1])
            y0 = np.where(labeled, y, np.where(scores[-1] > 0, 1.0, -1.0))  # 1
            tell = narration.Narrator(codes, cube, pair, fields[-1], scores[-1])
            yield tell.start
            chosen.append(y0 if labeled.all() else (yield from self._improve(cube, y, y0, random, tell)))

        # The classes that claim a point come first, and the supervised scores decide among them.
        f = np.column_stack(scores)
        labels = sides.winners(codes, f + np.column_stack(chosen) * (1 + np.abs(f).max()))
        changed = labels != sides.winners(codes, f)
        if changed.any():
            self._field = cube.unscaled(ModelField(KNeighborsClassifier(1).fit(cube.points, labels)))
        else:
            self._field = cube.unscaled(fields[0] if len(fields) == 1 else side_by_side(fields))
        yield lambda: tell.done(labels, changed, self._field)
        return labels

    def _counterpart_among(self, X: Floats) -> Any:
        """The SVM that gives y0."""
        scaler = MinMaxScaler().fit(X)
        gamma = fixed(self.gamma) or automatic_gamma(scaler.transform(X[:: 1 + (len(X) - 1) // _MOST_POINTS]))
        svm = SVC(C=self.c_labeled, kernel=self.kernel, gamma=gamma)
        return make_pipeline(FrozenEstimator(scaler), OneVsRestClassifier(svm))

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        if len(self.classes_) == 2:
            self._choose("positive_share", codes[codes >= 0].mean)

    def _check(self, X: Floats, codes: Ints) -> None:
        check_share(self.positive_share, len(self.classes_))
        self._refuse_above(_MOST_POINTS, X, narration.FOR_MORE_POINTS)
