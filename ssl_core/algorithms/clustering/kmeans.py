"""The arithmetic that the two kinds of k-means share."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from ssl_core.arrays import Floats, Ints, dense_rows
from ssl_core.fields import squared_distances

_MOST_FEATURES_FOR_EXACT_TIES = 16


def squared_to_means(X: Floats, means: Floats) -> Floats:
    # Subtracting keeps the ties of a worked example exact; a matrix product is quicker with many features.
    is_small = X.shape[1] <= _MOST_FEATURES_FOR_EXACT_TIES and not sparse.issparse(X)
    return cdist(X, means, "sqeuclidean") if is_small else squared_distances(X, means)


def inertia_of(X: Floats, labels: Ints, means: Floats) -> float:
    if sparse.issparse(X):
        return float(squared_to_means(X, means)[np.arange(len(labels)), labels].sum())
    return float(((X - means[labels]) ** 2).sum())


def rows_at(X: Any, place: Floats) -> Ints:
    """The points that lie exactly at that place."""
    if not sparse.issparse(X):
        return np.flatnonzero((place == X).all(axis=1))
    used = np.flatnonzero(place)
    alike = np.flatnonzero(((X != 0).sum(axis=1) == len(used)) & ((X[:, used] != 0).sum(axis=1) == len(used)))
    return alike[(dense_rows(X[:, used], alike) == place[used]).all(axis=1)]


def averages(X: Floats, labels: Ints, means: Floats) -> Floats:
    """Each cluster's average. An empty cluster keeps its mean."""
    n = len(labels)
    members = sparse.csc_array((np.ones(n), labels, np.arange(n + 1)), shape=(len(means), n))
    sizes = np.bincount(labels, minlength=len(means))[:, None]
    sums = dense_rows(members @ X, slice(None))
    return np.where(sizes > 0, sums / np.maximum(sizes, 1), means)
