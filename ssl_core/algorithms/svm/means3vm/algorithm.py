"""meanS3VM by alternating optimization (Li, Kwok and Zhou 2009)."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.means3vm import inside as views
from ssl_core.algorithms.svm.means3vm import narration
from ssl_core.algorithms.svm.means3vm.solver import MeansFit, MeansSvm
from ssl_core.algorithms.svm.narration import check_share
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import MarginClassifier
from ssl_core.params import AUTO, fixed
from ssl_core.solvers.svm import MOST_KERNEL_POINTS, default_gamma
from ssl_core.steps import Event, Steps

_MOST_LABELED = 2000
_MOST_ROUNDS = 200


@dataclass(eq=False, repr=False)
class MeanS3VM(MarginClassifier):
    """A semi-supervised SVM that sees the unlabeled points only through two estimated class means.

    It minimizes ½|w|² + C1 Σ hinge − C2 ρ subject to f(m⁺) ≥ ρ and f(m⁻) ≤ −ρ, alternating between the model and the
    split of the unlabeled points into parts of fixed sizes, whose means in feature space are m⁺ and m⁻. This agrees
    with the abstract of Li, Kwok and Zhou (2009), but has not been checked against their equations. More than two
    classes are fitted one against the rest.

    Parameters
    ----------
    c_labeled : float, default=10.0
        C1, the cost of the labeled points' slack.
    c_means : float, default=10.0
        C2, the reward for the margin between the means.
    kernel : {"linear", "rbf"}, default="linear"
        With the linear kernel |w|² is multiplied by the total variance, so the costs mean the same at any scale.
    gamma : float or "auto", default="auto"
        The RBF kernel is exp(−γ d²). Automatic: one over the total variance.
    positive_share : float or "auto", default="auto"
        With two classes, the share of the unlabeled points in the second. Automatic: its share of the labels.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    c_labeled: float = 10.0
    c_means: float = 10.0
    kernel: str = "linear"
    gamma: float | str | None = AUTO
    positive_share: float | str | None = AUTO

    def _alternate(
        self, svm: MeansSvm, y: Floats, fit: MeansFit, tell: narration.Narrator
    ) -> Generator[Event, None, MeansFit]:
        """One class against the rest, from the `fit` of line 1. `y` is ±1, and 0 where no label is given."""
        unlabeled, u = np.flatnonzero(y == 0), (y == 0).sum()
        if u < 2:
            return fit
        share = fixed(self.positive_share) or np.mean(y[y != 0] > 0)
        u_plus = int(np.clip(round(share * u), 1, u - 1))  # 2
        seen: list[Mask] = []
        while len(seen) < _MOST_ROUNDS:  # 3
            top = np.zeros(len(y), dtype=bool)
            top[unlabeled[np.argpartition(-fit.f[unlabeled], u_plus)[:u_plus]]] = True  # 4
            if any(np.array_equal(top, earlier) for earlier in seen):  # 7
                yield tell.repeat
                break
            means = np.column_stack([top / u_plus, ((y == 0) & ~top) / (u - u_plus)])  # 5
            yield lambda: tell.split(means, seen)
            seen.append(top)
            fit = svm.push_apart(y, means, self.c_labeled, self.c_means)  # 6
            yield lambda: tell.push(fit, means)
        if len(seen) == _MOST_ROUNDS or not fit.converged:
            self._warn_unconverged(narration.UNSETTLED)
        return fit

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        svm, supervised, fits = MeansSvm(X.copy(), self.gamma_), [], []
        for pair, y in sides.each(codes, len(self.classes_)):
            tell = narration.Narrator(X, codes, svm, pair)
            supervised.append(svm.fit_labels(y, self.c_labeled))  # 1
            yield lambda: tell.start(supervised[-1])
            fits.append((yield from self._alternate(svm, y, supervised[-1], tell)))
        self._field = svm.field(np.column_stack([fit.duals for fit in fits]), np.array([fit.bias for fit in fits]))
        f = np.column_stack([fit.f for fit in fits])
        yield lambda: tell.done(supervised, f, self._field)
        return sides.winners(codes, f)  # 8

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self.gamma_ = self._choose("gamma", lambda: default_gamma(X)) if self.kernel == "rbf" else None
        if len(self.classes_) == 2:
            self._choose("positive_share", codes[codes >= 0].mean)

    def _check(self, X: Floats, codes: Ints) -> None:
        check_share(self.positive_share, len(self.classes_))
        if self.kernel == "rbf":
            self._refuse_above(MOST_KERNEL_POINTS, X, narration.FOR_MORE_POINTS)
        if (codes >= 0).sum() > _MOST_LABELED:
            raise narration.too_many_labels(_MOST_LABELED, (codes >= 0).sum())
