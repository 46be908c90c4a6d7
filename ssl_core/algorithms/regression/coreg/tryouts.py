"""What each point of the pool would gain, found for all at once and without refitting."""

from dataclasses import dataclass

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Facts
from ssl_core.solvers.neighbor_means import NeighborMean


@dataclass(frozen=True, eq=False)
class Tryout(Facts):
    """Regressor `by`'s guess and gain for each point of the pool. The rest is about the one at the index `best`."""

    by: int
    pool: Ints
    guesses: Floats
    gains: Floats
    best: int
    neighbors: Ints
    before: float
    after: float
    """The squared error on its neighbors, without it and with it."""

    @property
    def point(self) -> int:
        return int(self.pool[self.best])

    @property
    def value(self) -> float:
        return float(self.guesses[self.best])

    @property
    def gain(self) -> float:
        return float(self.gains[self.best])

    @property
    def is_picked(self) -> bool:
        return self.gain > 0


def try_each(h: NeighborMean, j: int, X: Floats, pool: Ints, least: float) -> Tryout:
    """Adding u changes a neighbor's prediction only if u displaces the farthest of that neighbor's own k."""
    distances, omega = h.nearest(X, X[pool])
    y_hat = h.values[omega].mean(axis=1)
    own_distances, own = (a.reshape(*omega.shape, -1) for a in h.nearest(X, X[h.points[omega.ravel()]]))
    residuals = h.values[omega] - h.values[own].mean(axis=2)
    displaces = (distances < own_distances[..., -1]) & (len(h.points) >= h.k)
    shifts = displaces * (y_hat[:, None] - h.values[own[..., -1]]) / h.k
    before, after = (residuals**2).sum(axis=1), ((residuals - shifts) ** 2).sum(axis=1)
    gains = np.where(np.abs(before - after) > least, before - after, 0)
    best = int(np.argmax(gains >= gains.max() - least))  # Equal gains are common, and the first point wins.
    neighbors = h.points[omega[best]]
    return Tryout(j, pool, y_hat, gains, best, neighbors, float(before[best]), float(after[best]))
