"""Label propagation (figure 13.5)."""

from typing import Any

from ssl_core.algorithms.graph import inside as graph_inside
from ssl_core.algorithms.graph.graph_classifier import GraphClassifier, Propagation
from ssl_core.algorithms.graph.label_propagation import narration
from ssl_core.algorithms.graph.spreading import Rounds, ScaledRows, leaders, limit, one_hot
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO, fixed
from ssl_core.solvers.graphs import Graph


class LabelPropagation(GraphClassifier):
    """Labels spread along a graph's edges until every point's class scores settle (Zhou et al. 2004).

    scikit-learn calls this method `LabelSpreading`; its `LabelPropagation` is our `HarmonicFunction`.

    Parameters
    ----------
    graph : {"knn", "full", "precomputed"}, default="knn"
        Join two points if either is among the other's nearest, or join every pair. With "precomputed", X is the
        symmetric matrix of weights, dense or sparse, whose diagonal is ignored; `predict` takes each new point's
        weights to the fitted points.
    n_neighbors : int, default=8
        Neighbors of each point. Copies of a point count once.
    sigma : float or "auto", default="auto"
        An edge of length d weighs exp(−d²/2σ²). Automatic: the mean distance to the `n_neighbors` nearest points,
        or among under 64 points to the nearest eighth of them, if that is fewer.
    alpha : float or "auto", default="auto"
        The weight of the neighbors' scores against that of the point's own label, between 0 and 1.
        Automatic: the paper's 0.99 in the plane, where labels have far to go. With more features, or on a
        given graph, 0.9, since a few edges may cross the whole graph.
    tol : float, default=1e-6
        The iteration has converged when no score changes by more than this part of its row's total.
    max_iter : int or "auto", default="auto"
        Rounds to play before the limit (13.20) is solved for directly; the result is the limit either way.
        Automatic: enough to see the labels arrive and settle, or fewer on a large graph.
    induction : {"vote", "rebuild", "retrain"}, default="vote"
        How `predict` and `fit(new_points=)` classify new points: by the affinity-weighted vote of the known points;
        by adding them all to the graph and solving again, so that they affect one another; or by an RBF SVM trained
        on the propagated labels (on 5,000 of them, if there are more).

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    transduction_ : ndarray of shape (n_samples,)
        Each point's class. Given labels are kept, even where the neighbors outscore them.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        The rows of F, scaled to sum to 1.
    unreached_ : ndarray of bool
        Points with no path to a label. Their shares are even, and their class is the nearest reached points' vote.
    sigma_, alpha_, max_iter_
        The values that were used.
    n_iter_ : int
        The rounds played.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = graph_inside.VIEWS
    objective = staticmethod(graph_inside.objective)
    alpha_: float

    def __init__(
        self,
        graph: str = "knn",
        n_neighbors: int = 8,
        sigma: float | str | None = AUTO,
        alpha: float | str | None = AUTO,
        tol: float = 1e-6,
        max_iter: int | str | None = AUTO,
        induction: str = "vote",
    ) -> None:
        self.graph = graph
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.alpha = alpha
        self.tol = tol
        self.max_iter = max_iter
        self.induction = induction

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self._choose("alpha", lambda: 0.99 if X.shape[1] <= 2 and not self._is_given else 0.9)

    def _propagate(self, X: Floats, codes: Ints) -> Propagation:
        alpha, Y = self.alpha_, one_hot(codes, len(self.classes_))
        W = yield from self._build_graph(X, codes)  # 1
        S = W.normalized()  # 2
        rounds = Rounds(S, alpha, Y)  # 3 and 6: F starts as Y, and each round makes it α S F + (1 − α) Y.
        tell = narration.Narrator(rounds, codes, self.tol, fixed(self.max_iter))
        self._choose("max_iter", lambda: tell.last_round)
        yield lambda: tell.start()
        for t in range(1, tell.last_round + 1):  # 4, 5, 7
            converged = t > tell.surely_changing and rounds.change(t) <= self.tol
            yield from tell.round(t, converged)
            if converged:  # 8
                F = rounds.after(t)
                break
        else:
            F = self._solve(W, Y)
            yield lambda: tell.limit(F)
        self.n_iter_ = t
        return F, leaders(F.shares, codes)  # 9 to 11

    def _limit(self, graph: Graph, Y: Floats) -> tuple[ScaledRows, bool]:
        """(13.20): F* = (1 − α)(I − αS)⁻¹ Y."""
        return limit(graph.normalized(), self.alpha_, (1 - self.alpha_) * Y)
