"""The scores of a recorded run at any round. Keeping them would make the log large, so they are computed again."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.spreading import (
    ScaledRows,
    harmonic_limit,
    hops_from,
    limit,
    one_hot,
    propagate,
    walk_matrix,
)
from ssl_core.arrays import Floats
from ssl_core.mark import Facts
from ssl_core.recording import Frame, Recording
from ssl_core.solvers.graphs import Graph, full_graph

MOST_EDGES_REPLAYED = 100_000


@dataclass(frozen=True)
class GraphSize(Facts):
    n_edges: int
    sigma: float


@dataclass(frozen=True)
class Round(Facts):
    t: int | None
    """None for the limit."""


class Replay:
    """Both methods repeat F = α M F + source. The harmonic function has α = 1, and M = P in place of S."""

    def __init__(self, log: Recording, graph: Graph) -> None:
        self.graph, self.given, self.Y = graph, log.given, one_hot(log.given, len(log.class_names))
        self.is_harmonic, self.alpha = "alpha" not in log.params, log.params.get("alpha", 1.0)
        self.M = walk_matrix(graph.weights, self.Y) if self.is_harmonic else graph.normalized()
        self.source = self.Y if self.is_harmonic else (1 - self.alpha) * self.Y
        self.hops = hops_from(graph.weights, np.flatnonzero(log.given >= 0))
        self._known = {0: ScaledRows.of(self.Y)}

    @cached_property
    def _limit(self) -> ScaledRows:
        return (harmonic_limit(self.graph, self.Y) if self.is_harmonic else limit(self.M, self.alpha, self.source))[0]

    def after(self, t: int | None) -> ScaledRows:
        """What has come from the labels after round t, or with None in the limit."""
        if t is None:
            return self._limit
        start = max(known for known in self._known if known <= t)
        F = self._known[start]
        for _ in range(start, t):
            self._known[t - 1] = F  # The last round leaves the right one, which a view of round t asks for next.
            F = propagate(self.M, self.alpha, F, self.source)
        self._known[t] = F
        return F

    def values(self, t: int | None) -> Floats:
        """F, or the harmonic f, as plain numbers."""
        plain = self.after(t).values()
        return filled_evenly(plain) if self.is_harmonic else plain


def filled_evenly(arrived: Floats) -> Floats:
    """The harmonic loop keeps only what has arrived from the labels. The classes share the rest of each row evenly."""
    return arrived + np.maximum(1 - arrived.sum(axis=1, keepdims=True), 0) / arrived.shape[1]


def replay_of(log: Recording, frame: Frame) -> Replay | None:
    """None before there is a graph, and for one too large to repeat the run on while the user waits."""
    size = frame.get(GraphSize)
    return None if size is None or size.n_edges > MOST_EDGES_REPLAYED else _replay(log, size)


@lru_cache(maxsize=4)
def _replay(log: Recording, size: GraphSize) -> Replay:
    if log.params["graph"] == "full":  # The mark may hold only some of its edges.
        return Replay(log, full_graph(log.X, log.params["n_neighbors"], size.sigma))
    edges = log[-1].edges
    upper = sparse.csr_array((edges.weights, tuple(edges.pairs.T)), shape=(len(log.given),) * 2)
    return Replay(log, Graph(upper + upper.T, size.sigma))
