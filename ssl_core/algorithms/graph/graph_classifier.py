"""What the graph methods share: the graph, the fitted attributes, and new points."""

from collections.abc import Generator, Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from ssl_core.algorithms.graph import narration, troubles
from ssl_core.algorithms.graph.given_graph import WeightedVote, checked_weights, given_graph
from ssl_core.algorithms.graph.new_points import VoteField, checked_places, retrained_field
from ssl_core.algorithms.graph.scores import Scores, one_hot
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import Classifier
from ssl_core.fields import decision_values
from ssl_core.guide import Remedy
from ssl_core.params import fixed
from ssl_core.scenes.edges import as_edges
from ssl_core.solvers.graphs import Graph, full_graph, knn_graph
from ssl_core.steps import UNDECIDED, Event, Steps

_MOST_IN_FULL_GRAPH = 3_000
_FEW_FEATURES = 8
_MOST_WITH_MANY_FEATURES = 50_000
_MOST_NEIGHBORS_IN_ALL = 5_000_000
_SUSPICIOUSLY_MANY = 8
_MOST_VALUES_TRIED_AGAIN = 2_000

Propagation = Generator[Event, None, tuple[Scores, Ints]]
"""The steps of a method. It returns the scores and the classes that they give."""


class GraphClassifier(Classifier):
    """A subclass gives `_propagate`, which is its figure, and `_limit`, which goes straight to the final scores."""

    graph: str
    n_neighbors: int
    sigma: float | str | None
    induction: str
    _edges: Any = None
    """Those that `fit` was given."""

    def _propagate(self, X: Floats, codes: Ints) -> Propagation:
        raise NotImplementedError

    def _limit(self, graph: Graph, Y: Floats) -> tuple[Scores, bool]:
        raise NotImplementedError

    def _final_scores(self, graph: Graph, Y: Floats) -> Scores:
        """What the classes would be read from on another graph."""
        return self._limit(graph, Y)[0]

    def fit(self, X: Any, y: Any = None, *, new_points: Any = None, edges: Any = None, **others: Any) -> Self:
        """Run to the end. `new_points` are classified afterwards, in steps of their own.

        `edges` take the place of the neighbor graph, and are as `GCN.fit` takes them.
        """
        return super().fit(X, y, new_points=new_points, edges=edges, **others)

    def predict(self, X: Any) -> np.ndarray:
        """The class of each new point, found in the way that `induction` names."""
        best = self._new_scores(X).argmax(axis=1)
        return self.classes_[best]

    @available_if(lambda self: self.induction != "retrain")
    def predict_proba(self, X: Any) -> Floats:
        """Each new point's share of every class. The SVM of `induction="retrain"` has no probabilities."""
        return self._new_scores(X)

    @available_if(lambda self: self.induction == "retrain")
    def decision_function(self, X: Any) -> Floats:
        """The decision values of the SVM of `induction="retrain"`."""
        return decision_values(self._new_scores(X))

    def counterpart(self) -> Any:
        """Without unlabeled points there is no path to follow, only the nearest label."""
        return KNeighborsClassifier(n_neighbors=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._is_precomputed
        return tags

    def _takes_sparse(self) -> bool:
        return True

    @property
    def _is_precomputed(self) -> bool:
        return self.graph == "precomputed"

    @property
    def _is_given(self) -> bool:
        return self._is_precomputed or self._edges is not None

    def _start(self, X: Any, y: Any, inputs: dict[str, Any]) -> Iterator[Event]:
        self._edges = inputs.get("edges")
        return super()._start(X, y, inputs)

    def _as_points(self, X: Any, reset: bool) -> Any:
        if not self._is_precomputed:
            return super()._as_points(X, reset)
        return checked_weights(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset), reset)

    def _check(self, X: Floats, codes: Ints) -> None:
        if self._is_given:
            return
        if self.graph == "full":
            self._refuse_above(_MOST_IN_FULL_GRAPH, X, troubles.USE_KNN)
            return
        if X.shape[1] > _FEW_FEATURES:
            self._refuse_above(_MOST_WITH_MANY_FEATURES, X, troubles.use_fewer_features(_FEW_FEATURES))
        self._refuse_above(_MOST_NEIGHBORS_IN_ALL // min(self.n_neighbors, len(codes)), X, troubles.USE_FEWER_NEIGHBORS)

    def _steps(self, X: Floats, codes: Ints, new_points: Any = None, edges: Any = None) -> Steps:
        has_new_points = new_points is not None and len(new_points) > 0
        if edges is not None:
            self._edges, self.chosen_["graph"] = as_edges(edges, len(codes)), "precomputed"
            if has_new_points:
                raise troubles.not_in_the_graph()
        elif self._is_given and (self.induction != "vote" or has_new_points):
            raise troubles.no_places()
        # Not itself a generator, so that bad new points are refused before the first step is asked for.
        return self._classify(X, codes, checked_places(new_points, X))

    def _classify(self, X: Floats, codes: Ints, places: Floats) -> Steps:
        F, y_hat = yield from self._propagate(X, codes)
        self._keep_scores(X, codes, F, y_hat)
        reached = F.reached
        if self._is_given and not reached.all():
            y_hat[~reached] = np.bincount(y_hat[reached]).argmax()
            self._warn(troubles.no_given_path(~reached))
        elif not reached.all():
            y_hat[~reached] = self._vote.scores(X[~reached]).argmax(axis=1)
            remedies = troubles.denser_graphs(self.graph, self.n_neighbors, fixed(self.sigma))
            self._warn(troubles.no_path(~reached), self._first_that_mends(remedies, X, codes))
        elif _all_alike(guesses := y_hat[codes < 0]):
            remedies = troubles.shorter_reaches(self.n_neighbors, fixed(self.sigma), self._weaker_spreads())
            self._warn(troubles.one_class_took_all(int(guesses[0])), self._first_that_mends(remedies, X, codes))
        field = None if self.induction == "rebuild" or self._is_given else self._field
        yield lambda: narration.verdict_step(y_hat, codes, F.shares, ~reached, field)
        if places.size:
            yield from self._new_point_steps(places)
        return y_hat

    def _weaker_spreads(self) -> list[Remedy]:
        """Changes to the method's own parameters that carry a label less far."""
        return []

    def _first_that_mends(self, remedies: Iterator[Remedy], X: Floats, codes: Ints) -> Remedy | None:
        """Which change helps depends on the data, so each is tried, where that is quick."""
        is_quick = X.shape[0] * X.shape[1] <= _MOST_VALUES_TRIED_AGAIN and not self._is_given
        for remedy in remedies if is_quick else ():
            other = clone(self).set_params(**remedy.params)
            other.chosen_ = {}
            other._settle(X, codes, {})
            F = other._final_scores(other._graph(X, fixed(other.sigma)), one_hot(codes, len(self.classes_)))
            if F.reached.all() and not _all_alike(F.shares[codes < 0].argmax(axis=1)):
                return remedy
        return None

    def _build_graph(self, X: Floats, codes: Ints) -> Generator[Event, None, Graph]:
        if self._edges is None:
            yield lambda: narration.points_step(codes)
        graph = self._graph(X, fixed(self.sigma))
        self.sigma_ = graph.sigma if self._is_given else self._choose("sigma", lambda: graph.sigma)
        yield lambda: narration.graph_step(
            graph, "precomputed" if self._is_given else self.graph, self.n_neighbors, codes
        )
        return graph

    def _graph(self, X: Any, sigma: float | None) -> Graph:
        if self._is_given:
            return given_graph(X if self._edges is None else self._edges.matrix)
        return (knn_graph if self.graph == "knn" else full_graph)(X, self.n_neighbors, sigma)

    def _solve(self, graph: Graph, Y: Floats) -> Scores:
        F, self.converged_ = self._limit(graph, Y)
        if not self.converged_:
            self._warn(troubles.STOPPED_SHORT)
        return F

    def _keep_scores(self, X: Floats, codes: Ints, F: Scores, y_hat: Ints) -> None:
        reached = F.reached
        self.unreached_ = ~reached
        self.label_distributions_ = np.where(reached[:, None], F.shares, 1 / len(self.classes_))
        shares = np.where(codes[:, None] >= 0, one_hot(codes, len(self.classes_)), F.shares)
        self._known = (X.copy(), codes) if self.induction == "rebuild" else None
        if self._is_given:
            self._field = WeightedVote(shares)
            return
        k = self.n_neighbors if self.graph == "knn" else None
        self._field = self._vote = VoteField(X[reached], shares[reached], self.sigma_, k)
        if self.induction == "retrain":
            self._field = retrained_field(X[reached], y_hat[reached], self.n_neighbors)

    def _new_scores(self, X: Any) -> Floats:
        places = self._check_new(X)
        if self._edges is not None:
            raise troubles.not_in_the_graph()
        return self._field.scores(places) if self._known is None else self._rebuilt(places)[0]

    def _rebuilt(self, places: Floats) -> tuple[Floats, Graph, Mask]:
        """The new points' shares once all are in the graph, that graph, and which of them no label reaches."""
        assert self._known is not None
        known, codes = self._known
        if sparse.issparse(known) or sparse.issparse(places):
            X = sparse.vstack([sparse.csr_array(known), sparse.csr_array(places)], format="csr")
        else:
            X = np.vstack([known, places])
        codes = np.concatenate([codes, np.full(places.shape[0], UNDECIDED)])
        self._check(X, codes)
        graph = self._graph(X, self.sigma_)
        shares = self._final_scores(graph, one_hot(codes, len(self.classes_))).shares[known.shape[0] :]
        unreached = shares.sum(axis=1) == 0
        if unreached.any():
            shares[unreached] = self._vote.scores(places[unreached])
        return shares, graph, unreached

    def _new_point_steps(self, places: Floats) -> Iterator[Event]:
        n_known = len(self.unreached_)
        if self.induction == "rebuild":
            scores, graph, voted_on = self._rebuilt(places)
        else:
            scores, voted_on = self._field.scores(places), np.full(len(places), self.induction == "vote")

        def neighbors(i: int) -> tuple[Ints, Floats]:
            if voted_on[i]:
                rows, weights = self._vote.ballots(places[[i]])
                return np.flatnonzero(~self.unreached_)[rows[0]], weights[0]
            if self.induction == "retrain":
                return np.empty(0, dtype=int), np.empty(0)
            row = graph.weights[[n_known + i]]
            return row.indices[row.indices < n_known], row.data[row.indices < n_known] / row.sum()

        for i in range(len(places)):
            key = "vote" if voted_on[i] else self.induction
            yield lambda: narration.new_point_step(key, places[: i + 1], scores[: i + 1], *neighbors(i))


def _all_alike(guesses: Ints) -> bool:
    return len(guesses) >= _SUSPICIOUSLY_MANY and bool(np.ptp(guesses) == 0)
