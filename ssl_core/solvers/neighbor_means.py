"""Nearest-neighbor regressors: the model of a regression run, and the mark that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Mark

_FARTHEST = 1e25
"""In units of the labeled points' extent. From farther away, a distance's tenth power would overflow."""


@dataclass(frozen=True, eq=False)
class NeighborMean:
    """Predicts the mean value of the `k` nearest of its `points`, by the Minkowski distance of order `p`.

    It holds only the points' numbers, so its methods take the run's `X`.
    """

    k: int
    p: float
    points: Ints
    values: Floats
    units: Floats | float = 1.0
    """What each feature is divided by before distances are measured."""

    def nearest(self, X: Floats, places: Floats) -> tuple[Floats, Ints]:
        """For each place, the distances to its neighbors and their indexes into `points`, nearest first."""
        from scipy.spatial import KDTree  # The window loads this file before SciPy.

        known, places = X[self.points] / self.units, places / self.units
        unit = 2.0 ** np.frexp(np.ptp(known, axis=0).max())[1]  # A power of two changes no distance's rank.
        scaled = np.clip((places - known[0]) / unit, -_FARTHEST, _FARTHEST)
        ranks = range(1, min(self.k, len(known)) + 1)
        distances, neighbors = KDTree((known - known[0]) / unit).query(scaled, ranks, p=self.p)
        return distances * unit, neighbors

    def predict(self, X: Floats, places: Floats) -> Floats:
        return self.values[self.nearest(X, places)[1]].mean(axis=1)

    def taught(self, point: int, value: float) -> "NeighborMean":
        return replace(self, points=np.append(self.points, point), values=np.append(self.values, value))


@dataclass(frozen=True, eq=False)
class Regressors(Mark, name="regressors"):
    """Regressors whose mean is the prediction. The first `n_given` points of each came with their values."""

    members: Sequence[NeighborMean]
    n_given: int

    def predict(self, X: Floats, places: Floats) -> Floats:
        return np.mean([member.predict(X, places) for member in self.members], axis=0)


@dataclass(frozen=True, eq=False)
class Picks(Mark, name="picks"):
    """Points that have a guessed value, and are about to pass to another regressor. `by` has who guessed each."""

    points: Sequence[int]
    values: Sequence[float]
    by: Sequence[int]


@dataclass(frozen=True, eq=False)
class Passed(Picks, name="passed"):
    """The picks that this step has given to the other regressor."""

    lasts = False


@dataclass(frozen=True, eq=False)
class Predictions(Mark, name="predictions"):
    """A value for every point. A labeled point has its own."""

    values: Floats
