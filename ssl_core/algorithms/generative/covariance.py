"""Which form of covariance the data can support."""

import numpy as np

from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats, Ints, in_mixed_units

_FEATURES_PER_LABEL = 4
_AT_THE_FLOOR = 0.25
_MANY_MOVED = 0.15
_MANY_FEATURES_PER_LABEL = 10


def too_few_points(X: Floats, k: int) -> bool:
    """Whether each of k Gaussians has fewer points than a full covariance has numbers. Never so in the plane."""
    n, d = X.shape
    return d > 2 and n / k < d * (d + 1) / 2


def too_few_labels(X: Floats, per_gaussian: float) -> bool:
    """Whether full covariances would follow the points' spread rather than their classes."""
    return X.shape[1] > _FEATURES_PER_LABEL * per_gaussian


def round_if_possible(X: Floats) -> str:
    """A circle means nothing where the axes have different units."""
    return "diagonal" if in_mixed_units(X) else "round"


def diagonal_if_possible(X: Floats) -> str:
    """A pixel that is blank in one class has next to no variance there, and would outvote all the others."""
    varying = X[:, np.ptp(X, axis=0) > 0]
    is_often_blank = (varying == varying.min(axis=0)).sum() > _AT_THE_FLOOR * varying.size
    return round_if_possible(X) if is_often_blank else "diagonal"


def was_misled(X: Floats, codes: Ints, first: Mixture, y_hat: Ints) -> bool:
    """Whether full covariances, on very few labels, took many points from the class that the first model gave them."""
    (k, d), unlabeled = first.densities.means.shape, codes < 0
    if d <= _MANY_FEATURES_PER_LABEL * max((~unlabeled).sum() / k, 1):
        return False
    return bool((first.scores(X).argmax(axis=1) != y_hat)[unlabeled].sum() > _MANY_MOVED * unlabeled.sum())
