"""The Laplacian SVM, solved in the primal (Belkin, Niyogi and Sindhwani 2006; Melacci and Belkin 2011)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.laplacian_svm import inside as views
from ssl_core.algorithms.svm.laplacian_svm import narration
from ssl_core.algorithms.svm.laplacian_svm.solver import ManifoldProblem
from ssl_core.algorithms.svm.trying import first_that_mends
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import MarginClassifier
from ssl_core.params import AUTO, fixed
from ssl_core.scenes.edges import as_edges
from ssl_core.solvers.graphs import Graph, knn_graph
from ssl_core.steps import Steps
from ssl_core.text import InputError, Text

_MOST_POINTS = 4000
_MOST_PLAIN_FEATURES = 3
_STAGES = 13


@dataclass(eq=False, repr=False)
class LaplacianSVM(MarginClassifier):
    """An RBF SVM whose decision function must also vary little along a nearest-neighbor graph.

    It minimizes ½[Σ max(0, 1 − y f)² + γA aᵀKa + γI fᵀLf] over f = Ka + b, where the sum covers the labeled points
    and L is the graph's Laplacian. The problem is convex: raising γI in stages shows its effect, and does not
    change the answer. More than two classes are fitted one against the rest.

    Parameters
    ----------
    gamma_intrinsic : float, default=1.0
        γI, the weight of the graph. At 0 this is a squared-hinge SVM.
    n_neighbors : int, default=6
        Neighbors of each point in the graph.
    sigma : float or "auto", default="auto"
        The kernel's width. Automatic: the distance that a tenth of all pairs of distinct points fall below.
    gamma_ambient : float, default=1e-5
        γA, the weight of the kernel norm.
    power : int or "auto", default="auto"
        The power of the Laplacian. Automatic: 1 in the plane. With more features 2, since L itself then lets f be flat
        but for a spike at each label.
    laplacian : {"auto", "plain", "normalized"}, default="auto"
        D − W, or I − D^-½ W D^-½. Automatic: the second with more than three features, where degrees vary widely.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    sigma_, power_, laplacian_
        The values that were used.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    gamma_intrinsic: float = 1.0
    n_neighbors: int = 6
    sigma: float | str | None = AUTO
    gamma_ambient: float = 1e-5
    power: int | str | None = AUTO
    laplacian: str | None = AUTO

    def _steps(self, X: Floats, codes: Ints, edges: Any = None) -> Steps:
        given = None if edges is None else Graph(as_edges(edges, len(codes)).matrix, np.nan)
        if given and not (X.max(axis=0) - X.min(axis=0)).max():
            raise InputError(
                "{name} needs features, and this graph has only edges. Choose a graph method.",
                name=Text(self.guide.title),
            )
        graph = given or knn_graph(X, self.n_neighbors)  # 1
        L = _laplacian(graph, self.laplacian_ == "normalized")  # 2
        y = sides.targets(codes, len(self.classes_))
        problem = ManifoldProblem(X, fixed(self.sigma), L, self.power_, y, self.gamma_ambient)
        self._choose("sigma", lambda: problem.sigma)
        tell = narration.Narrator(codes, graph, problem)
        yield lambda: tell.graph(self.laplacian_ == "normalized")

        fit = svm = problem.solve(0.0)  # 3
        yield lambda: tell.supervised(svm)
        for gamma_I in self._graph_weights():  # 4
            fit = problem.solve(gamma_I)  # 5 to 8
            yield lambda: tell.bend(gamma_I, fit)
        labels = sides.winners(codes, fit.f)  # 10

        self._field, self.converged_ = fit.field, fit.converged
        if not fit.converged:
            self._warn(narration.UNSETTLED)
        if sides.starves_a_class(codes, labels) and not sides.starves_a_class(codes, sides.winners(codes, svm.f)):
            remedies = () if given else narration.less_flat(self.power_, self.n_neighbors)
            self._warn(narration.TOO_FLAT, first_that_mends(self, remedies, X, codes))
        yield lambda: tell.done(svm, fit)
        return labels

    def _graph_weights(self) -> list[float]:
        """The graph has little effect while γI is far below γA, so the stages begin just under it."""
        if self.gamma_intrinsic == 0:
            return []
        first = min(self.gamma_ambient, self.gamma_intrinsic) / 10
        return np.geomspace(first or self.gamma_intrinsic, self.gamma_intrinsic, _STAGES).tolist()

    def counterpart(self) -> Any:
        # The automatic width needs many points: taken from a few labels, it would be far too narrow.
        sigma = fixed(self.sigma)
        return SVC(C=100.0, gamma=0.5 / sigma**2 if sigma else "scale")

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self.power_ = self._choose("power", lambda: 1 if X.shape[1] <= 2 else 2)
        is_plain = X.shape[1] <= _MOST_PLAIN_FEATURES
        self.laplacian_ = self._choose("laplacian", lambda: "plain" if is_plain else "normalized")

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(_MOST_POINTS, X, narration.FOR_MORE_POINTS)


def _laplacian(graph: Graph, is_normalized: bool) -> sparse.csr_array:
    """D − W, or I − D^-½ W D^-½ in which a point without edges costs nothing."""
    D, W = (np.sign(graph.degrees), graph.normalized()) if is_normalized else (graph.degrees, graph.weights)
    return sparse.csr_array(sparse.diags_array(D) - W)
