"""Label propagation (figure 13.5)."""

from dataclasses import dataclass
from typing import Any

from ssl_core.algorithms.graph.graph_classifier import GraphClassifier, Propagation
from ssl_core.algorithms.graph.label_propagation import inside as views
from ssl_core.algorithms.graph.label_propagation import narration
from ssl_core.algorithms.graph.label_propagation.rounds import Forecast
from ssl_core.algorithms.graph.scores import Scores, leaders, one_hot
from ssl_core.algorithms.graph.spreading import limit
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Remedy
from ssl_core.params import AUTO
from ssl_core.solvers.graphs import Graph


@dataclass(eq=False, repr=False)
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
    explain = staticmethod(views.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    graph: str = "knn"
    n_neighbors: int = 8
    sigma: float | str | None = AUTO
    alpha: float | str | None = AUTO
    tol: float = 1e-6
    max_iter: int | str | None = AUTO
    induction: str = "vote"

    def _propagate(self, X: Floats, codes: Ints) -> Propagation:
        alpha, Y = self.alpha_, Scores(one_hot(codes, len(self.classes_)))
        W = yield from self._build_graph(X, codes)  # 1
        S = W.normalized()  # 2
        F = Y  # 3
        forecast = Forecast(S, Y.values())
        self.n_iter_ = self._choose("max_iter", forecast.rounds_to_watch)
        tell = narration.Narrator(codes, alpha, forecast.arrival, self.n_iter_)
        yield lambda: tell.start()
        for t in self._rounds(forecast):  # 4, 5, 7
            before, F = F, alpha * (S @ F) + (1 - alpha) * Y  # 6
            converged = t > forecast.arrival and F.change_from(before) <= self.tol
            if self._is_watched or t >= forecast.arrival:
                yield from tell.round(t, F, converged)
            if converged:  # 8
                self.n_iter_ = t
                break
        else:
            F = self._solve(W, Y.values())
            yield lambda: tell.limit(F)
        return F, leaders(F.shares, codes)  # 9 to 11

    def _limit(self, graph: Graph, Y: Floats) -> tuple[Scores, bool]:
        """(13.20): F* = (1 − α)(I − αS)⁻¹ Y."""
        return limit(graph.normalized(), self.alpha_, (1 - self.alpha_) * Y)

    def _rounds(self, forecast: Forecast) -> range:
        """None at all if nobody watches them, and they would only lead to the limit."""
        matter = self._is_watched or forecast.may_converge(self.alpha_, self.n_iter_, self.tol)
        return range(1, self.n_iter_ + 1 if matter else 1)

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self.alpha_: float = self._choose("alpha", lambda: 0.99 if X.shape[1] <= 2 and not self._is_given else 0.9)

    def _weaker_spreads(self) -> list[Remedy]:
        return [narration.LOWER_ALPHA] if self.alpha_ > narration.LOWER_ALPHA.params["alpha"] else []
