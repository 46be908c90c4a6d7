"""The convex half of meanS3VM: the SVM that also pushes two fixed means apart.

Minimize ½|w|² + C1 Σ hinge − C2 ρ, with f(m⁺) ≥ ρ and f(m⁻) ≤ −ρ. The means' duals must sum to C2, which no plain
SVM solver can express. Written as (C2 ± τ) / 2 they leave one unknown τ, which acts like a point midway between them.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from ssl_core.arrays import Floats
from ssl_core.fields import KernelField, LinearField, squared_distances
from ssl_core.solvers.svm import Svm, default_gamma

_MOST_ITERATIONS = 100
_TOLERANCE = 1e-11


class MeansFit(NamedTuple):
    duals: Floats
    """Signed: w is the sum of the points, weighted by these."""
    bias: float
    f: Floats
    converged: bool
    rho: float = 0.0
    norm: float = 0.0
    """|w|"""
    objective: float = 0.0


class MeansSvm:
    """Fits f = Σ a k(x, ·) + b on fixed points. Without γ the kernel is linear, with a total variance of 1."""

    def __init__(self, X: Floats, gamma: float | None) -> None:
        self._X, self.gamma = X, gamma
        self._origin = X[0] + (X - X[0]).mean(axis=0)
        self.unit = 1.0 if self.gamma else default_gamma(X) ** -0.5
        self._points = (X - self._origin) / self.unit
        self._matrix = np.exp(-np.minimum(self.gamma * squared_distances(X, X), 100)) if self.gamma else None

    def fit_labels(self, y: Floats, C1: float) -> MeansFit:
        """The plain SVM. `y` is ±1, or 0 for an unlabeled point."""
        labeled, a = y != 0, np.zeros(len(y))
        svm = Svm(self._points[labeled], self.gamma)
        scores = svm.solve(y[labeled], np.full(labeled.sum(), C1))
        a[labeled] = svm.duals()
        g = self._times(a)
        bias = float(np.mean(scores - g[labeled]))
        return MeansFit(a, bias, g + bias, svm.converged, norm=max(float(a @ g), 0.0) ** 0.5)

    def push_apart(self, y: Floats, means: Floats, C1: float, C2: float) -> MeansFit:
        """`means` has a column for m⁺ and one for m⁻, with each point's weight in that mean."""
        labeled, to_means = y != 0, self._times(means)
        known = self._points[labeled]
        among = known @ known.T if self._matrix is None else self._matrix[np.ix_(labeled, labeled)]
        gram = np.block([[among, to_means[labeled]], [to_means[labeled].T, means.T @ to_means]])
        fit = push_means_apart(gram, y[labeled], C1, C2)
        a = means @ fit.duals[-2:]
        a[labeled] = fit.duals[:-2]
        return fit._replace(duals=a, f=self._times(a) + fit.bias)

    def _times(self, a: Floats) -> Floats:
        return self._points @ (self._points.T @ a) if self._matrix is None else self._matrix @ a

    def field(self, a: Floats, bias: Floats | float) -> LinearField | KernelField:
        if self.gamma:
            return KernelField(self._X, a, bias, self.gamma)
        weights = self._points.T @ a / self.unit
        return LinearField(weights, bias - self._origin @ weights)


def push_means_apart(gram: Floats, y: Floats, c_labeled: float, c_means: float) -> MeansFit:
    """`gram` holds the inner products of the labeled points, m⁺ and m⁻, in that order. `y` is ±1."""

    def merged(rows: Floats) -> Floats:
        return np.concatenate([rows[:-2], rows[-2:].mean(axis=0, keepdims=True)])

    apart = c_means / 2 * (gram[-2] - gram[-1])
    x, bias, converged = _solve_box(
        merged(merged(gram).T),
        np.append(y, 0) - merged(apart),
        np.append(np.minimum(y * c_labeled, 0), -c_means),
        np.append(np.maximum(y * c_labeled, 0), c_means),
    )
    duals = np.append(x[:-1], [(x[-1] + c_means) / 2, (x[-1] - c_means) / 2])
    g = gram @ duals
    squared_norm, rho = max(float(duals @ g), 0.0), float(min(g[-2] + bias, -g[-1] - bias))
    objective = squared_norm / 2 + c_labeled * np.maximum(1 - y * (g[:-2] + bias), 0).sum() - c_means * rho
    return MeansFit(duals, bias, g + bias, converged, rho, squared_norm**0.5, float(objective))


def _solve_box(Q: Floats, p: Floats, low: Floats, high: Floats) -> tuple[Floats, float, bool]:
    """Minimize ½xᵀQx − pᵀx with low ≤ x ≤ high and Σx = 0, by Mehrotra's interior-point method.

    The equality's multiplier is the bias. Where a range of biases is optimal, it ends inside that range.
    """
    n, sign = len(p), np.array([[1.0], [-1.0]])
    x, bias = (low + high) / 2, 0.0
    room = np.array([x - low, high - x])
    prices = np.maximum(sign * (Q @ x - p), 0) + 1 + np.abs(p).max()
    system = np.ones((n + 1, n + 1))
    system[:n, :n], system[n, n] = Q, 0
    left = 1.0  # The share of the first point's violation of Σx = 0 and of stationarity that remains.

    def direction(goal: Floats | float) -> tuple[Floats, Floats, Floats, float]:
        """Newton's step toward room · prices = `goal`, and how much of it keeps both positive."""
        step = lu_solve(factors, np.append((sign * goal / room).sum(axis=0) - slope, -x.sum()), check_finite=False)
        room_step = sign * step[:n]
        price_step = (goal - prices * room_step) / room - prices
        return step, room_step, price_step, 1 / max(1.0, (-room_step / room).max(), (-price_step / prices).max())

    for _ in range(_MOST_ITERATIONS):
        slope, gap = Q @ x - p + bias, float((room * prices).sum())
        if left < 1e-9 and gap < _TOLERANCE * (np.abs(x) @ (1 + np.abs(p)) + high[-1]):
            return x, bias, True
        system[np.arange(n), np.arange(n)] = Q.diagonal() * (1 + 1e-14) + (prices / room).sum(axis=0)
        factors = lu_factor(system, check_finite=False)
        _, room_step, price_step, share = direction(0.0)
        centering = (((room + share * room_step) * (prices + share * price_step)).sum() / gap) ** 2
        step, room_step, price_step, share = direction(
            max(centering, 1e-3) * gap / (2 * n) - share * room_step * price_step
        )
        share *= 0.99
        x, bias, left = x + share * step[:n], bias + share * float(step[n]), left * (1 - share)
        room, prices = room + share * room_step, prices + share * price_step
    return x, bias, False
