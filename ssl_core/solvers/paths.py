"""Distances along paths that avoid long hops, and coordinates in which they are straight (Chapelle and Zien 2005)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.interpolate import make_interp_spline
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, pdist, squareform

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field, LinearField

_LARGEST_EXPONENT = 600  # Sums of such costs still fit a float.
_DETOURS_TRIED = 10
_BLOCK_CELLS = 60_000
_GRID_CELLS = 600_000
_FEWEST_GRID_PLACES = 1500


def hop_costs(lengths: Floats, rho: float) -> Floats:
    """exp(ρ d) − 1, but never zero, which SciPy would take for no edge between two copies of a point."""
    return np.expm1(np.clip(rho * lengths, 1e-100, _LARGEST_EXPONENT))


def rho_by_neighbors(X: Floats) -> float:
    """The ρ that makes ρ d = 4 for the typical distance to a point's fifth neighbor, whatever the density."""
    lengths, fifth = pdist(X), min(5, len(X) - 1)
    typical = np.partition(squareform(lengths / (lengths.mean() or 1.0)), fifth, axis=1)[:, fifth].mean()
    return 4 / max(float(typical), 1 / 16)


class PathGraph:
    """All pairs of points, joined at the cost exp(ρ d) − 1, with d in units of the mean distance."""

    def __init__(self, X: Floats, rho: float) -> None:
        self.points, self.rho = X.copy(), rho
        lengths = pdist(X)
        self.unit = float(lengths.mean()) or 1.0
        lengths = squareform(lengths / self.unit)
        nearest = np.argsort(lengths, axis=1)[:, : _DETOURS_TRIED + 1]
        self.highest_exact_rho = _LARGEST_EXPONENT / max(float(lengths.max()), 1.0)
        """Up to this ρ, no hop's cost is capped."""
        costs = hop_costs(lengths, self.rho)
        self.hops = sparse.csr_array(np.where(_worth_taking(costs, nearest), costs, 0))
        """The edges, less some that no shortest path uses."""

    def costs(self, sources: Ints | None = None) -> Floats:
        """Of the cheapest path from each source to every point."""
        dense = sources is None and self.hops.nnz > len(self.points) ** 2 / 4
        return shortest_path(self.hops, method="FW" if dense else "D", indices=sources)

    def distances(self, costs: Floats) -> Floats:
        """A path's cost as the length of the single hop that would cost as much."""
        return np.log1p(costs) / self.rho

    def costs_from(self, places: Floats, between: Floats) -> Floats:
        """From new places to every point, given the `between` that `costs()` returned.

        A path is one hop to some point and then a known path. First hops are tried from the shortest up, skipping
        each point that a path already reaches as cheaply, so the result is exact and few are tried.
        """
        direct = hop_costs(cdist(places, self.points) / self.unit, self.rho)
        result, rows = np.empty_like(direct), np.arange(len(places))
        best = np.full_like(direct, np.inf)
        while len(rows):
            first = direct.argmin(axis=1)
            hop = direct[np.arange(len(rows)), first]
            np.minimum(best, between[first] + hop[:, None], out=best)
            direct[direct >= best] = np.inf
            done = np.isinf(hop)
            if done.any():
                result[rows[done]] = best[done]
                rows, direct, best = rows[~done], direct[~done], best[~done]
        return result


def _worth_taking(costs: Floats, nearest: Ints) -> Mask:
    """False for an edge that a detour through a near neighbor of either end beats."""
    useful = ~np.eye(len(costs), dtype=bool)
    for via in nearest.T[1:]:
        useful &= costs <= costs[via] + costs[np.arange(len(costs)), via][:, None]
    return useful & useful.T


class PathEmbedding:
    """Classical multidimensional scaling of a graph's path distances, extended to new places by Gower's formula."""

    def __init__(self, graph: PathGraph) -> None:
        self.graph = graph
        costs = graph.costs()
        self.is_capped = bool(costs.max() >= np.expm1(_LARGEST_EXPONENT))
        """Some path needs a hop whose true cost is beyond the largest that `hop_costs` gives."""
        squared = graph.distances(costs) ** 2
        self._mean_squared = squared.mean(axis=0)
        centered = squared - self._mean_squared - self._mean_squared[:, None] + self._mean_squared.mean()
        values, vectors = np.linalg.eigh(centered / -2)
        values, vectors = values[::-1].clip(0), vectors[:, ::-1]
        if values[0] < 1e-100:  # All points are in one place.
            values, vectors = np.ones(1), np.zeros((len(values), 1))
        shares = values.cumsum() / values.sum()
        negligible = (values < values[0] / 10) & (shares > 0.9)
        kept = int(negligible.argmax()) or len(values)
        self.coordinates = vectors[:, :kept] * np.sqrt(values[:kept])
        self._projection = vectors[:, :kept] / np.sqrt(values[:kept]) / -2
        self._costs = costs
        self._last_grid: tuple[Floats, Floats, Floats] | None = None

    def place(self, places: Floats) -> Floats:
        """The coordinates of any places. A known point gets its own."""
        blocks = np.array_split(places, 1 + len(places) * len(self._costs) // _BLOCK_CELLS)
        squared = (self.graph.distances(self.graph.costs_from(block, self._costs)) ** 2 for block in blocks)
        return np.vstack([(block - self._mean_squared) @ self._projection for block in squared])

    def project_grid(self, xs: Floats, ys: Floats, weights: Floats) -> Floats:
        """`place(grid) @ weights`, interpolated from a coarser grid that all steps of a run share."""
        affordable = max(_GRID_CELLS / len(self._costs), _FEWEST_GRID_PLACES)
        thinning = np.sqrt(affordable / (len(xs) * len(ys)))
        coarse_xs, coarse_ys = (_thinned(ticks, thinning) for ticks in (xs, ys))
        last = self._last_grid
        if last is None or not (np.array_equal(last[0], coarse_xs) and np.array_equal(last[1], coarse_ys)):
            places = np.stack(np.meshgrid(coarse_xs, coarse_ys), axis=-1)
            coordinates = self.place(places.reshape(-1, 2)).reshape(*places.shape[:2], -1)
            last = self._last_grid = coarse_xs, coarse_ys, coordinates
        f = last[2] @ weights
        for axis, (coarse, fine) in enumerate(((coarse_ys, ys), (coarse_xs, xs))):
            if len(coarse) < len(fine):
                f = make_interp_spline(coarse, f, k=1, axis=axis)(fine)
        return f


@dataclass(frozen=True, eq=False)
class PathField(Field):
    """A linear function of the coordinates that path distances give to a place."""

    embedding: PathEmbedding
    weights: Floats
    bias: Floats

    def scores(self, X: Floats) -> Floats:
        return LinearField(self.weights, self.bias).scores(self.embedding.place(X))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        f = self.embedding.project_grid(xs, ys, self.weights) + self.bias
        return np.concatenate([np.zeros_like(f), f], axis=-1) if f.shape[-1] == 1 else f


def _thinned(ticks: Floats, share: float) -> Floats:
    count = max(round(len(ticks) * share), 8)
    return np.linspace(ticks.min(), ticks.max(), count) if count < len(np.unique(ticks)) else ticks.copy()
