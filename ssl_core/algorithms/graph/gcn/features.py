"""What the network reads of each node."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ssl_core.algorithms.neural.network import Units
from ssl_core.arrays import Floats

_FULLEST_COUNTS = 0.1
_FEWEST_WORDS = 20


def are_all_alike(X: Any) -> bool:
    spread = X.max(axis=0) - X.min(axis=0)
    return not spread.max()


def reader_for(X: Any) -> Callable[[Any], Any]:
    """Word counts are scaled to sum to 1, as in the paper. Other features are centered, and scaled to about 1."""
    if sparse.issparse(X):
        return _as_shares
    are_counts = X.shape[1] >= _FEWEST_WORDS and X.min() >= 0 and np.count_nonzero(X) <= _FULLEST_COUNTS * X.size
    return _as_shares if are_counts else partial(_as_places, Units.of(X))


def _as_shares(X: Any) -> sparse.csr_array:
    return sparse.csr_array(normalize(sparse.csr_array(X), "l1"), dtype=np.float32)


def _as_places(units: Units, X: Any) -> Floats:
    """The layers have no bias, so a constant feature lets a boundary leave the center."""
    Z = units.inward(X.toarray() if sparse.issparse(X) else X).clip(-1e12, 1e12)
    return np.column_stack([Z, np.ones(len(Z))]).astype(np.float32)
