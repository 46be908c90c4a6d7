"""Classifying points that were not in the graph (exercise 13.7)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.validation import check_array

from ssl_core.algorithms.graph.grid_neighbors import nearest_on_grid
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field, ModelField, squared_distances
from ssl_core.solvers.graphs import NeighborIndex, affinity, knn_graph
from ssl_core.text import InputError

_BLOCK_CELLS = 2_000_000
_MOST_TRAINING_POINTS = 5_000
_FARTHEST = 1e100  # Its squared distances must still be floats.


def checked_places(new_points: Any, X: Floats) -> Floats:
    if new_points is None or not len(new_points):
        return X[:0]
    places = check_array(new_points, dtype=np.float64, input_name="new_points")
    if places.shape[1] != X.shape[1]:
        raise InputError("The new points have {new} features, not {n}.", new=places.shape[1], n=X.shape[1])
    if (np.abs(places) > _FARTHEST).any():
        raise InputError("A new point lies too far away. Erase it, or move it nearer.")
    return places


@dataclass(frozen=True, eq=False)
class VoteField(Field):
    """The known points' class shares, averaged by affinity over the `n_neighbors` nearest, or with None over all."""

    points: Floats
    shares: Floats
    sigma: float
    n_neighbors: int | None

    def ballots(self, X: Floats) -> tuple[Ints, Floats]:
        """For each place, the rows that vote, and their weights, which sum to 1."""
        if self.n_neighbors is None:
            squared = squared_distances(X, self.points)
            voters = np.broadcast_to(np.arange(len(self.shares)), squared.shape)
        else:
            distances, voters = NeighborIndex(self.points).nearest(X, self.n_neighbors)
            squared = distances**2
        # Relative to the nearest voter, so that the weights of a far place do not all underflow.
        weights = affinity(squared - squared.min(axis=1, keepdims=True), self.sigma)
        return voters, weights / weights.sum(axis=1, keepdims=True)

    def scores(self, X: Floats) -> Floats:
        if self.n_neighbors is None:
            rows = 1 + _BLOCK_CELLS // len(self.shares)
            blocks = (X[start : start + rows] for start in range(0, max(X.shape[0], 1), rows))
            return np.vstack([self.ballots(block)[1] @ self.shares for block in blocks])
        voters, weights = self.ballots(X)
        return np.column_stack([(weights * column[voters]).sum(axis=1) for column in self.shares.T])

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        if self.n_neighbors is not None:
            squared, voters = nearest_on_grid(self.points, xs, ys, self.n_neighbors)
            weights = affinity(squared - squared[0], self.sigma)
            votes = np.array([(weights * column.take(voters)).sum(axis=0) for column in self.shares.T])
            return (votes / weights.sum(axis=0)).T.reshape(len(ys), len(xs), -1)
        # The affinity is a product over the axes, so a whole grid is one matrix product for each class.
        along_x, along_y = (affinity((t[:, None] - self.points[:, a]) ** 2, self.sigma) for a, t in enumerate((xs, ys)))
        votes = np.stack([(along_y * column) @ along_x.T for column in self.shares.T], axis=-1)
        rows, columns = np.nonzero(votes.sum(axis=-1) < 1e-130)
        votes[rows, columns] = self.scores(np.column_stack([xs[columns], ys[rows]]))
        return votes / votes.sum(axis=-1, keepdims=True)


def retrained_field(X: Floats, labels: Ints, n_neighbors: int) -> Field:
    """An RBF SVM, about as fine-grained as the graph, fitted on the propagated labels or on a sample of them."""
    sample = np.random.default_rng(0).permutation(len(labels))[:_MOST_TRAINING_POINTS]
    rows = np.union1d(sample, np.unique(labels, return_index=True)[1])
    width = 2 * knn_graph(X[rows], n_neighbors).sigma
    model = make_pipeline(StandardScaler(with_mean=not issparse(X), with_std=False), SVC(C=10, gamma=0.5 / width**2))
    return ModelField(model.fit(X[rows], labels[rows]))
