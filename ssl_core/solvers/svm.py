"""An exact SVM solver that starts each solve from the last one.

It minimizes ½‖w‖² + Σ c_i max(0, 1 − y_i f(x_i)), with a cost for each point and no penalty on the bias, by an
active-set method on the primal. A point lies beyond its margin (α = 0), short of it (α = c), or is held exactly on it.
While no point changes its state, the objective is quadratic. Three steps repeat:

1. Plan: one small linear system gives the best model that keeps the held points on the margin.
2. Move toward it while the objective falls. The slope jumps where a point crosses its margin, so sorting the crossings
   gives the exact minimum. If the move stops at a crossing, that point is held.
3. At the planned model, release the held point whose α lies farthest outside [0, c]. If none does, it is optimal.

Why not LIBSVM: TSVM solves again after every swap, and in the primal any model is a valid start, where SMO must first
repair its constraints. A swap's test, ξ_i + ξ_j > 2, is often a close call, and is sure to lower the objective only if
the solve ends at the optimum and not at a tolerance. A linear model holds at most d + 1 points, so NumPy is fast
enough, and unscaled features do not slow a direct solve.

Copies of points, or a lattice, would reach the margin all at once, so each point's margin differs from 1 by a fixed
amount of its own, at most 1e-8. Of a range of equally good biases it takes the middle one, as LIBSVM does. The linear
model centers the points and updates QR factors, since a Gram matrix would lose features of unequal scales. Those
factors are dense, and nearly every text lies on the margin, so large sparse data goes to `SparseSvm`.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import KernelField, LinearField
from ssl_core.solvers.sparse_svm import SparseSvm
from ssl_core.solvers.svm_models import KernelModel, LinearModel, SparseLinearModel
from ssl_core.text import Text

MOST_KERNEL_POINTS = 5_000
"""The RBF kernel's matrix is held whole."""
STOPPED_SHORT = Text("The SVM solver stopped short of the optimum. Lower the costs, or standardize.")
"""The warning for an `Svm` that has not `converged`."""

_JITTER = 1e-8
_MOST_FACTOR_CELLS = 250_000


def default_gamma(X: Any) -> float:
    """One over the total variance, so that the kernel's width follows the data."""
    variances = X.power(2).mean(axis=0) - X.mean(axis=0) ** 2 if issparse(X) else (X - X[0]).var(axis=0)
    variance = float(variances.sum())
    return 1 / variance if variance > 1e-300 else 1.0


def side_by_side(fields: Sequence[LinearField | KernelField]) -> LinearField | KernelField:
    """One field from those of each class against the rest, all from the same points and kernel."""
    first, biases = fields[0], np.array([field.bias for field in fields])
    columns = np.column_stack([f.weights if isinstance(f, LinearField) else f.coefficients for f in fields])
    if isinstance(first, LinearField):
        return LinearField(columns, biases)
    return KernelField(first.basis, columns, biases, first.gamma)


class Svm:
    """Minimizes ½|w|² + Σ cost · max(0, 1 − sign · f(x)) on fixed points, again and again, with a free bias.

    The kernel is linear, or with `gamma` exp(−γ|x − x'|²).

        svm = Svm(X)
        scores = svm.solve(signs, costs)    # f at every point; a point of cost 0 plays no part
        svm.field(), svm.objective(), svm.duals()

    `converged` turns False, for good, if a solve runs out of moves.
    """

    def __init__(self, X: Floats, gamma: float | None = None) -> None:
        n, linear = X.shape[0], SparseLinearModel if issparse(X) else LinearModel
        self._model = linear(X) if gamma is None else KernelModel(X, gamma)
        self.converged = True
        self._most_moves = 1000 + 50 * min(n, X.shape[1] if gamma is None else n)
        # Each point has a margin of its own, a hair from 1, so that no two reach theirs at the same moment.
        self._widths: Floats = 1 + _JITTER * np.random.default_rng(0).uniform(-1, 1, int(n))
        self._signs = np.ones(n)
        self._targets = self._widths.copy()
        self._residuals = self._widths.copy()
        """Target minus score."""
        self._sides = np.ones(n)
        """The sign of each residual, and 0 for the points that are held on the margin."""
        self._margin: list[int] = []
        self._margin_duals: list[float] = []
        self._rounding = 0.0
        self._slacks: Floats | None = None
        self._objective: float | None = None

    def copy(self) -> "Svm":
        """A solver that goes its own way from here, without a second table of the points."""
        return deepcopy(self, {id(self._model.table): self._model.table})

    def solve(self, signs: Floats, costs: Floats) -> Floats:
        """Every point's score. `signs` are ±1, and each sign needs a point of positive cost."""
        self._pose(signs, costs)
        for _ in range(self._most_moves):
            if not self._margin:
                self._move_bias()
            elif self._move() and not self._release():
                break
        else:
            self.converged = False
            self._margin_duals = [0.0] * len(self._margin)
        self._shift = self._bias_freedom() / 2
        self.scores = self._targets - self._residuals
        if self._shift:
            self.scores += self._shift
        self._slacks = self._objective = None
        return self.scores

    def field(self, classes: tuple[int, int] | None = None) -> LinearField | KernelField:
        """The model as it is now; later solves do not change it."""
        return self._model.field(self._shift, classes)

    def objective(self) -> float:
        if self._objective is None:
            self._objective = self._model.squared_norm() / 2 + float(self.costs.dot(self.slacks()))
        return self._objective

    def slacks(self) -> Floats:
        if self._slacks is None:
            self._slacks = np.maximum(1 - self._signs * self.scores, 0)
        return self._slacks

    def duals(self) -> Floats:
        """Sign times α: w is the sum of the points weighted by these. Those that are not 0 mark the support vectors."""
        duals = self._pulls.copy()
        for point, dual in zip(self._margin, self._margin_duals, strict=True):
            duals[point] = dual if abs(dual) > self._rounding else 0
        return duals

    def _pose(self, signs: Floats, costs: Floats) -> None:
        self.costs = np.array(costs, dtype=float)
        flipped = (signs != self._signs).nonzero()[0]
        if len(flipped):
            self._signs = np.array(signs, dtype=float)
            targets = self._targets[flipped]
            self._targets[flipped] = -targets
            self._residuals[flipped] = residuals = self._residuals[flipped] - 2 * targets
            self._sides[flipped] = np.copysign(1, residuals)
            self._margin = [point for point in self._margin if not self._sides[point]]
        # A point off the margin has a known dual: its signed cost if it has slack, else 0.
        self._pulls = (self._signs + self._sides) * self.costs
        self._pulls *= 0.5
        self._pulls[self._margin] = 0

    def _move(self) -> bool:
        """Go toward the best model for the present sides, as far as the objective falls. True on arrival."""
        self._margin_duals, change, curvature = self._model.plan(self._margin, self._pulls, float(self._pulls.sum()))
        if change is None:
            return True
        ahead = self._residuals - change
        crossing = (ahead * self._sides < 0).nonzero()[0]
        if len(crossing) == 0:
            self._residuals = ahead
            self._model.advance(1.0)
            return True

        # Along the move the slope is −curvature · (1 − share), and it jumps up wherever a point crosses its margin.
        rates = change[crossing]
        shares = self._residuals[crossing] / rates
        order = shares.argsort()
        crossing, shares = crossing[order], shares[order]
        jumps = (self.costs[crossing] * np.abs(rates[order])).cumsum()
        passed = int((jumps + curvature * shares).searchsorted(curvature))
        share = 1 - float(jumps[passed - 1]) / curvature if passed else 1.0
        self._cross(crossing[:passed])
        if passed < len(crossing) and shares[passed] < share:
            share = float(shares[passed])
            self._hold(int(crossing[passed]))
        self._residuals -= share * change
        self._model.advance(share)
        return False

    def _move_bias(self) -> None:
        """With no point on the margin, the best bias puts one there."""
        total = float(self._pulls.sum())
        direction = 1.0 if total >= 0 else -1.0
        crossing = (self._sides == direction).nonzero()[0]
        crossing = crossing[(direction * self._residuals[crossing]).argsort()]
        jumps = self.costs[crossing].cumsum()
        passed = int(jumps.searchsorted(min(max(abs(total), 1e-300), jumps[-1])))
        shift = float(self._residuals[crossing[passed]])
        self._cross(crossing[:passed])
        self._hold(int(crossing[passed]))
        self._residuals -= shift
        self._model.bias += shift

    def _cross(self, points: Ints) -> None:
        if len(points):
            self._sides[points] = sides = -self._sides[points]
            self._pulls[points] = 0.5 * self.costs[points] * (self._signs[points] + sides)

    def _hold(self, point: int) -> None:
        self._margin.append(point)
        self._sides[point] = self._pulls[point] = 0

    def _release(self) -> bool:
        """Let go the margin point whose α is farthest outside [0, cost]. False if none is: the model is optimal."""
        signs, costs = self._signs.take(self._margin).tolist(), self.costs.take(self._margin).tolist()
        alphas = [sign * dual for sign, dual in zip(signs, self._margin_duals, strict=True)]
        excesses = [max(-alpha, alpha - cost) for alpha, cost in zip(alphas, costs, strict=True)]
        self._rounding = 1e-13 * (float(self._pulls.dot(self._signs)) + sum(map(abs, alphas)))
        worst = excesses.index(max(excesses))
        if excesses[worst] <= self._rounding:
            return False
        point, has_slack = self._margin.pop(worst), alphas[worst] > 0
        self._sides[point] = signs[worst] if has_slack else -signs[worst]
        self._pulls[point] = signs[worst] * costs[worst] * has_slack
        return True

    def _bias_freedom(self) -> float:
        """How far the bias can go at no cost. Where it can, `solve` takes the middle, as LIBSVM does."""
        if len(self._margin) != 1 or not self.converged:
            return 0.0
        point = self._margin[0]
        alpha = abs(self._margin_duals[0])
        if self._rounding < alpha < self.costs[point] - self._rounding:
            return 0.0
        direction = self._signs[point] if alpha <= self._rounding else -self._signs[point]
        room = direction * self._residuals[(self._sides == direction) & (self.costs > 0)]
        return float(direction * room.min()) if len(room) else 0.0


AnySvm = Svm | SparseSvm


def svm_for(X: Any, gamma: float | None = None) -> AnySvm:
    """The exact solver, unless the points are sparse and its dense factors could grow large."""
    if gamma is None and issparse(X):
        used = len(np.unique(X.indices))
        if used * min(used, X.shape[0]) > _MOST_FACTOR_CELLS:
            return SparseSvm(X)
    return Svm(X, gamma)
