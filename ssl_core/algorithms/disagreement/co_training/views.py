"""Finding two views in data that has only one (exercise 13.9)."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.utils import check_array

from ssl_core.algorithms.generative.gaussian_mixture.algorithm import GaussianMixtureEM
from ssl_core.algorithms.generative.gaussians import MOST_FULL_BY_DEFAULT, Units
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import FitWarning
from ssl_core.fields import squared_distances
from ssl_core.fitting import labels
from ssl_core.text import InputError

MOST_COLUMNS = 3_000  # The cut takes cubic time.
_MOST_ROWS = 2_000  # Of each kind, labeled and unlabeled. A correlation is then known to about 0.02.
_EM_ROUNDS = 15
_MEAN_ROUNDS = 3
_SUFFICIENT = 0.85
_BLIND = 0.6  # Lower than for the axes, since a view of several features tells more than its class means do.


def split_views(X: Any, y: Any) -> tuple[Ints, Ints]:
    """Split the columns into two groups that are as independent as possible, given the class.

    A Gaussian mixture guesses the missing labels, and each class's mean is taken out. The squared correlations that
    remain weigh a graph of the columns, which a normalized cut divides. Only linear dependence is seen.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        At least two columns must vary, and at most 3,000.
    y : array-like of shape (n_samples,)
        Labels, with unlabeled rows marked as for the estimators.

    Returns
    -------
    first, second : ndarray of int
        Rising column numbers from 0, each column in one of them, and column 0 in the first. Each holds a column that
        varies; constant columns join the smaller group.
    """
    X = check_array(X, dtype=np.float64)
    codes = labels.encode(y, len(X))[1]
    varying = Units.of(X).varying
    if varying.sum() < 2:
        raise InputError("Two views need at least two features that vary, and there are {n}.", n=varying.sum())
    if varying.sum() > MOST_COLUMNS:
        raise InputError(
            "Views can be found among at most {limit} features, and there are {n}. "
            "Give the views, or let the learners differ by algorithm.",
            limit=MOST_COLUMNS,
            n=varying.sum(),
        )
    side = np.array([False, True]) if varying.sum() == 2 else _normalized_cut(_dependence(X, codes, varying))
    in_second = np.full(X.shape[1], side.mean() <= 0.5)
    in_second[varying] = side
    return np.flatnonzero(in_second == in_second[0]), np.flatnonzero(in_second != in_second[0])


def _dependence(X: Floats, codes: Ints, columns: Mask) -> Floats:
    """The columns' squared correlations within the classes."""
    random = np.random.default_rng(0)
    quotas = {-1: _MOST_ROWS} | dict.fromkeys(range(codes.max() + 1), _MOST_ROWS // (codes.max() + 1) + 1)
    rows = np.concatenate([random.permutation(np.flatnonzero(codes == code))[:n] for code, n in quotas.items()])
    X = X[np.ix_(rows, columns)]
    # Diagonal Gaussians would explain dependence between columns by the classes, and so hide it.
    covariance = "full" if X.shape[1] <= MOST_FULL_BY_DEFAULT else "diagonal"
    with warnings.catch_warnings(action="ignore", category=FitWarning):  # Rough pseudo-labels are enough.
        guessed = GaussianMixtureEM(covariance, max_iter=_EM_ROUNDS).fit(X, codes[rows]).transduction_
    for code in np.unique(guessed):
        own = X[guessed == code] - X[guessed == code][0]  # Exactly zero where a class is constant.
        X[guessed == code] = own - own.mean(axis=0)
    lengths = np.linalg.norm(X, axis=0)
    X /= np.where(lengths > 0, lengths, 1)
    return (X.T @ X) ** 2


def _normalized_cut(weights: Floats) -> Mask:
    """Order the nodes by the Fiedler vector, and cut that order where least weight crosses for the sides' volumes."""
    # A faint link between all pairs keeps the graph in one piece, so that a few stray columns do not become a view.
    links = ~np.eye(len(weights), dtype=bool)
    weights = (weights + 0.1 * weights[links].mean() + 1e-12) * links
    degrees = weights.sum(axis=1)
    roots, second = np.sqrt(degrees), len(weights) - 2
    order = np.argsort(eigh(weights / np.outer(roots, roots), subset_by_index=(second, second))[1][:, 0] / roots)
    volumes = np.cumsum(degrees[order])[:-1]
    crossing = volumes - 2 * np.cumsum(np.tril(weights[np.ix_(order, order)]).sum(axis=1))[:-1]
    size = 1 + np.argmin(crossing / volumes + crossing / (degrees.sum() - volumes))
    return np.isin(np.arange(len(weights)), order[:size])


def sufficiencies(X: Floats, codes: Ints, views: Sequence[Any]) -> Floats:
    """How well each view alone tells the classes apart: its mean recall of the nearest class means' guesses."""
    guessed, classes = codes, range(codes.max() + 1)
    for _ in range(_MEAN_ROUNDS):
        means = np.array([X[guessed == c].mean(axis=0) for c in classes])
        guessed = np.where(codes >= 0, codes, squared_distances(X, means).argmin(axis=1))
    seen = np.column_stack([cdist(X[:, view], means[:, view]).argmin(axis=1) for view in views])
    return np.mean([(seen[guessed == c] == c).mean(axis=0) for c in classes], axis=0)


def blind_axis(X: Floats, codes: Ints) -> int | None:
    """In a plane, an axis that by itself cannot tell the classes apart."""
    if X.shape[1] != 2:
        return None
    recalls = sufficiencies(X, codes, ([0], [1]))
    return int(recalls.argmin()) if recalls.min() < _SUFFICIENT else None


def has_blind_view(X: Floats, codes: Ints, views: Sequence[Ints]) -> bool:
    """Whether one of the views from `split_views` plainly cannot tell the classes apart, whatever the units."""
    units = Units.of(X)
    own_columns = [np.isin(np.flatnonzero(units.varying), view) for view in views]
    return bool(sufficiencies(units.standard(X), codes, own_columns).min() < _BLIND)
