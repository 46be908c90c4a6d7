"""The scores of a recorded run at any round. Keeping them would make the log large, so they are computed again."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.scores import Scores, one_hot
from ssl_core.algorithms.graph.spreading import hops_from
from ssl_core.arrays import Floats
from ssl_core.fields import lead
from ssl_core.mark import Facts
from ssl_core.recording import Frame, Recording
from ssl_core.solvers.graphs import Graph, full_graph
from ssl_core.text import Text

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
    """Both methods repeat F = α M F + source. A subclass gives those three, and its own words."""

    alpha: float
    M: sparse.csr_array
    source: Floats

    def __init__(self, log: Recording, graph: Graph) -> None:
        self.graph, self.given, self.Y = graph, log.given, one_hot(log.given, len(log.class_names))
        self.hops = hops_from(graph.weights, np.flatnonzero(log.given >= 0))
        self._known = {0: Scores(self.Y)}

    @classmethod
    def of(cls, log: Recording, frame: Frame) -> "Replay | None":
        """None before there is a graph, and for one too large to repeat the run on while the user waits."""
        size = frame.get(GraphSize)
        return None if size is None or size.n_edges > MOST_EDGES_REPLAYED else cls._kept(log, size)

    @classmethod
    @lru_cache(maxsize=4)
    def _kept(cls, log: Recording, size: GraphSize) -> "Replay":
        if log.params["graph"] == "full":  # The mark may hold only some of its edges.
            return cls(log, full_graph(log.X, log.params["n_neighbors"], size.sigma))
        edges = log[-1].edges
        upper = sparse.csr_array((edges.weights, tuple(edges.pairs.T)), shape=(len(log.given),) * 2)
        return cls(log, Graph(upper + upper.T, size.sigma))

    @cached_property
    def limit(self) -> Scores:
        raise NotImplementedError

    def after(self, t: int | None) -> Scores:
        """What has come from the labels after round t, or with None in the limit."""
        if t is None:
            return self.limit
        start = max(known for known in self._known if known <= t)
        F = self._known[start]
        for _ in range(start, t):
            self._known[t - 1] = F  # The last round leaves the right one, which a view of round t asks for next.
            F = self.alpha * (self.M @ F) + Scores(self.source)
        self._known[t] = F
        return F

    def values(self, t: int | None) -> Floats:
        """The scores as plain numbers, with a column for each class."""
        return self.after(t).values()

    def subject(self, t: int | None) -> int:
        """The point that best shows round t: by default, the closest call."""
        is_open = (self.given < 0) & np.isfinite(self.hops)
        return int(np.where(is_open, lead(self.limit.shares), np.inf).argmin())

    def no_sum(self, t: int | None, point: int) -> Text | None:
        """Why the point's sum over its neighbors cannot be shown."""
        if not self.graph.degrees[point]:
            return Text("{i:point} has no edge, so nothing can reach it.", i=point)
        return None

    def reasons(self, frame: Frame, t: int | None, point: int) -> list[Text]:
        """What "Why?" says of the point's scores."""
        raise NotImplementedError
