"""Label propagation (figure 13.5)."""

from collections.abc import Generator
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.graph_classifier import GraphClassifier
from ssl_core.algorithms.graph.label_propagation_guide import GUIDE
from ssl_core.algorithms.graph.reasons import by_class
from ssl_core.algorithms.graph.shares import leaders, one_hot
from ssl_core.arrays import Ints, Mask
from ssl_core.fields import lead
from ssl_core.solvers.graphs import Graph
from ssl_core.solvers.spreading import Scores, hops_from, limit, spread
from ssl_core.steps import CLEAR, Event, Ring, Step
from ssl_core.text import Text, short_number

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_FRONT_STEPS = 60
_SETTLING_ROUNDS = 64
_SETTLING_STRIDE_GROWTH = 4


class LabelPropagation(GraphClassifier):
    """Labels spread along a graph's edges until every point's class scores settle (Zhou et al. 2004).

    scikit-learn calls this method `LabelSpreading`; its `LabelPropagation` is our `HarmonicFunction`.

    Parameters
    ----------
    graph : {"knn", "full"}, default="knn"
        Join two points if either is among the other's nearest, or join every pair.
    n_neighbors : int, default=8
        Neighbors of each point. Copies of a point count once.
    sigma : float, optional
        An edge of length d weighs exp(−d²/2σ²). By default, the mean distance to the `n_neighbors` nearest points,
        or among under 64 points to the nearest eighth of them, if that is fewer.
    alpha : float, default=0.99
        The weight of the neighbors' scores against that of the point's own label, between 0 and 1.
        The default suits the plane. With more features use 0.9, as the window and the command line do.
    tol : float, default=1e-6
        The iteration has converged when no score changes by more than this part of its row's total.
    max_iter : int, optional
        Rounds to play before the limit (13.20) is solved for directly; the result is the limit either way.
        By default, enough to see the labels arrive and settle, or fewer on a large graph.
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
    sigma_ : float
        The width that was used.
    n_iter_ : int
        The rounds played.
    """

    guide = GUIDE
    _clamps_labels = False

    def __init__(
        self,
        graph: str = "knn",
        n_neighbors: int = 8,
        sigma: float | None = None,
        alpha: float = 0.99,
        tol: float = 1e-6,
        max_iter: int | None = None,
        induction: str = "vote",
    ) -> None:
        self.graph = graph
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.alpha = alpha
        self.tol = tol
        self.max_iter = max_iter
        self.induction = induction

    def _propagate(self, graph: Graph, codes: Ints) -> Generator[Event, None, Scores]:
        S, Y = sparse.csr_array(graph.normalized()), one_hot(codes, len(self.classes_))
        F = shown = Scores.of(Y)
        source = (1 - self.alpha) * Y
        labeled = np.flatnonzero(codes >= 0)
        yield Step("start", {"labeled": len(labeled), "alpha": self.alpha, "t": 0}, metrics={"reached": len(labeled)})

        # The front moves one edge a round, so its arrival is known beforehand, whatever the size of the changes.
        hops = hops_from(S, labeled)
        reachable = np.isfinite(hops)
        arrival = int(hops[reachable].max())
        last = self.max_iter or min(arrival + _SETTLING_ROUNDS, self._rounds_worth_playing(S))
        stride, next_shown = max(1, ceil(min(arrival, last) / _MOST_FRONT_STEPS)), 1
        for t in range(1, last + 1):
            before, F = F, spread(S, self.alpha, F, source)
            self.n_iter_ = t
            if t <= arrival:
                if t % stride and t not in (arrival, last):
                    continue
                yield lambda: self._front_step("spread" if t < arrival else "arrive", t, F, shown, codes, reachable)
            elif (change := F.change_from(before)) <= self.tol:
                yield lambda: self._step("converged", {"t": t, "tol": self.tol}, F, shown, codes)
                return F
            elif t == last or t - arrival == next_shown:
                yield lambda: self._step("settle", {"t": t, "change": 100 * change}, F, shown, codes)
                next_shown *= _SETTLING_STRIDE_GROWTH
            else:
                continue
            shown = F
        F = self._solve(graph, codes)
        yield lambda: self._step("limit", {}, F, shown, codes)
        return F

    def _limit(self, graph: Graph, codes: Ints) -> tuple[Scores, bool]:
        source = (1 - self.alpha) * one_hot(codes, len(self.classes_))
        return limit(sparse.csr_array(graph.normalized()), self.alpha, source)

    def _step(self, key: str, say: dict[str, Any], F: Scores, shown: Scores, codes: Ints) -> Step:
        labels = leaders(F.shares, codes)
        flipped = int((labels != leaders(shown.shares, codes)).sum())
        return Step(
            key,
            say | {"flipped": flipped, "alpha": self.alpha, "kept": 1 - self.alpha},
            labels=labels,
            confidence=lead(F.shares),
            ring=CLEAR,
            metrics={"reached": int(F.reached.sum())},
        )

    def _front_step(self, key: str, t: int, F: Scores, shown: Scores, codes: Ints, reachable: Mask) -> Step:
        front = F.reached & ~shown.reached
        say = {
            "t": t,
            "new": int(front.sum()),
            "left": int((reachable & ~F.reached).sum()),
            "faintest": _from_log((F.log_totals[F.reached] + np.log(F.shares[F.reached].max(axis=1))).min()),
        }
        step = self._step(key, say, F, shown, codes)
        step.ring = Ring(Text("just reached"), front)
        return step

    @classmethod
    def _explain_scores(cls, log: "Recording", index: int, point: int, graph: Graph) -> list[Text]:
        S, Y = sparse.csr_array(graph.normalized()), one_hot(log.given, len(log.class_names))
        latest = next(entry for entry in log.entries[index::-1] if "alpha" in entry.say)
        alpha, F = latest.say["alpha"], Scores.of(Y)
        if latest.key == "limit":
            F = limit(S, alpha, (1 - alpha) * Y)[0]
        for _ in range(latest.say.get("t", 0)):
            F = spread(S, alpha, F, (1 - alpha) * Y)
        if F.reached[point]:
            total, shares = _from_log(F.log_totals[point]), by_class(F.shares[point])
            return [Text("Its scores add up to {total}, in these shares: {shares}.", total=total, shares=shares)]
        hops = hops_from(S, np.flatnonzero(log.given >= 0))[point]
        if np.isinf(hops):
            return [Text("No path leads here from a label, so its scores stay 0.")]
        return [Text("Its scores are still 0: the nearest label is {n} {n:edge|edges} away.", n=int(hops))]


def _from_log(log_value: float) -> str:
    """The number with this natural logarithm, even if it is too small for a float."""
    if log_value > -700:
        return short_number(np.exp(log_value))
    exponent, fraction = divmod(log_value / np.log(10), 1)
    return f"{10**fraction:.3g}e−{-exponent:.0f}"
