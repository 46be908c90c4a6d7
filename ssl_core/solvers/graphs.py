"""Affinity graphs (13.11): W = exp(−distance² / 2σ²), symmetric and with a zero diagonal."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import squared_distances
from ssl_core.steps import Edges

MOST_TREE_FEATURES = 12
"""With more features, a k-d tree visits nearly every point, and comparing all pairs is quicker."""

_SMALL_SCENE = 64
_FEWEST_PLACES_FOR_THREADS = 20_000
NEGLIGIBLE = 1e-150  # The product of two weights must not underflow.


@dataclass(frozen=True, eq=False)
class Graph:
    weights: sparse.csr_array
    """W. Weights that underflow are no edges."""
    sigma: float
    """NaN for a graph that the user gave."""

    @property
    def degrees(self) -> Floats:
        return self.weights.sum(axis=1)

    def normalized(self) -> sparse.csr_array:
        """S = D^-½ W D^-½. A point without edges has a row of zeros."""
        degrees, W = self.degrees, self.weights
        scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
        values = W.data * scale[W.indices] * np.repeat(scale, np.diff(W.indptr))
        return sparse.csr_array((values, W.indices, W.indptr), shape=W.shape)

    def edges(self, most: int | None = None) -> Edges:
        """The mark that draws it, or only its `most` heaviest edges."""
        W = self.weights.tocoo(copy=False)
        drawn = np.flatnonzero(W.row < W.col)
        if most and len(drawn) > most:
            drawn = np.sort(drawn[np.argpartition(W.data[drawn], -most)[-most:]])
        return Edges(np.column_stack([W.row[drawn], W.col[drawn]]), W.data[drawn])


class NeighborIndex:
    """Finds the nearest of `points` to any place."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        few_features = points.shape[1] <= MOST_TREE_FEATURES and not sparse.issparse(points)
        self._tree = KDTree(points, balanced_tree=False) if few_features else None

    def nearest(self, places: Floats, k: int) -> tuple[Floats, Ints]:
        """Distances and rows, nearest first, of shape (places, k), or fewer columns if there are fewer points."""
        k = min(k, self.points.shape[0])
        if sparse.issparse(self.points) or sparse.issparse(places):
            return NearestNeighbors(algorithm="brute").fit(self.points).kneighbors(places, k)
        if self._tree is None:
            origin = self.points.mean(axis=0)  # The all-pairs formula loses its digits far from zero.
            return NearestNeighbors(algorithm="brute").fit(self.points - origin).kneighbors(places - origin, k)
        # Asking in the tree's own order keeps its nodes in the cache.
        order = self._tree.indices if places is self.points else slice(None)
        distances, rows = np.empty((len(places), k)), np.empty((len(places), k), dtype=np.intp)
        workers = -1 if len(places) >= _FEWEST_PLACES_FOR_THREADS else 1
        distances[order], rows[order] = self._tree.query(places[order], range(1, k + 1), workers=workers)
        return distances, rows


def affinity(squared: Floats, sigma: float) -> Floats:
    """The weight of an edge, from its squared length."""
    with np.errstate(over="ignore"):
        weights = np.exp(np.maximum(squared / sigma / (-2 * sigma), -400))
    weights[weights < NEGLIGIBLE] = 0
    return weights


def knn_graph(X: Floats, n_neighbors: int, sigma: float | None = None) -> Graph:
    """Join two points if either is among the other's nearest. σ defaults to the mean distance to those neighbors.

    Copies of a point count as one neighbor, and each is also joined to the first copy. Otherwise they would use up
    one another's neighbors and be cut off from the rest.
    """
    n = X.shape[0]
    firsts, place = _distinct(X)
    distances, neighbors = _neighbors_of_each(X[firsts], n_neighbors)
    sigma = sigma or _width(distances)
    copies = np.flatnonzero(firsts[place] != np.arange(n))
    rows = np.concatenate([np.repeat(np.arange(n), neighbors.shape[1]), copies])
    columns = np.concatenate([firsts[neighbors][place].ravel(), firsts[place[copies]]])
    values = np.concatenate([affinity(distances**2, sigma)[place].ravel(), np.ones(len(copies))])
    one_way = sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=(n, n))
    weights = one_way.maximum(one_way.T).tocsr()
    weights.eliminate_zeros()
    return Graph(weights, sigma)


def full_graph(X: Floats, n_neighbors: int, sigma: float | None = None) -> Graph:
    """Join every pair. `n_neighbors` only sets the default σ, as in `knn_graph`. Memory is quadratic."""
    sigma = sigma or _width(_neighbors_of_each(X[_distinct(X)[0]], n_neighbors)[0])
    upper = np.triu(affinity(squared_distances(X, X), sigma), 1)
    return Graph(sparse.csr_array(upper + upper.T), sigma)


def _width(distances: Floats) -> float:
    """In a small scene the farther neighbors lie in other clusters, and would make those as near as its own."""
    nearest = distances[:, : max(len(distances) // 8, 1)] if len(distances) < _SMALL_SCENE else distances
    return float(nearest.mean()) if nearest.any() else 1.0


def _distinct(X: Any) -> tuple[Ints, Ints]:
    """The first row at each distinct place, and for every row which of those it is at."""
    if sparse.issparse(X):
        seen: dict[bytes, int] = {}
        cells = (slice(*ends) for ends in pairwise(X.indptr))
        place = np.array([seen.setdefault(X.indices[c].tobytes() + X.data[c].tobytes(), len(seen)) for c in cells])
        return np.unique(place, return_index=True)[1], place
    if len(np.unique(X[:, 0])) == len(X):
        return np.arange(len(X)), np.arange(len(X))
    rows = np.ascontiguousarray(X + 0.0).view(f"V{X.itemsize * X.shape[1]}").ravel()  # Adding 0 turns −0 into 0.
    _, firsts, place = np.unique(rows, return_index=True, return_inverse=True)
    return firsts, place


def _neighbors_of_each(points: Floats, k: int) -> tuple[Floats, Ints]:
    distances, rows = NeighborIndex(points).nearest(points, k + 1)
    if (rows[:, 0] == np.arange(len(rows))).all():
        return distances[:, 1:].copy(), rows[:, 1:]
    # Rounding can put a very near neighbor before the point itself.
    itself = rows == np.arange(len(rows))[:, None]
    itself[~itself.any(axis=1), -1] = True
    return distances[~itself].reshape(len(rows), -1), rows[~itself].reshape(len(rows), -1)
