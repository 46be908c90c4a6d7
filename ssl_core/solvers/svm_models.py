"""The two forms of an SVM's weight vector w, with the linear algebra that `ssl_core.solvers.svm` needs of each."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.blas import dsymv, dtrsv
from scipy.linalg.lapack import dgeqrf, dorgqr

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import KernelField, LinearField, squared_distances

_RIDGE = 1e-12
_WIDEST = 1e8
_FEW = 12
"""Up to this many margin points, factoring anew is quicker than updating."""


class Move(NamedTuple):
    """The way to the best model that keeps the margin points where they are, if no other point changed sides."""

    duals: list[float]
    """Of the margin points, at the end of the move."""
    score_change: Floats | None = None
    """None if the model is there already."""
    curvature: float = 0.0
    """|Δw|², which is also how fast the objective falls at the start."""


def _places_gone(old: list[int], new: list[int]) -> list[int]:
    """What to delete from `old` to leave a beginning of `new`."""
    if old == new[: len(old)]:
        return []
    gone: list[int] = []
    for place, point in enumerate(old):
        kept = place - len(gone)
        if kept == len(new) or new[kept] != point:
            gone.append(place)
    return gone


def _bordered(triangle: Floats, column: Floats, corner: float) -> Floats:
    grown = np.zeros((len(column) + 1,) * 2, order="F")
    grown[:-1, :-1], grown[:-1, -1], grown[-1, -1] = triangle, column, corner
    return grown


class LinearModel:
    """w itself. Orthogonal projections keep their digits where the features' scales are extreme or unequal."""

    def __init__(self, X: Floats) -> None:
        self._origin, self.table = self._tabulate(X)
        """A column for each point."""
        # Shrinking the points lowers all costs alike. This far out, |w|² would be lost in rounding beside the slack.
        self._unit = max(float(abs(self.table).max()) / _WIDEST, 1.0)
        self.table /= self._unit
        self._weights = np.zeros(self.table.shape[0])
        self._factored: list[int] = []
        self._q = self._r = np.empty((0, 0))
        self.bias = 0.0

    def _tabulate(self, X: Floats) -> tuple[Floats, Any]:
        origin = X[0] + (X - X[0]).mean(axis=0)  # Exact for a constant column.
        return origin, np.ascontiguousarray((X - origin).T)

    def _point(self, point: int) -> Floats:
        return self.table[:, point]

    def _points(self, points: list[int]) -> Floats:
        return self.table.take(points, axis=1)

    def _products(self, weights: Floats) -> Floats:
        return weights.dot(self.table)

    def plan(self, margin: list[int], pulls: Floats, total_pull: float) -> Move:
        # The first margin point fixes the bias. The others confine Δw to be orthogonal to their offsets from it.
        anchor, held = self._point(margin[0]), len(margin) - 1
        change = self.table.dot(pulls) - total_pull * anchor - self._weights
        duals, noise = [-total_pull], 1e-28 * change.dot(change)
        if held:
            if margin != self._factored:
                self._factor(margin, anchor)
            along = change.dot(self._q)
            others = dtrsv(self._r, -along).tolist()
            duals = [-total_pull - sum(others), *others]
            if held == len(change):
                return Move(duals)
            change -= self._q.dot(along)
            change -= self._q.dot(change.dot(self._q))  # Again, for what rounding left.
        curvature = float(change.dot(change))
        if curvature <= noise:
            return Move(duals)
        self._change, self._bias_change = change, -float(change.dot(anchor))
        score_change = self._products(change)
        score_change += self._bias_change
        return Move(duals, score_change, curvature)

    def _factor(self, margin: list[int], anchor: Floats) -> None:
        """Keep `_q` and `_r` the QR factors of the offsets."""
        old, held = self._factored, len(margin) - 1
        if held > _FEW and margin[:-1] == old:
            rest, along = self._point(margin[-1]) - anchor, np.zeros(held - 1)
            for _ in range(2):
                part = rest.dot(self._q)
                rest, along = rest - self._q.dot(part), along + part
            length = float(np.linalg.norm(rest))
            self._q, self._r = np.vstack([self._q.T, rest / length]).T, _bordered(self._r, along, length)
        elif held > _FEW and len(gone := _places_gone(old, margin)) == len(old) - len(margin) == 1 and gone[0]:
            q, r = qr_delete(self._q, np.triu(self._r), gone[0] - 1, which="col", overwrite_qr=True, check_finite=False)
            self._q, self._r = q[:, :held], np.asfortranarray(r[:held])
        else:
            packed, reflectors = dgeqrf(self._points(margin[1:]) - anchor[:, None], 32 * held)[:2]
            self._q, self._r = dorgqr(packed, reflectors, 32 * held)[0], packed[:held]
        self._factored = margin.copy()

    def advance(self, share: float) -> None:
        self._weights = self._weights + share * self._change
        self.bias += share * self._bias_change

    def squared_norm(self) -> float:
        return float(self._weights.dot(self._weights))

    def field(self, shift: float, classes: tuple[int, int] | None) -> LinearField:
        weights = self._weights / self._unit
        return LinearField(weights, self.bias + shift - float(weights.dot(self._origin)), classes=classes, margins=True)


class SparseLinearModel(LinearModel):
    """The same for sparse points, which are not centered. Features that are zero throughout are left out."""

    def _tabulate(self, X: Any) -> tuple[Floats, Any]:
        self._n_features, self._used = X.shape[1], np.union1d(X.indices, [0])
        self._rows = X[:, self._used]
        return np.zeros(len(self._used)), self._rows.T  # The two share their values.

    def _point(self, point: int) -> Floats:
        cells, values = slice(*self.table.indptr[point : point + 2]), np.zeros(len(self._used))
        values[self.table.indices[cells]] = self.table.data[cells]
        return values

    def _points(self, points: list[int]) -> Floats:
        return np.column_stack([self._point(point) for point in points])

    def _products(self, weights: Floats) -> Floats:
        return self._rows @ weights

    def field(self, shift: float, classes: tuple[int, int] | None) -> LinearField:
        weights = np.zeros(self._n_features)
        weights[self._used] = self._weights / self._unit
        return LinearField(weights, self.bias + shift, classes=classes, margins=True)


class KernelModel:
    """w as a combination of the points' images under an RBF kernel."""

    def __init__(self, X: Floats, gamma: float) -> None:
        self._X, self._gamma = X.copy(), gamma
        n = X.shape[0]
        self.table = np.empty((n, n))
        """The kernel matrix."""
        for start in range(0, n, 64):
            # The floor keeps out subnormal numbers, which are slow.
            exponents = np.maximum(-gamma * squared_distances(X[start : start + 64], X), -100)
            np.exp(exponents, out=self.table[start : start + 64])
        np.fill_diagonal(self.table, 1 + _RIDGE)  # Duplicate points would make it singular.
        self._coefficients, self._values = np.zeros(n), np.zeros(n)
        self._pulls, self._pulled = np.zeros(n), np.zeros(n)
        self._factored: list[int] = []
        self._r = np.empty((0, 0))
        self.bias = 0.0

    def plan(self, margin: list[int], pulls: Floats, total_pull: float) -> Move:
        self._follow(pulls)
        self._factor(margin)
        places, value_change = np.array(margin), self._pulled - self._values
        # Solve K duals + Δb = −value_change on the margin, with Σ duals = −total_pull.
        ones, wanted = (dtrsv(self._r, side, trans=1) for side in (np.ones(len(margin)), -value_change[places]))
        self._bias_change = float((ones.dot(wanted) + total_pull) / ones.dot(ones))
        duals = dtrsv(self._r, wanted - self._bias_change * ones)
        self._value_change = value_change + self._combination(places, duals)
        self._change = pulls - self._coefficients
        self._change[places] += duals
        curvature = float(self._change.dot(self._value_change))
        return Move(duals.tolist(), self._value_change + self._bias_change, max(curvature, 1e-300))

    def _factor(self, margin: list[int]) -> None:
        """Keep `_r` the Cholesky factor of the margin points' kernel matrix. New points come last."""
        for place in reversed(_places_gone(self._factored, margin)):
            del self._factored[place]
            size = len(self._factored)
            r = qr_delete(
                np.eye(size + 1, order="F"), self._r, place, which="col", overwrite_qr=True, check_finite=False
            )
            self._r = np.asfortranarray(r[1][:size])
        for point in margin[len(self._factored) :]:
            along = dtrsv(self._r, self.table[point].take(self._factored), trans=1) if self._factored else np.empty(0)
            self._r = _bordered(self._r, along, max(1 + _RIDGE - along.dot(along), _RIDGE) ** 0.5)
            self._factored.append(point)

    def _combination(self, points: Ints, weights: Floats) -> Floats:
        """The weighted sum of those rows of the kernel matrix."""
        if 6 * len(points) < len(self.table):
            return weights.dot(self.table.take(points, axis=0))
        padded = np.zeros(len(self.table))
        padded[points] = weights
        return dsymv(1.0, self.table.T, padded)

    def _follow(self, pulls: Floats) -> None:
        """Keep `_pulled` equal to table @ pulls, from the few entries that changed."""
        changed = (pulls != self._pulls).nonzero()[0]
        if len(changed):
            self._pulled += self._combination(changed, pulls[changed] - self._pulls[changed])
        self._pulls = pulls.copy()

    def advance(self, share: float) -> None:
        self._coefficients = self._coefficients + share * self._change
        self._values += share * self._value_change
        self.bias += share * self._bias_change

    def squared_norm(self) -> float:
        return float(self._coefficients.dot(self._values))

    def field(self, shift: float, classes: tuple[int, int] | None) -> KernelField:
        return KernelField(self._X, self._coefficients, self.bias + shift, self._gamma, classes=classes, margins=True)
