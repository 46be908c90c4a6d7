"""Low density separation (Chapelle and Zien 2005): a transductive SVM, by gradient descent, on path distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.svm import SVC

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.low_density_separation import inside as views
from ssl_core.algorithms.svm.low_density_separation import narration
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import MarginClassifier
from ssl_core.params import AUTO
from ssl_core.solvers.paths import PathEmbedding, PathField, PathGraph, rho_by_neighbors
from ssl_core.steps import Steps

_MOST_POINTS = 3000
_SHARES_OF_C = [0.01 * 100 ** (stage / 11) for stage in range(1, 12)]
_MOST_OVERRULED = 0.25


@dataclass(eq=False, repr=False)
class LowDensitySeparation(MarginClassifier):
    """A transductive SVM on distances that are short within a dense region and long across a gap.

    Path distances are turned into coordinates by classical scaling. On them it minimizes
    ½|w|² + C Σ max(0, 1 − y f)² + C* Σ exp(−3f²), over the labeled and the unlabeled points in turn, as C* rises to C.
    The mean of f over the unlabeled points is held at the mean label. A new point is placed by its own cheapest paths
    to the known ones. More than two classes are fitted one against the rest.

    Parameters
    ----------
    rho : float or "auto", default="auto"
        A hop of length d costs exp(ρ d / m) − 1, where m is the mean distance. Automatic: in the plane, the exponent
        is 4 at the mean distance to a point's fifth neighbor, and ρ is at most 64. With more features, ρ is 4.
    cost : float or "auto", default="auto"
        C, in units of one over the total variance of the coordinates. Automatic: 1 in the plane. With more features
        10, since gaps are then less clean and the labels need more weight.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    rho_, cost_ : float
        The values that were used.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    rho: float | str | None = AUTO
    cost: float | str | None = AUTO

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        C, y, unlabeled = self.cost_, sides.targets(codes, len(self.classes_)), codes < 0
        graph = PathGraph(X, self.rho_)  # 1
        tell = narration.Narrator(codes, graph)
        yield from tell.paths()
        embedding = PathEmbedding(graph)  # 2 to 4
        # With a total variance of 1, C is the cost as given. With this origin, b is the mean f of the unlabeled points.
        origin = embedding.coordinates[unlabeled if unlabeled.any() else slice(None)].mean(axis=0)
        unit = float(np.sqrt(embedding.coordinates.var(axis=0).sum())) or 1.0
        Z, b = (embedding.coordinates - origin) / unit, y[~unlabeled].mean(axis=0)
        yield lambda: tell.embed(Z)

        def field() -> PathField:
            return PathField(embedding, w / unit, b - origin @ w / unit, margins=len(b) == 1)

        w, settled = descend(Z, y, b, C, 0.0, np.zeros((Z.shape[1], len(b))))  # 5
        f = supervised = Z @ w + b
        yield lambda: tell.supervised(narration.Separator(w, b, f, 0.0), field())
        for share in _SHARES_OF_C if unlabeled.any() else ():  # 6
            w, settled = descend(Z, y, b, C, share * C, w)  # 7, 8
            f = Z @ w + b
            yield lambda: tell.push(narration.Separator(w, b, f, share), field())

        self._field, self.converged_ = field(), settled
        if embedding.is_capped:
            self._warn(narration.GAP_TOO_WIDE, narration.lower_rho(graph))
        if not settled:
            self._warn(narration.UNSETTLED)
        if sides.changed(codes, supervised, f) > _MOST_OVERRULED * unlabeled.sum():
            self._warn(narration.OVERRULED, narration.weigh_the_labels(C, graph.rho))
        yield lambda: tell.done(supervised, f)
        return sides.winners(codes, f)  # 10

    def counterpart(self) -> Any:
        return SVC(C=100.0)

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self._refuse_above(_MOST_POINTS, X, narration.FOR_MORE_POINTS)  # The rule for ρ compares all pairs too.
        self.rho_ = self._choose("rho", lambda: rho_by_neighbors(X) if X.shape[1] <= 2 else 4.0)
        self.cost_ = self._choose("cost", lambda: 1.0 if X.shape[1] <= 2 else 10.0)


def descend(Z: Floats, targets: Floats, bias: Floats, cost: float, push: float, w: Floats) -> tuple[Floats, bool]:
    """A local minimum, from `w`, of ½|w|² + `cost` Σ hinge² + `push` Σ exp(−3f²); and whether it was reached."""
    labeled = targets[:, 0] != 0
    known, unknown, y, shape = Z[labeled], Z[~labeled], targets[labeled], w.shape

    def objective(flat: Floats) -> tuple[float, Floats]:
        """The columns are independent problems, so one descent on their sum solves them all."""
        w = flat.reshape(shape)
        slacks = np.maximum(1 - y * (known @ w + bias), 0)
        f = unknown @ w + bias
        crowding = np.exp(-3 * f * f)
        gradient = w - 2 * cost * (known.T @ (slacks * y)) - 6 * push * (unknown.T @ (f * crowding))
        return flat @ flat / 2 + cost * np.vdot(slacks, slacks) + push * crowding.sum(), gradient.ravel()

    found = minimize(objective, w.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 2000})
    # Status 2 is a line search that finds no more descent, which here is rounding at the minimum.
    return found.x.reshape(shape), found.status != 1
