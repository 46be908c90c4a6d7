"""Places in the plane for a graph's nodes, at which joined nodes lie together. They depend on the edges alone."""

from typing import Any

import numpy as np
from scipy.sparse import csgraph

from ssl_core.arrays import Floats

_MOST_EXACT = 150
_MOST_PARTS = 60
"""Any further parts are too small on the plot to be worth a layout."""
_PIVOTS = 30
_ROUNDS, _STRANGERS = 150, 6


def graph_layout(weights: Any) -> Floats:
    """The largest part of the graph comes first, and any others in columns beside it."""
    part_of = csgraph.connected_components(weights, directed=False)[1]
    parts = sorted(np.split(np.argsort(part_of, kind="stable"), np.cumsum(np.bincount(part_of))[:-1]), key=len)[::-1]
    places = np.zeros((len(part_of), 2))
    # Each part gets a square whose area grows with its nodes. Columns of squares fill the height of the largest.
    sides = np.sqrt([len(nodes) for nodes in parts]) + 1
    sides[0] *= 1.5
    height = max(sides[0], np.sqrt((sides**2).sum() / 2))
    left = top = width = 0.0
    for rank, (nodes, side) in enumerate(zip(parts, sides, strict=True)):
        if top + side > height * (1 + 1e-9):
            left, top, width = left + width, 0.0, 0.0
        is_ring = len(nodes) <= 2 or rank >= _MOST_PARTS
        own = _in_unit_square(_ring(len(nodes)) if is_ring else _connected(weights[nodes][:, nodes]))
        places[nodes] = (own * (side - 1.2) + 0.6 + (left, top)) * (1, -1)
        top, width = top + side, max(width, side)
    return places.round(3)


def _in_unit_square(places: Floats) -> Floats:
    """Turned so that the longest direction lies across."""
    centered = places - places.mean(axis=0)
    turned = centered @ np.linalg.eigh(centered.T @ centered)[1][:, ::-1]
    turned *= np.where(turned[0] > 0, -1, 1)  # The same picture on every machine.
    return (turned - (turned.min(axis=0) + turned.max(axis=0)) / 2) / (np.ptp(turned, axis=0).max() or 1) + 0.5


def _ring(n: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, n, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _connected(weights: Any) -> Floats:
    if weights.shape[0] > _MOST_EXACT:
        return _pulled_and_pushed(weights, _by_pivots(weights))
    import networkx as nx

    graph = nx.from_scipy_sparse_array(weights)
    return np.array(list(nx.spring_layout(graph, iterations=150, weight=None, seed=0).values()))


def _by_pivots(weights: Any) -> Floats:
    """Classical scaling of the hops to a few nodes (Brandes and Pich 2006). It gives the rough shape."""
    pivots = np.random.default_rng(0).choice(weights.shape[0], _PIVOTS, replace=False)
    squares = csgraph.shortest_path(weights, "D", unweighted=True, indices=pivots).T ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    places: Floats = squares @ np.linalg.eigh(squares.T @ squares)[1][:, -2:]
    return places / (places.std() or 1)


def _pulled_and_pushed(weights: Any, start: Floats) -> Floats:
    """Neighbors pull, and a few random strangers push, so that a round's work grows only with the edges.

    networkx's layouts compare all pairs, which takes a minute for a few thousand nodes.
    """
    n, random = len(start), np.random.default_rng(0)
    firsts, degrees = weights.indptr[:-1], np.diff(weights.indptr)
    z = (3 * start @ (1, 1j) + random.normal(0, 0.1, (n, 2)) @ (1, 1j)).astype(np.complex64)
    for rate in np.linspace(1, 0.02, _ROUNDS, dtype=np.float32):
        along = z[weights.indices] - np.repeat(z, degrees)
        pull = np.add.reduceat(along / (1 + 0.05 * np.abs(along) ** 2), firsts) / degrees
        away = z - z[random.integers(n, size=(_STRANGERS, n))]
        push = (away / (0.3 + np.abs(away) ** 2)).mean(axis=0)
        z += rate * (0.45 * pull + 3 * push)
    return np.column_stack([z.real, z.imag]).astype(float)
