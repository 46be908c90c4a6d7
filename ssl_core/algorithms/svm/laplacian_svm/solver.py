"""The Laplacian SVM's primal problem, for any weight of the graph at little more than the cost of one.

Minimize ½[Σ max(0, 1 − y f)² + γA aᵀKa + γI fᵀLf] over f = Ka + b, the sum running over the labeled points.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ssl_core.algorithms.svm.kernel_root import KernelRoot
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import KernelField, squared_distances
from ssl_core.solvers.graphs import affinity

_RANK_TOLERANCE = 1e-11
_MOST_NEWTON_STEPS = 200
_WIDTH_QUANTILE = 0.1


class Solution(NamedTuple):
    """One column for each two-sided problem."""

    field: KernelField
    f: Floats
    squared_norm: float
    """aᵀKa, summed over the columns."""
    converged: bool


class ManifoldProblem:
    """`targets` has a column of ±1 for each problem, with 0 for the unlabeled points. L is `laplacian` ** `power`."""

    def __init__(
        self, X: Floats, sigma: float | None, laplacian: sparse.csr_array, power: int, targets: Floats, ambient: float
    ) -> None:
        squared = squared_distances(X, X)
        self.sigma = sigma or _default_width(squared)
        self._X, self._K = X, affinity(squared, self.sigma)
        self._laplacian, self._power, self._ambient = laplacian, power, ambient
        self._labeled = np.flatnonzero(targets[:, 0])
        self._y = targets[self._labeled]
        self._in_margin = np.ones(self._y.shape, dtype=bool)
        self._modes: Floats | None = None

    def roughness(self, f: Floats) -> float:
        """fᵀLf, summed over the columns."""
        return max(float(np.sum(f * self._times_laplacian(f))), 0.0)

    def solve(self, intrinsic: float) -> Solution:
        """The minimum at γI = `intrinsic`, starting from the labeled points that were in the margin last time."""
        if intrinsic == 0:
            columns = self._K[:, self._labeled] / self._ambient
            duals, bias, converged = self._newton(columns[self._labeled], np.ones(len(self._y)), 0.0)
            a, g = duals / self._ambient, columns @ duals
            return Solution(
                self._field(self._labeled, a, bias), g + bias, float(np.vdot(a, g[self._labeled])), converged
            )

        # Among the modes both penalties are diagonal. Completing the square then parts the bias from the weights,
        # and what is left is a squared-hinge SVM on the labeled points alone.
        modes = self._find_modes() if self._modes is None else self._modes
        penalties = self._ambient + intrinsic * self._mode_roughness
        shift = intrinsic * self._pull_on_bias / penalties
        bias_penalty = max(intrinsic * (self._bias_roughness - self._pull_on_bias @ shift), 0.0)
        known = modes[self._labeled]
        duals, bias, converged = self._newton(known / penalties @ known.T, 1 - known @ shift, bias_penalty)
        weights = known.T @ duals / penalties[:, None] - np.outer(shift, bias)
        field = self._field(self._pivots, self._to_coefficients @ weights, bias)
        return Solution(field, modes @ weights + bias, float(np.vdot(weights, weights)), converged)

    def _field(self, rows: Ints, a: Floats, bias: Floats) -> KernelField:
        return KernelField(self._X[rows], a, bias, 0.5 / self.sigma / self.sigma)

    def _times_laplacian(self, values: Floats) -> Floats:
        for _ in range(self._power):
            values = self._laplacian @ values
        return values

    def _find_modes(self) -> Floats:
        """Features Φ with ΦΦᵀ = K and ΦᵀLΦ diagonal."""
        root = KernelRoot(self._K, _RANK_TOLERANCE)
        roughness, rotation = np.linalg.eigh(root.features.T @ self._times_laplacian(root.features))
        self._modes, self._mode_roughness = root.features @ rotation, roughness.clip(0)
        self._pivots, self._to_coefficients = root.pivots, root.coefficients(rotation)
        of_constant = self._times_laplacian(np.ones(len(self._K)))
        self._pull_on_bias, self._bias_roughness = of_constant @ self._modes, of_constant.sum()
        return self._modes

    def _newton(self, G: Floats, h: Floats, bias_penalty: float) -> tuple[Floats, Floats, bool]:
        found = [_newton(G, h, bias_penalty, y, mask) for y, mask in zip(self._y.T, self._in_margin.T, strict=True)]
        points, masks, converged = zip(*found, strict=True)
        self._in_margin, stacked = np.column_stack(masks), np.column_stack(points)
        return stacked[:-1], stacked[-1], all(converged)


def _default_width(squared: Floats) -> float:
    apart = squared[squared > 1e-14 * squared.max()]  # Less is rounding error between copies of one point.
    return max(float(np.sqrt(np.quantile(apart, _WIDTH_QUANTILE))), 1e-100) if len(apart) else 1.0


def _newton(G: Floats, h: Floats, bias_penalty: float, y: Floats, in_margin: Mask) -> tuple[Floats, Mask, bool]:
    """Minimize Σ max(0, 1 − y f)² + βᵀGβ + `bias_penalty` b² over f = Gβ + h b. A point is β followed by b."""

    def judge(point: Floats) -> tuple[float, Mask]:
        g = G @ point[:-1]
        slacks = (1 - y * (g + h * point[-1])).clip(0)
        return slacks @ slacks + point[:-1] @ g + bias_penalty * point[-1] ** 2, slacks > 0

    point, value = np.zeros(len(y) + 1), np.inf
    for _ in range(_MOST_NEWTON_STEPS):
        rows = np.flatnonzero(in_margin)
        for_y, for_h = np.linalg.solve(G[np.ix_(rows, rows)] + np.eye(len(rows)), np.c_[y[rows], h[rows]]).T
        target = np.zeros_like(point)
        target[-1] = h[rows] @ for_y / (bias_penalty + h[rows] @ for_h or 1.0)
        target[rows] = for_y - target[-1] * for_h
        new_value, mask = judge(target)
        if np.array_equal(mask, in_margin):
            return target, mask, True
        for _ in range(40):  # Full steps alone can cycle.
            if new_value < value:
                break
            target = (point + target) / 2
            new_value, mask = judge(target)
        else:
            return point, in_margin, True  # No descent is left: a label lies on the margin, within rounding.
        point, value, in_margin = target, new_value, mask
    return point, in_margin, False
