"""The network's answer for a place that is not in its neighbor graph."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ssl_core.algorithms.neural.network import softmax
from ssl_core.arrays import Floats
from ssl_core.fields import Field
from ssl_core.solvers.graphs import NeighborIndex


@dataclass(frozen=True, eq=False)
class JoinedField(Field):
    """The place is joined to its nearest nodes, and goes through both layers. The nodes stay as they were."""

    points: Any
    degrees: Floats
    """Those of A + I."""
    n_neighbors: int
    read: Callable[[Any], Any]
    W0: Floats
    W1: Floats
    sent: Floats
    votes: Floats

    @cached_property
    def _index(self) -> NeighborIndex:
        return NeighborIndex(self.points)

    def scores(self, X: Any) -> Floats:
        near = self._index.nearest(X, self.n_neighbors)[1]
        degree = near.shape[1] + 1
        weights = 1 / np.sqrt(degree * self.degrees[near])

        def mixed(own: Floats, others: Floats) -> Floats:
            return own / degree + sum(weights[:, [k]] * others[near[:, k]] for k in range(degree - 1))

        H = np.maximum(mixed(self.read(X).astype(float) @ self.W0, self.sent), 0)
        return softmax(mixed(H @ self.W1, self.votes))
