"""The harmonic function (13.12 to 13.17)."""

from dataclasses import dataclass
from typing import Any

from ssl_core.algorithms.graph.graph_classifier import GraphClassifier, Propagation
from ssl_core.algorithms.graph.harmonic import inside as views
from ssl_core.algorithms.graph.harmonic import narration
from ssl_core.algorithms.graph.harmonic.solution import harmonic_limit, mass_factors, walk_matrix
from ssl_core.algorithms.graph.scores import Scores, leaders, one_hot
from ssl_core.algorithms.graph.spreading import rounds_worth_playing
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO
from ssl_core.solvers.graphs import Graph

_ROUNDS_TO_WATCH = 600


@dataclass(eq=False, repr=False)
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
    explain = staticmethod(views.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    graph: str = "knn"
    n_neighbors: int = 8
    sigma: float | str | None = AUTO
    tol: float = 1e-6
    max_iter: int | str | None = AUTO
    induction: str = "vote"
    class_mass: str | None = AUTO

    def _propagate(self, X: Floats, codes: Ints) -> Propagation:
        Y = one_hot(codes, len(self.classes_))
        W = yield from self._build_graph(X, codes)  # 1, (13.11)
        P = walk_matrix(W.weights, Y)  # (13.16)
        f = Y  # 2, 3
        rounds = self._choose("max_iter", lambda: min(_ROUNDS_TO_WATCH, rounds_worth_playing(W.weights, Y.shape[1])))
        tell = narration.Narrator(W, codes, rounds)
        yield lambda: tell.clamp(f)
        for t in range(1, rounds + 1):  # 4
            before, f = f, P @ f + Y  # 5, 6: labeled points keep their label, and the others average their neighbors.
            settled = (f - before).max() <= self.tol
            yield from tell.round(t, f, settled)
            if settled:  # 7
                break
        self.n_iter_ = t
        F = self._solve(W, Y)  # 8
        yield lambda: tell.solve(F.shares)
        if self.class_mass_ == "normalized":
            plain, factors = F, mass_factors(F.shares, Y)
            F = Scores(plain.shares * factors)
            yield lambda: tell.weigh(plain.shares, factors, F.shares)
        return F, leaders(F.shares, codes)  # 9

    def _limit(self, graph: Graph, Y: Floats) -> tuple[Scores, bool]:
        """(13.15) and (13.17): f_u = (D_uu − W_uu)⁻¹ W_ul f_l = (I − P_uu)⁻¹ P_ul f_l."""
        return harmonic_limit(graph, Y)

    def _final_scores(self, graph: Graph, Y: Floats) -> Scores:
        F = super()._final_scores(graph, Y)
        return Scores(F.shares * mass_factors(F.shares, Y)) if self.class_mass_ == "normalized" else F

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        is_plain = X.shape[1] <= 2 or self._is_given
        self.class_mass_: str = self._choose("class_mass", lambda: "plain" if is_plain else "normalized")
