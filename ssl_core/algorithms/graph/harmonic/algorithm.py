"""The harmonic function (13.12 to 13.17)."""

from typing import Any

import numpy as np

from ssl_core.algorithms.graph import inside as graph_inside
from ssl_core.algorithms.graph.graph_classifier import GraphClassifier, Propagation
from ssl_core.algorithms.graph.harmonic import narration
from ssl_core.algorithms.graph.spreading import ScaledRows, harmonic_limit, leaders, one_hot, walk_matrix
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO, fixed
from ssl_core.solvers.graphs import NEGLIGIBLE, Graph


class HarmonicFunction(GraphClassifier):
    """The smoothest class values on a graph that keep the given labels fixed (Zhu et al. 2003).

    scikit-learn calls this method `LabelPropagation`.

    Parameters
    ----------
    graph, n_neighbors, sigma, induction
        As in `LabelPropagation`.
    tol : float, default=1e-6
        The averaging stops when no value changes by more than this.
    max_iter : int or "auto", default="auto"
        The most rounds of averaging. Automatic: 600, or fewer on a large graph. They are there to be watched:
        the result is always the exact solution (13.17).
    class_mass : {"auto", "plain", "normalized"}, default="auto"
        "plain" reads the classes from the harmonic values, as the book does. "normalized" first scales each class's
        values so that their total over the unlabeled points follows its number of labels plus one (the paper's class
        mass normalization). Automatic: plain in the plane and on a given graph. With more features normalized, since
        the values are then nearly flat.

    Attributes
    ----------
    classes_, transduction_, unreached_, sigma_, max_iter_, n_iter_
        As in `LabelPropagation`.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        The harmonic function of each class: the chance that a random walk from the point meets that label first.
        With normalized class mass, the shares after that scaling.
    class_mass_ : str
        The choice that was used.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = graph_inside.VIEWS
    objective = staticmethod(graph_inside.objective)
    class_mass_: str

    def __init__(
        self,
        graph: str = "knn",
        n_neighbors: int = 8,
        sigma: float | str | None = AUTO,
        tol: float = 1e-6,
        max_iter: int | str | None = AUTO,
        induction: str = "vote",
        class_mass: str | None = AUTO,
    ) -> None:
        self.graph = graph
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.tol = tol
        self.max_iter = max_iter
        self.induction = induction
        self.class_mass = class_mass

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self._choose("class_mass", lambda: "plain" if X.shape[1] <= 2 or self._is_given else "normalized")

    def _propagate(self, X: Floats, codes: Ints) -> Propagation:
        graph = yield from self._build_graph(X, codes)  # (13.11)
        W, Y = graph.weights, one_hot(codes, len(self.classes_))
        P, f = walk_matrix(W, Y), Y
        tell = narration.Narrator(W, codes, fixed(self.max_iter))
        self._choose("max_iter", lambda: tell.last_round)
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
        if self.class_mass_ == "normalized":
            plain, factors = F, _mass_factors(F.shares, Y)
            F = ScaledRows.of(plain.shares * factors)
            yield lambda: tell.weigh(plain.shares, factors, F.shares)
        return F, leaders(F.shares, codes)

    def _final_scores(self, graph: Graph, Y: Floats) -> ScaledRows:
        F = super()._final_scores(graph, Y)
        return ScaledRows.of(F.shares * _mass_factors(F.shares, Y)) if self.class_mass_ == "normalized" else F

    def _limit(self, graph: Graph, Y: Floats) -> tuple[ScaledRows, bool]:
        """(13.15) and (13.17): f_u = (D_uu − W_uu)⁻¹ W_ul f_l = (I − P_uu)⁻¹ P_ul f_l."""
        return harmonic_limit(graph, Y)


def _mass_factors(f: Floats, Y: Floats) -> Floats:
    """They bring each class's total over the unlabeled points to its share of the labels, counting one more of each."""
    mass, counts = f[~Y.any(axis=1)].sum(axis=0), Y.sum(axis=0) + 1
    return np.divide(counts / counts.sum() * mass.sum(), mass, out=np.ones(len(mass)), where=mass > NEGLIGIBLE)
