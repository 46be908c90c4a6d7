"""The graph convolutional network (Kipf and Welling 2017)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_random_state

from ssl_core.algorithms.graph import troubles
from ssl_core.algorithms.graph.gcn import inside as views
from ssl_core.algorithms.graph.gcn import narration
from ssl_core.algorithms.graph.gcn.features import are_all_alike, reader_for
from ssl_core.algorithms.graph.gcn.network import Layers, mixing_matrix
from ssl_core.algorithms.graph.gcn.new_points import JoinedField
from ssl_core.algorithms.neural.network import Adam
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.params import AUTO
from ssl_core.scenes.edges import MOST_NODES, as_edges
from ssl_core.solvers.graphs import knn_graph
from ssl_core.steps import Steps
from ssl_core.text import Text


@dataclass(eq=False, repr=False)
class GCN(Classifier):
    """A network of two layers, in each of which a node averages over its neighbors (Kipf and Welling 2017).

    Only the labeled nodes have a loss. The others act through the edges.

    Parameters
    ----------
    n_neighbors : int or "auto", default="auto"
        Where `fit` gets no `edges`, two points are joined if either is among the other's nearest.
        Automatic: 8, or a quarter of the points if that is fewer.
    n_hidden : int, default=16
        Units in the hidden layer.
    n_updates : int, default=200
        Steps of Adam, each on the whole graph.
    learning_rate : float, default=0.01
    dropout : float, default=0.5
        The share of the hidden units, and of a node's words, that each update leaves out.
    weight_decay : float, default=5e-4
        The loss gains this times ½‖W₀‖².
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    transduction_ : ndarray of shape (n_samples,)
        Each node's class. Given labels are kept.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        Z, the network's probabilities.
    n_neighbors_ : int
        The value that was used, if no edges were given.
    """

    guide = narration.GUIDE
    explain = staticmethod(views.explain)
    inside = views.VIEWS

    n_neighbors: int | str | None = AUTO
    n_hidden: int = 16
    n_updates: int = 200
    learning_rate: float = 0.01
    dropout: float = 0.5
    weight_decay: float = 5e-4
    random_state: Any = 0

    def _steps(self, X: Any, codes: Ints, edges: Any = None) -> Steps:
        self._is_given = edges is not None
        A = as_edges(edges, len(codes)).matrix if self._is_given else knn_graph(X, self.n_neighbors_).weights.sign()
        return self._train(X, codes, A)

    def _train(self, X: Any, codes: Ints, A: sparse.csr_array) -> Steps:
        is_bare, read = self._is_given and are_all_alike(X), reader_for(X)
        features = sparse.eye_array(len(codes), dtype=np.float32, format="csr") if is_bare else read(X)
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        tell = narration.Narrator(codes, self.n_updates)

        A_hat = mixing_matrix(A)  # 1
        yield lambda: tell.graph(A, None if self._is_given else self.n_neighbors_, is_bare)
        layers = Layers(A_hat, features, self.n_hidden, len(self.classes_), random)  # 2
        adam = Adam(layers.theta, self.learning_rate)
        yield lambda: tell.start(layers.forward())
        for t in range(1, self.n_updates + 1):  # 3
            now = layers.forward(self.dropout)  # 4, 5
            adam.step(layers.gradient(now, codes, self.weight_decay))  # 6, 7
            if tell.shows(t):
                yield lambda: tell.update(t, layers.forward())
        last = layers.forward()
        labels = np.where(codes >= 0, codes, last.Z.argmax(axis=1))  # 8

        self.label_distributions_ = last.Z.astype(float) / last.Z.sum(axis=1, keepdims=True, dtype=float)
        if not self._is_given:
            degrees = A.sum(axis=1) + 1
            self._field = JoinedField(
                X.copy(), degrees, self.n_neighbors_, read, layers.W0, layers.W1, last.sent, last.votes
            )
        yield lambda: tell.verdict(labels)
        return labels

    def fit(self, X: Any, y: Any = None, *, edges: Any = None, **others: Any) -> Self:
        """Train on all nodes.

        `edges` has rows of two row numbers and an optional weight, or is a sparse matrix or a networkx graph.
        With edges, X may be None. Each node is then its own feature, as it is if all rows of X are the same.
        """
        X = np.ones((len(y), 1)) if X is None and edges is not None and y is not None else X
        return super().fit(X, y, edges=edges, **others)

    def predict_proba(self, X: Any) -> Floats:
        """Each new point is joined to its nearest fitted points, and goes through both layers."""
        X = self._check_new(X)
        if self._is_given:
            raise troubles.not_in_the_graph()
        return self._field.scores(X)

    def predict(self, X: Any) -> np.ndarray:
        """The class of each new point."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def counterpart(self) -> Any:
        return LogisticRegression(max_iter=1000)

    def _counterpart_among(self, X: Any) -> Any:
        """Counts stay as they are: as shares, they would be too small for logistic regression's usual penalty."""
        read = reader_for(X)
        is_dense = not sparse.issparse(read(X[:1]))
        return make_pipeline(FunctionTransformer(read), self.counterpart()) if is_dense else self.counterpart()

    def _settle(self, X: Any, codes: Ints, inputs: dict[str, Any]) -> None:
        if inputs.get("edges") is None:
            self.n_neighbors_: int = self._choose("n_neighbors", lambda: min(8, max(len(codes) // 4, 1)))

    def _takes_sparse(self) -> bool:
        return True

    def _check(self, X: Any, codes: Ints) -> None:
        self._refuse_above(MOST_NODES, X, Text("Take a sample of the points."))
