"""The harmonic function (13.12 to 13.17)."""

from collections.abc import Generator, Iterator
from itertools import islice
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.graph_classifier import GraphClassifier
from ssl_core.algorithms.graph.harmonic_guide import GUIDE
from ssl_core.algorithms.graph.reasons import by_class
from ssl_core.algorithms.graph.shares import leaders, one_hot
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.solvers.graphs import Graph
from ssl_core.solvers.spreading import Scores, limit
from ssl_core.steps import Event, Step
from ssl_core.text import Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_RELAXING_ROUNDS = 600
_STRIDE_GROWTH = 1.3


class HarmonicFunction(GraphClassifier):
    """The smoothest class values on a graph that keep the given labels fixed (Zhu et al. 2003).

    scikit-learn calls this method `LabelPropagation`.

    Parameters
    ----------
    graph, n_neighbors, sigma, induction
        As in `LabelPropagation`.
    tol : float, default=1e-6
        The averaging stops when no value changes by more than this.
    max_iter : int, optional
        The most rounds of averaging; by default 600, or fewer on a large graph. They are there to be watched:
        the result is always the exact solution (13.17).

    Attributes
    ----------
    classes_, transduction_, unreached_, sigma_, n_iter_
        As in `LabelPropagation`.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        The harmonic function of each class: the chance that a random walk from the point meets that label first.
    """

    guide = GUIDE
    _clamps_labels = True

    def __init__(
        self,
        graph: str = "knn",
        n_neighbors: int = 8,
        sigma: float | None = None,
        tol: float = 1e-6,
        max_iter: int | None = None,
        induction: str = "vote",
    ) -> None:
        self.graph = graph
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.tol = tol
        self.max_iter = max_iter
        self.induction = induction

    def _propagate(self, graph: Graph, codes: Ints) -> Generator[Event, None, Scores]:
        W, Y = sparse.csr_array(graph.weights), one_hot(codes, len(self.classes_))
        degrees = graph.degrees

        def step(key: str, arrived: Floats, **say: Any) -> Step:
            f = _values(arrived)
            # With two classes, this is (13.12) for the difference of the two columns, which is ±1 at the labels.
            energy = 2 * float((f * (degrees[:, None] * f - W @ f)).sum())
            energy = energy if energy > 1e-14 * degrees.sum() else 0.0  # Less than that is rounding.
            labels = leaders(arrived, codes)
            return Step(key, say | {"energy": energy}, labels=labels, confidence=lead(f), metrics={"energy": energy})

        yield lambda: step("clamp", Y, t=0, labeled=int(Y.sum()), even=1 / Y.shape[1])
        last = self.max_iter or min(_RELAXING_ROUNDS, self._rounds_worth_playing(W))
        before, next_shown = Y, 1
        for t, arrived in enumerate(islice(_averages(W, Y), last), 1):
            self.n_iter_ = t
            settled = (arrived - before).max() <= self.tol
            if settled or t in (next_shown, last):
                yield lambda: step("relax", arrived, t=t)
                next_shown = ceil(t * _STRIDE_GROWTH)
            if settled:
                break
            before = arrived
        F = self._solve(graph, codes)
        yield lambda: step("solve", F.shares)
        return F

    def _limit(self, graph: Graph, codes: Ints) -> tuple[Scores, bool]:
        return _harmonic(graph, one_hot(codes, len(self.classes_)))

    @classmethod
    def _explain_scores(cls, log: "Recording", index: int, point: int, graph: Graph) -> list[Text]:
        arrived = Y = one_hot(log.given, len(log.class_names))
        latest = next(entry for entry in log.entries[index::-1] if "energy" in entry.say)
        if latest.key == "solve":
            arrived = _harmonic(graph, Y)[0].shares
        elif latest.key == "relax":
            arrived = next(islice(_averages(sparse.csr_array(graph.weights), Y), latest.say["t"] - 1, None))
        values = by_class(_values(arrived)[point])
        if not arrived[point].any():
            return [Text("No label has reached it, so its values are even: {values}.", values=values)]
        return [Text("The weighted average of its neighbors gave it these values: {values}.", values=values)]


def _averages(W: sparse.csr_array, Y: Floats) -> Iterator[Floats]:
    """Round after round, the part of each point's values that has arrived from the labels."""
    degrees = W.sum(axis=1)
    free = ~Y.any(axis=1) & (degrees > 0)
    average = sparse.diags_array(free / np.where(free, degrees, 1)).tocsr() @ W
    arrived = Y
    while True:
        arrived = average @ arrived + Y
        yield arrived


def _values(arrived: Floats) -> Floats:
    """f: what has not yet arrived from a label is still shared evenly, as at the start."""
    return arrived + (1 - arrived.sum(axis=1, keepdims=True)) / arrived.shape[1]


def _harmonic(graph: Graph, Y: Floats) -> tuple[Scores, bool]:
    """(13.17) in its symmetric form: g = D^½ f solves g_u = S_uu g_u + S_ul g_l, and has the same shares as f."""
    free = np.flatnonzero(~Y.any(axis=1))
    if len(free) == 0:
        return Scores.of(Y), True
    S = sparse.csr_array(graph.normalized())[free]
    g, converged = limit(S[:, free], 1, S @ (np.sqrt(graph.degrees)[:, None] * Y))
    f = Y.copy()
    f[free] = g.shares
    return Scores.of(f), converged
