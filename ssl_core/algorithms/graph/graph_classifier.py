"""What the graph methods share: the graph, the verdict on every point, and new points."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_array

from ssl_core.algorithms.graph import reasons
from ssl_core.algorithms.graph.graph_steps import graph_step, new_point_step, verdict
from ssl_core.algorithms.graph.new_points import VoteField, retrained_field
from ssl_core.algorithms.graph.shares import leaders, one_hot
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import Classifier
from ssl_core.fields import lead
from ssl_core.solvers.graphs import Graph, full_graph, knn_graph
from ssl_core.solvers.spreading import Scores
from ssl_core.steps import CLEAR, UNDECIDED, Event, Step, Steps
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_IN_FULL_GRAPH = 3_000
_FEW_FEATURES = 8
_MOST_WITH_MANY_FEATURES = 50_000
_MOST_NEIGHBORS_IN_ALL = 5_000_000
_SUSPICIOUSLY_MANY = 8
_FARTHEST_NEW_POINT = 1e100  # Its squared distances must still be floats.
_PRODUCTS_TO_PLAY = 100_000_000  # About half a second.


class GraphClassifier(Classifier):
    """A subclass gives `_propagate`, which tells its rounds, and `_limit`, which goes straight to their end."""

    graph: str
    n_neighbors: int
    sigma: float | None
    induction: str
    tol: float
    max_iter: int | None

    _clamps_labels: ClassVar[bool]

    def _propagate(self, graph: Graph, codes: Ints) -> Generator[Event, None, Scores]:
        raise NotImplementedError

    def _limit(self, graph: Graph, codes: Ints) -> tuple[Scores, bool]:
        raise NotImplementedError

    @classmethod
    def _explain_scores(cls, log: "Recording", index: int, point: int, graph: Graph) -> list[Text]:
        """The point's scores at that step, computed again: keeping them all would make the log large."""
        raise NotImplementedError

    def predict(self, X: Any) -> np.ndarray:
        """The class of each new point, found in the way that `induction` names."""
        scores = self._new_scores(self._check_new(X))
        return self.classes_[scores.argmax(axis=1)]

    @available_if(lambda self: self.induction != "retrain")
    def predict_proba(self, X: Any) -> Floats:
        """Each new point's share of every class. The SVM of `induction="retrain"` has no probabilities."""
        return self._new_scores(self._check_new(X))

    def counterpart(self) -> Any:
        """Without unlabeled points there is no path to follow, only the nearest label."""
        return KNeighborsClassifier(n_neighbors=1)

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.graph == "full":
            self._refuse_above(_MOST_IN_FULL_GRAPH, X, Text("Use the nearest-neighbor graph (graph=knn)."))
            return
        if X.shape[1] > _FEW_FEATURES:
            fewer_features = Text("Reduce the features to {n} or fewer, or use self-training.", n=_FEW_FEATURES)
            self._refuse_above(_MOST_WITH_MANY_FEATURES, X, fewer_features)
        self._refuse_above(_MOST_NEIGHBORS_IN_ALL // min(self.n_neighbors, len(X)), X, Text("Use fewer neighbors."))

    def _steps(self, X: Floats, codes: Ints, new_points: Any = None) -> Steps:
        # Not itself a generator, so that bad new points are refused before the first step is asked for.
        new_points = [] if new_points is None else new_points
        places = check_array(new_points, dtype=np.float64, input_name="new_points") if len(new_points) else X[:0]
        if places.shape[1] != X.shape[1]:
            raise InputError("The new points have {new} features, not {n}.", new=places.shape[1], n=X.shape[1])
        if (np.abs(places) > _FARTHEST_NEW_POINT).any():
            raise InputError("A new point lies too far away. Erase it, or move it nearer.")
        return self._classify(X, codes, places)

    def _classify(self, X: Floats, codes: Ints, places: Floats) -> Steps:
        yield Step("points", {"n": len(X), "labeled": int((codes >= 0).sum())}, labels=codes)
        graph = self._graph(X, self.sigma)
        self.sigma_ = graph.sigma
        yield lambda: graph_step(graph, self.graph, self.n_neighbors)
        F = yield from self._propagate(graph, codes)
        result = self._decide(X, codes, F)
        yield lambda: Step(
            "verdict",
            {"what": verdict(result, codes, self.unreached_)},
            labels=result,
            confidence=lead(F.shares),
            unreached=self.unreached_,
            ring=CLEAR,
            field=None if self.induction == "rebuild" else self._field,
        )
        if len(places):
            yield from self._new_point_steps(places)
        return result

    def _graph(self, X: Floats, sigma: float | None) -> Graph:
        return (knn_graph if self.graph == "knn" else full_graph)(X, self.n_neighbors, sigma)

    def _rounds_worth_playing(self, S: sparse.csr_array) -> int:
        return int(np.clip(_PRODUCTS_TO_PLAY // max(1, S.nnz * len(self.classes_)), 10, 2000))

    def _solve(self, graph: Graph, codes: Ints) -> Scores:
        F, self.converged_ = self._limit(graph, codes)
        if not self.converged_:
            self._warn(Text("The solver stopped short of the exact limit, as some edges are very weak. Raise σ."))
        return F

    def _decide(self, X: Floats, codes: Ints, F: Scores) -> Ints:
        """Keep the results. An unreached point has even shares, and the class that it would get as a new point."""
        reached, result = F.reached, leaders(F.shares, codes)
        self.unreached_ = ~reached
        self.label_distributions_ = np.where(reached[:, None], F.shares, 1 / len(self.classes_))
        shares = np.where(codes[:, None] >= 0, one_hot(codes, len(self.classes_)), F.shares)
        k = self.n_neighbors if self.graph == "knn" else None
        self._field = self._vote = VoteField(X[reached], shares[reached], self.sigma_, k)
        if self.induction == "retrain":
            self._field = retrained_field(X[reached], result[reached], self.n_neighbors)
        self._known = (X.copy(), codes) if self.induction == "rebuild" else None
        guessed = np.unique(result[reached & (codes < 0)])
        if len(guessed) == 1 and (codes < 0).sum() >= _SUSPICIOUSLY_MANY and reached.all():
            self._warn(
                Text(
                    "Every unlabeled point got the class {c:class}. If that is wrong, the graph carries it too far: "
                    "lower k, σ or α.",
                    c=int(guessed[0]),
                )
            )
        if not reached.all():
            result[~reached] = self._vote.scores(X[~reached]).argmax(axis=1)
            self._warn(
                Text(
                    "No path leads from a label to {n} {n:point|points} ({rows:points}), so the class there is a guess "
                    "from the nearest reached points. Add a label there, or raise k or σ.",
                    n=int(self.unreached_.sum()),
                    rows=np.flatnonzero(self.unreached_)[:9].tolist(),
                )
            )
        return result

    def _new_scores(self, places: Floats) -> Floats:
        return self._field.scores(places) if self._known is None else self._rebuilt(places)[0]

    def _rebuilt(self, places: Floats) -> tuple[Floats, Graph, Mask]:
        """The new points' shares once all are in the graph, that graph, and those unreached in it, which get a vote."""
        assert self._known is not None
        known, codes = self._known
        X, codes = np.vstack([known, places]), np.concatenate([codes, np.full(len(places), UNDECIDED)])
        self._check(X, codes)
        graph = self._graph(X, self.sigma_)
        shares = self._limit(graph, codes)[0].shares[len(known) :]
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
            row = sparse.csr_array(graph.weights[[n_known + i]])
            return row.indices[row.indices < n_known], row.data[row.indices < n_known] / row.sum()

        for i in range(len(places)):
            key = "vote" if voted_on[i] else self.induction
            yield lambda: new_point_step(key, places[: i + 1], scores[: i + 1], *neighbors(i))

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        frame, given = log[index], int(log.given[point])
        found: list[Text] = []
        if frame.edges is None:
            return [Text("There is no graph yet.")]
        has_scores = frame.index > reasons.GRAPH_STEP and not (given >= 0 and cls._clamps_labels)
        if frame.unreached[point]:
            found.append(Text("No path leads here from a label. Its class is a guess from the nearest reached points."))
        elif has_scores and (graph := reasons.graph_to_replay(log, frame.edges)):
            found += cls._explain_scores(log, index, point, graph)
        return [*found, reasons.heaviest_edges(log, frame, frame.edges, point)]
