"""With `graph="precomputed"`, X holds the weights of the edges, and the points have no places."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ssl_core.arrays import Floats
from ssl_core.fields import Field
from ssl_core.solvers.graphs import NEGLIGIBLE, Graph
from ssl_core.text import InputError

_ROUNDING = 1e-10


def checked_weights(X: Any, is_square: bool) -> sparse.csr_array:
    W = sparse.csr_array(X)
    if is_square and W.shape[0] != W.shape[1]:
        raise InputError(
            "A precomputed graph needs one row and one column for each point, but X has {rows} × {columns}.",
            rows=W.shape[0],
            columns=W.shape[1],
        )
    if W.min() < 0:
        raise InputError("A precomputed graph cannot have negative weights. A missing edge has the weight 0.")
    if is_square and abs(W - W.T).max() > _ROUNDING * W.max():
        raise InputError("A precomputed graph must be symmetric. Use (X + X.T) / 2.")
    return W


def given_graph(X: sparse.csr_array) -> Graph:
    """Without its diagonal, as in (13.11), and in units of the heaviest edge, which changes no class."""
    upper = sparse.triu(X, 1, format="csr")
    upper.data = upper.data / (upper.max() or 1)
    upper.data[upper.data < NEGLIGIBLE] = 0
    upper.eliminate_zeros()
    return Graph(upper + upper.T, np.nan)


@dataclass(frozen=True, eq=False)
class WeightedVote(Field):
    """The known points' class shares, averaged by a new point's weights. Without any weight, all count alike."""

    shares: Floats
    """A row of zeros has no vote."""

    def scores(self, X: Any) -> Floats:
        votes = X @ self.shares
        votes[~votes.any(axis=1)] = self.shares.sum(axis=0)
        return votes / votes.sum(axis=1, keepdims=True)
