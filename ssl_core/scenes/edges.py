"""The edges of a graph that the user has given."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.json_entries import Stored
from ssl_core.steps import Edges
from ssl_core.text import InputError

MOST_NODES = 50_000
MOST_EDGES = 1_000_000


@dataclass(frozen=True, eq=False)
class GivenEdges(Stored):
    """Edges without direction. `pairs` has each once, with the smaller point first, and all `weights` are positive."""

    n_nodes: int
    pairs: Ints
    weights: Floats
    fixed_places: Floats | None = field(default=None, repr=False)

    @cached_property
    def places(self) -> Floats:
        """Where the plot draws the nodes. They are laid out when first asked for, since no run needs them."""
        from ssl_core.scenes.graph_layout import graph_layout

        return graph_layout(self.matrix) if self.fixed_places is None else self.fixed_places

    @cached_property
    def mark(self) -> Edges:
        return Edges(self.pairs, self.weights / self.weights.max(initial=1e-300))

    @property
    def matrix(self) -> Any:
        """The symmetric sparse matrix of weights, in units of the heaviest."""
        from scipy.sparse import csr_array

        upper = csr_array((self.mark.weights, tuple(self.pairs.T.astype(np.int32))), shape=(self.n_nodes,) * 2)
        return upper + upper.T

    def only(self, kept: Mask) -> "GivenEdges":
        """Among the kept nodes, which stay in their places."""
        stays = kept[self.pairs].all(axis=1)
        pairs = (np.cumsum(kept) - 1)[self.pairs[stays]]
        places = vars(self).get("places", self.fixed_places)
        return GivenEdges(int(kept.sum()), pairs, self.weights[stays], None if places is None else places[kept])

    def in_order(self, nodes: Ints) -> "GivenEdges":
        """The same graph, in which `nodes[i]` has the number i."""
        return as_edges(np.column_stack([np.argsort(nodes)[self.pairs], self.weights]), self.n_nodes)

    def with_nodes_added(self, count: int) -> "GivenEdges":
        return GivenEdges(self.n_nodes + count, self.pairs, self.weights)


def check_graph_size(n_nodes: int, n_edges: int) -> None:
    if n_nodes > MOST_NODES:
        raise InputError("A graph may have at most {most} nodes, and this one has {n}.", most=MOST_NODES, n=n_nodes)
    if n_edges > MOST_EDGES:
        raise InputError("A graph may have at most {most} edges, and this one has more.", most=MOST_EDGES)


def as_edges(edges: Any, n_nodes: int) -> GivenEdges:
    """From rows of two point numbers and perhaps a weight, a sparse matrix, or a networkx graph with a node per point.

    Directions and loops are dropped, and an edge that comes twice has the larger of its weights.
    """
    if isinstance(edges, GivenEdges) and edges.n_nodes == n_nodes:
        return edges
    rows = _rows(edges, n_nodes)
    check_graph_size(n_nodes, len(rows))
    ends, weights = rows[:, :2], rows[:, 2] if rows.shape[1] == 3 else np.ones(len(rows))
    for wrong in ends[(ends != ends.round()) | (ends < 0) | (ends >= n_nodes)][:1]:
        raise InputError(
            "An edge names point {point}, but the points run from 0 to {last:d}.", point=f"{wrong:g}", last=n_nodes - 1
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("An edge's weight must be a number from 0.")
    is_edge = (ends[:, 0] != ends[:, 1]) & (weights > 0)
    low, high = np.sort(ends[is_edge].astype(np.int64)).T
    keys, place = np.unique(low * n_nodes + high, return_inverse=True)
    heaviest = np.zeros(len(keys))
    np.maximum.at(heaviest, place, weights[is_edge])
    return GivenEdges(n_nodes, np.column_stack(np.divmod(keys, max(n_nodes, 1))), heaviest)


def _rows(edges: Any, n_nodes: int) -> Floats:
    if hasattr(edges, "adjacency") or hasattr(edges, "tocoo"):
        size = (len(edges),) * 2 if hasattr(edges, "adjacency") else edges.shape
        if size != (n_nodes, n_nodes):
            raise InputError("The graph must have one node for each of the {n} points.", n=n_nodes)
    if hasattr(edges, "adjacency"):
        # Nodes that are the row numbers mean those rows, in whatever order they were added.
        nodes = range(n_nodes) if set(edges) == set(range(n_nodes)) else edges
        number = {node: place for place, node in enumerate(nodes)}
        edges = [(number[a], number[b], weight) for a, b, weight in edges.edges(data="weight", default=1)]
    elif hasattr(edges, "tocoo"):
        cells = edges.tocoo()
        edges = np.column_stack([cells.row, cells.col, cells.data])
    try:
        rows = np.asarray(edges if hasattr(edges, "shape") else list(edges), dtype=float)
    except (TypeError, ValueError):
        rows = np.empty((1, 1))
    if rows.size and (rows.ndim != 2 or rows.shape[1] not in (2, 3)):
        raise InputError(
            "edges must be rows of two point numbers and an optional weight, a sparse matrix, or a networkx graph."
        )
    return rows if rows.size else np.empty((0, 2))
