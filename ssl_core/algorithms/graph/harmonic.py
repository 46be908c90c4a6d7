"""The harmonic function (13.12 to 13.17)."""

from ssl_core.algorithms.graph import graph_inside
from ssl_core.algorithms.graph import harmonic_narration as narration
from ssl_core.algorithms.graph.graph_classifier import GraphClassifier, Propagation
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.graphs import Graph
from ssl_core.solvers.spreading import ScaledRows, harmonic_limit, leaders, one_hot, walk_matrix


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

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = graph_inside.VIEWS
    objective = staticmethod(graph_inside.objective)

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

    def _propagate(self, X: Floats, codes: Ints) -> Propagation:
        graph = yield from self._build_graph(X, codes)  # (13.11)
        W, Y = graph.weights, one_hot(codes, len(self.classes_))
        P, f = walk_matrix(W, Y), Y
        tell = narration.Narrator(W, codes, self.max_iter)
        yield lambda: tell.clamp(f)
        for t in range(1, tell.last_round + 1):
            before, f = f, P @ f + Y  # Labeled points keep their label, and the others average their neighbors.
            settled = (f - before).max() <= self.tol
            yield from tell.round(t, f, settled)
            if settled:
                break
        self.n_iter_ = t
        F = self._solve(graph, Y)
        yield lambda: tell.solve(F.shares)
        return F, leaders(F.shares, codes)

    def _limit(self, graph: Graph, Y: Floats) -> tuple[ScaledRows, bool]:
        """(13.15) and (13.17): f_u = (D_uu − W_uu)⁻¹ W_ul f_l = (I − P_uu)⁻¹ P_ul f_l."""
        return harmonic_limit(graph, Y)
