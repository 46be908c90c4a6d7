"""The arithmetic that the two kinds of k-means share."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import NearestMeanField, squared_distances

_MOST_FEATURES_FOR_EXACT_TIES = 16


def squared_to_means(X: Floats, means: Floats) -> Floats:
    # Subtracting keeps the ties of a worked example exact; a matrix product is quicker with many features.
    return (
        cdist(X, means, "sqeuclidean") if X.shape[1] <= _MOST_FEATURES_FOR_EXACT_TIES else squared_distances(X, means)
    )


def averages(X: Floats, labels: Ints, means: Floats) -> Floats:
    """Each cluster's average. An empty cluster keeps its mean."""
    members = sparse.csc_array((np.ones(len(X)), labels, np.arange(len(X) + 1)), shape=(len(means), len(X)))
    sizes = np.bincount(labels, minlength=len(means))[:, None]
    return np.where(sizes > 0, members @ X / np.maximum(sizes, 1), means)


def nearest_mean_field(means: Floats) -> NearestMeanField:
    """Shaded in units of the distance between neighboring means."""
    gaps = np.sqrt(squared_to_means(means, means))
    gaps = np.where(gaps > 0, gaps, np.inf).min(axis=1)
    return NearestMeanField(means, float(gaps.mean()) if np.isfinite(gaps).all() else 1.0)
