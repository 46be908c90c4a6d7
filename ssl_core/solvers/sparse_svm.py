"""A linear SVM for large sparse data, in memory that grows with the nonzeros.

It moves the last solve's α into the new bounds, and balances them to Σ αy = 0, which keeps the bias unpenalized. It
sets aside the points that rightly lie at a bound, and takes projected gradient steps on the others, each as long as the
curvature along the last suggests (Barzilai and Borwein 1988). Rows of unit length converge fastest.

A solve is not exact, so a swap that is a close call can turn out otherwise than on dense data. The previous model is
kept while it is the better one, so a swap never raises the objective.
"""

from collections import deque
from copy import copy
from typing import Any, Self

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.fields import LinearField

_TOLERANCE = 3e-3
"""A solve ends when no point is farther than this from where its dual says that it should lie."""
_MOST_PASSES = 200
_MOST_MOVES = 100
_REMEMBERED = 10


class SparseSvm:
    """The problem and the methods of `Svm`, solved in the dual to a tolerance. Each solve starts from the last."""

    def __init__(self, X: Any) -> None:
        self._X, n = X, X.shape[0]
        lengths = X.power(2).sum(axis=1)
        self._reach = 1 / np.maximum(lengths, 1e-3 * lengths.mean() or 1.0)
        """How far a dual must move to change its own point's score by 1."""
        self._duals, self._signs, self.costs = np.zeros(n), np.ones(n), np.zeros(n)
        self._weights, self._bias, self.scores = np.zeros(X.shape[1]), 0.0, np.zeros(n)
        self.converged = True

    def copy(self) -> Self:
        return copy(self)  # A solve replaces the arrays, and never changes them.

    def solve(self, signs: Floats, costs: Floats) -> Floats:
        signs, costs = np.array(signs, dtype=float), np.array(costs, dtype=float)
        low, high = np.minimum(signs * costs, 0), np.maximum(signs * costs, 0)
        had_slack = (np.abs(self._duals) == self.costs) & (signs * self.scores < 1)
        guess = np.where(had_slack, signs * costs, self._duals)
        duals = _balanced(guess, self._reach, low, high, 0.0, 0.0)[0]
        weights = duals @ self._X
        for _ in range(_MOST_PASSES):
            wanted = signs - self._X @ weights  # The bias that would put each point on its margin.
            floor, ceiling = _bias_range(wanted, duals, low, high)
            if floor - ceiling <= _TOLERANCE:
                break
            # Most duals rest at a bound, and only the others' rows are worth multiplying.
            rows = np.flatnonzero(((duals < high) & (wanted >= ceiling)) | ((duals > low) & (wanted <= floor)))
            duals[rows], weights = _descend(
                self._X[rows], duals[rows], weights, wanted[rows], self._reach[rows], low[rows], high[rows]
            )
        else:
            self.converged, wanted = False, signs - self._X @ weights
        self._duals, self._signs, self.costs = duals, signs, costs
        bias = _best_bias(wanted, signs, costs)
        scores = signs - wanted + bias
        # The last model stays if it is still the better one, so that a swap never raises the objective.
        if weights @ weights / 2 + costs @ np.maximum(1 - signs * scores, 0) < self.objective():
            self._weights, self._bias, self.scores = weights, bias, scores
        return self.scores

    def field(self, classes: tuple[int, int] | None = None) -> LinearField:
        return LinearField(self._weights, self._bias, classes=classes, margins=True)

    def objective(self) -> float:
        return float(self._weights @ self._weights / 2 + self.costs @ self.slacks())

    def slacks(self) -> Floats:
        return np.maximum(1 - self._signs * self.scores, 0)

    def duals(self) -> Floats:
        return self._duals


def _descend(
    X: Any, duals: Floats, weights: Floats, wanted: Floats, reach: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """Projected gradient steps on these rows' duals. The last step's curvature sets the next one's length."""
    columns, total, length, bias = X.T, duals.sum(), 1.0, float(wanted.mean())
    values = deque([0.0], maxlen=_REMEMBERED)
    for _ in range(_MOST_MOVES):
        step = length * reach
        target, bias = _balanced(duals + step * wanted, step, low, high, total, bias)
        move = target - duals
        change = columns @ move
        fall, curvature = (wanted - bias) @ move, change @ change
        if fall <= 0:
            break
        # A whole step may raise the objective, but not above its recent values.
        share = 1.0 if values[-1] - fall + curvature / 2 < max(values) else min(fall / curvature, 1.0)
        values.append(values[-1] - share * fall + share**2 * curvature / 2)
        duals = target if share == 1 else duals + share * move
        weights, wanted = weights + share * change, wanted - share * (X @ change)
        floor, ceiling = _bias_range(wanted, duals, low, high)
        if floor - ceiling <= _TOLERANCE / 2:
            break
        distance = move @ (move / reach)
        length = distance / max(curvature, 1e-6 * distance)
    return duals, weights


def _bias_range(wanted: Floats, duals: Floats, low: Floats, high: Floats) -> tuple[float, float]:
    """The least and the greatest bias that these duals allow. At the optimum, the first is not above the second."""
    return np.where(duals < high, wanted, -np.inf).max(), np.where(duals > low, wanted, np.inf).min()


def _balanced(
    values: Floats, rates: Floats, low: Floats, high: Floats, total: float, shift: float
) -> tuple[Floats, float]:
    """values − shift · rates within their bounds, at the shift that makes them sum to `total`; and that shift."""
    left, right = ((values - high) / rates).min(), ((values - low) / rates).max()
    for _ in range(100):  # Newton's method, or bisection where that would leave the bracket.
        moved = values - shift * rates
        clipped = np.minimum(np.maximum(moved, low), high)
        excess = clipped.sum() - total
        if excess**2 <= 1e-22 * (clipped @ clipped):
            break
        left, right = (shift, right) if excess > 0 else (left, shift)
        shift += excess / (rates @ (moved == clipped) or 1e-100)
        if not left < shift < right:
            shift = (left + right) / 2
    return clipped, shift


def _best_bias(wanted: Floats, signs: Floats, costs: Floats) -> float:
    """The bias with the least cost of slack, which is a weighted quantile; of several, the middle one."""
    order = np.argsort(wanted)
    passed, pull = costs[order].cumsum(), costs @ (signs > 0)
    places = passed.searchsorted([pull * (1 - 1e-12), pull * (1 + 1e-12)])
    return float(wanted[order.take(places, mode="clip")].mean())
