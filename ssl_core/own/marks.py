"""The means, Gaussians and edges that `show` was given, as the marks that the built-in algorithms leave."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import coo_array, issparse, triu

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import nearest_mean_field
from ssl_core.mark import Mark
from ssl_core.own.tensors import untensored
from ssl_core.steps import Centers, Edges, Gaussians
from ssl_core.text import InputError

_EDGES_A_POINT = 10
"""A full graph would hide the points, so only its strongest edges are kept."""


def marks_of(shapes: Mapping[str, Any], order: Ints, n_features: int, n_classes: int) -> dict[str, Mark]:
    """`order` has the scene's row for each of the code's."""
    marks: dict[str, Mark] = {}
    if "edges" in shapes:
        marks["edges"] = _edges(untensored(shapes["edges"]), order)
    if "means" not in shapes and "covariances" not in shapes:
        return marks
    means = _numbers(shapes.get("means", ()))
    if means.shape[1:] != (n_features,) or not 0 < len(means) <= n_classes:
        raise InputError("means takes one row of {d} numbers for each class or cluster.", d=n_features)
    has_mean = np.isfinite(means).all(axis=1)  # An empty cluster has none.
    if "covariances" not in shapes:
        marks["centers"] = Centers(means[has_mean], np.flatnonzero(has_mean).tolist())
        return marks | ({"field": nearest_mean_field(means)} if has_mean.all() and len(means) > 1 else {})
    covariances = _numbers(shapes["covariances"])
    if covariances.shape != (len(means), n_features, n_features):
        raise InputError("covariances takes one {d} × {d} matrix for each of the means.", d=n_features)
    drawn = has_mean & np.isfinite(covariances).all(axis=(1, 2))
    return marks | {"gaussians": Gaussians(means[drawn], covariances[drawn], np.eye(len(means), n_classes)[drawn])}


def _numbers(rows: Any) -> Floats:
    return np.array([untensored(row) for row in rows], dtype=float)


def _edges(given: Any, order: Ints) -> Edges:
    n = len(order)
    given = given if issparse(given) else _numbers(given)
    if given.shape == (n, n):
        matrix = coo_array(given, dtype=float)
        upper = triu(matrix.maximum(matrix.T), 1, format="coo")
        given = np.column_stack([upper.row, upper.col, upper.data])
    if given.shape[0] == 0:
        return Edges(np.empty((0, 2), dtype=int), np.empty(0))
    if issparse(given) or given.shape[1:] not in ((2,), (3,)) or not np.isin(given[:, :2], np.arange(n)).all():
        raise InputError("edges takes the {n} × {n} matrix W, or rows of two row numbers and perhaps a weight.", n=n)
    weights = given[:, 2] if given.shape[1] == 3 else np.ones(len(given))
    strongest = np.argsort(-weights, kind="stable")[: _EDGES_A_POINT * n]
    kept = strongest[np.isfinite(weights[strongest]) & (weights[strongest] > 0)]
    return Edges(order[given[kept, :2].astype(int)], weights[kept] / weights[kept].max(initial=0))
