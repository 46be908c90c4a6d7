"""S4VM's numerics: the search for several large-margin labelings, and the choice that is safe against them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linprog
from scipy.spatial.distance import pdist

from ssl_core.algorithms.svm.kernel_root import KernelRoot
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field, KernelField, LinearField, squared_distances
from ssl_core.solvers.svm import Svm

_MOST_ROUNDS = 200
_ITERATIONS_PER_FIT = 12
_REVERTED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class ScaledField(Field):
    """A field that was fitted on (X − low) / span."""

    inner: Field
    low: Floats
    span: Floats

    def scores(self, X: Floats) -> Floats:
        return self.inner.scores((X - self.low) / self.span)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.inner.on_grid((xs - self.low[0]) / self.span[0], (ys - self.low[1]) / self.span[1])

    def linear(self) -> LinearField | None:
        if (inner := self.inner.linear()) is None:
            return None
        weights = (inner.weights.T / self.span).T
        return LinearField(weights, inner.bias - self.low @ weights)


def automatic_gamma(points: Floats) -> float:
    return 1 / (pdist(points).mean() or 1.0)


class UnitCube:
    """The points with each feature scaled to [0, 1], and the kernel on them."""

    def __init__(self, X: Floats, kernel: str, gamma: float | None) -> None:
        self._low, span = X.min(axis=0), np.ptp(X, axis=0)
        self._span = np.where(span > 0, span, 1.0)
        self.points = self.features = (X - self._low) / self._span
        self.gamma = (gamma or automatic_gamma(self.points)) if kernel == "rbf" else None
        if self.gamma:
            exponents = np.minimum(self.gamma * squared_distances(self.points, self.points), 30)
            self._root = KernelRoot(np.exp(-exponents), 1e-4)
            self.features = self._root.features

    def unscaled(self, field: Field, pair: tuple[int, int] | None = None) -> Field:
        return ScaledField(field, self._low, self._span, classes=pair)

    def field_of(self, model: Floats) -> Field:
        """From weights on `features`, followed by a bias."""
        weights, bias = model[:-1].astype(float), float(model[-1])
        if not self.gamma:
            return LinearField(weights, bias)
        return KernelField(self.points[self._root.pivots], self._root.coefficients(weights), bias, self.gamma)


class Candidate(NamedTuple):
    objective: float
    signs: Floats
    field: Field


def random_starts(y: Floats, y0: Floats, count: int, random: np.random.RandomState) -> Floats:
    """The first is y0, every fifth lies near it, and the others are drawn by coin."""
    flip_chances = np.where(np.arange(count) % 5 == 0, 0.2, 0.5)
    flip_chances[0] = 0
    return np.where((random.random_sample((count, len(y))) < flip_chances[:, None]) & (y == 0), -y0, y0)


def relabel(f: Floats, y: Floats, least: tuple[int, int]) -> Floats:
    """±1 by the sign of each row of `f`, but with the `least` lowest negative and highest positive. Labels stay."""
    order = np.argsort(f, axis=-1)
    signs = np.where(f > 0, 1, -1).astype(f.dtype)
    np.put_along_axis(signs, order[..., : least[0]], -1, axis=-1)
    np.put_along_axis(signs, order[..., len(y) - least[1] :], 1, axis=-1)
    signs[..., y != 0] = y[y != 0]
    return signs


class Search:
    """Improves many labelings at once: fit an SVM to each, relabel by its scores, and again.

    The fits are by ADMM, whose linear system does not depend on the labels, so one matrix product moves all of them.
    They are approximate, and go on from round to round; `finish` makes the few that are kept exact.
    """

    def __init__(self, features: Floats, y: Floats, costs: Floats, starts: Floats) -> None:
        self._y, self._costs = y, costs
        A = np.column_stack([features, np.ones(len(y))])
        stiffness = np.sqrt(costs * costs.min())
        system = (A.T * stiffness) @ A + np.diag(np.append(np.ones(features.shape[1]), 0))
        self._to_model = np.linalg.solve(system, A.T * stiffness).T.astype(np.float32)
        self._to_scores = A.T.astype(np.float32)
        self._largest_pull = (costs / stiffness).astype(np.float32)
        self.labelings = starts.astype(np.float32)
        self.models = np.zeros((len(starts), A.shape[1]), np.float32)
        """Each row is w followed by b."""

    def rounds(self, least: tuple[int, int], random: np.random.RandomState) -> Iterator[int]:
        """After each round, how many labelings are still changing."""
        moving = np.arange(len(self.labelings))
        signs = self.labelings.copy()
        f, pulls = np.zeros_like(signs), np.zeros_like(signs)
        for _ in range(_MOST_ROUNDS):
            for _ in range(_ITERATIONS_PER_FIT):
                f -= pulls
                pulls = signs * np.minimum(np.maximum(1 - signs * f, 0), self._largest_pull)
                models = (f + 2 * pulls) @ self._to_model
                f = models @ self._to_scores
            new = relabel(f, self._y, least)
            self.models[moving], self.labelings[moving] = models, new
            changed = (new != signs).any(axis=1)
            yield int(changed.sum())
            if not changed.any():
                return
            moving, f, pulls, new = moving[changed], f[changed], pulls[changed], new[changed]
            signs = np.where(random.random_sample(new.shape) < _REVERTED_SHARE, signs[changed], new)

    def objectives(self) -> Floats:
        slacks = np.maximum(1 - self.labelings * (self.models @ self._to_scores), 0)
        return (self.models[:, :-1] ** 2).sum(axis=1) / 2 + slacks @ self._costs

    def representatives(self, most: int) -> Floats:
        """Group the labelings by Hamming distance, and keep the one of lowest objective from each group."""
        ranked = self.labelings[np.argsort(self.objectives(), kind="stable")]
        groups = fcluster(linkage(ranked, "average", "hamming"), most, "maxclust") if len(ranked) > 1 else [1]
        return ranked[np.sort(np.unique(groups, return_index=True)[1])].astype(float)


def finish(svm: Svm, labelings: Floats, y: Floats, costs: Floats, least: tuple[int, int]) -> list[Candidate]:
    """Fit exactly and relabel until each labeling repeats. The distinct results come best first."""
    found = {}
    for signs in labelings:
        tried: set[bytes] = set()
        while signs.tobytes() not in tried and len(tried) < _MOST_ROUNDS:
            tried.add(signs.tobytes())
            fitted, signs = signs, relabel(svm.solve(signs, costs), y, least)
        found[fitted.tobytes()] = Candidate(svm.objective(), fitted, svm.field())
    return sorted(found.values(), key=lambda candidate: candidate.objective)


def gains(y: Floats, baseline: Floats, candidates: Floats, risk: float) -> Floats:
    """If each candidate were the truth: the baseline's errors that `y` mends, less `risk` times those that it adds."""
    changed = y != baseline
    mended = (candidates[:, changed] == y[changed]).sum(axis=1)
    return mended - risk * (changed.sum() - mended)


def best_worst_case(baseline: Floats, candidates: Floats, risk: float) -> Floats:
    """The labeling of the highest smallest gain, by a linear program over how far each point is flipped, rounded."""
    disputed: Ints = np.flatnonzero((candidates != baseline).any(axis=0))
    worth = np.where(candidates[:, disputed] != baseline[disputed], 1.0, -risk)
    flips = linprog(
        np.append(np.zeros(len(disputed)), -1),
        A_ub=np.column_stack([-worth, np.ones(len(candidates))]),
        b_ub=np.zeros(len(candidates)),
        bounds=[(0, 1)] * len(disputed) + [(None, None)],
    ).x
    chosen = baseline.copy()
    if flips[-1] > 1e-9:  # With nothing to gain, any change would be an arbitrary one.
        chosen[disputed[flips[:-1] > 0.5]] *= -1
    return chosen
