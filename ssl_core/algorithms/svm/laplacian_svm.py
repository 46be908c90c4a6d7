"""The Laplacian SVM, solved in the primal (Belkin, Niyogi and Sindhwani 2006; Melacci and Belkin 2011)."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.laplacian_svm_guide import GUIDE
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.fields import KernelField, squared_distances
from ssl_core.solvers.graphs import Graph, affinity, knn_graph
from ssl_core.solvers.manifold import ManifoldProblem, Solution
from ssl_core.steps import Step, Steps
from ssl_core.text import Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_POINTS = 4000
_MOST_PLAIN_FEATURES = 3
_STAGES = 13
_WIDTH_QUANTILE = 0.1


class LaplacianSVM(Classifier):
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
    sigma : float, optional
        The kernel's width. By default, the distance that a tenth of all pairs of distinct points fall below.
    gamma_ambient : float, default=1e-5
        γA, the weight of the kernel norm.
    power : int, default=1
        The power of the Laplacian.
    laplacian : {"plain", "normalized"}, optional
        D − W, or I − D^-½ W D^-½. By default the second with more than three features, where degrees vary widely.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    sigma_ : float
        The width that was used.
    """

    guide = GUIDE

    def __init__(
        self,
        gamma_intrinsic: float = 1.0,
        n_neighbors: int = 6,
        sigma: float | None = None,
        gamma_ambient: float = 1e-5,
        power: int = 1,
        laplacian: str | None = None,
    ) -> None:
        self.gamma_intrinsic = gamma_intrinsic
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.gamma_ambient = gamma_ambient
        self.power = power
        self.laplacian = laplacian

    def counterpart(self) -> Any:
        # The automatic width needs many points: taken from a few labels, it would be far too narrow.
        return SVC(C=100.0, gamma=0.5 / self.sigma**2 if self.sigma else "scale")

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(_MOST_POINTS, X, Text("Label propagation uses the same kind of graph and takes far more."))

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        graph = knn_graph(X, self.n_neighbors)
        edges = graph.edges()
        normalized = self.laplacian == "normalized" if self.laplacian else X.shape[1] > _MOST_PLAIN_FEATURES
        say = {"edges": graph.n_edges, "labeled": (codes >= 0).sum(), "n": len(X), "width": graph.sigma}
        yield Step("graph", say | {"laplacian": _definition(normalized, self.power)}, labels=codes, edges=edges)

        squared = squared_distances(X, X)
        self.sigma_ = self.sigma or _default_width(squared)
        targets = sides.targets(codes, len(self.classes_))
        K = affinity(squared, self.sigma_)
        problem = ManifoldProblem(K, _laplacian(graph, normalized), self.power, targets, self.gamma_ambient)

        def cut(labels: Ints) -> int:
            return int(np.count_nonzero(labels[edges.pairs[:, 0]] != labels[edges.pairs[:, 1]]))

        def show(key: str, **say: Any) -> Step:
            return Step(
                key,
                {"cut": cut(labels), **say},
                labels=labels,
                confidence=sides.leads(solution.f),
                field=self._as_field(X, solution),
                metrics={"cut": cut(labels), "roughness": problem.roughness(solution.f)},
            )

        solution = problem.solve(0.0)
        labels = supervised = sides.winners(codes, solution.f)
        yield lambda: show("supervised")

        for weight in self._graph_weights():
            solution = problem.solve(weight)
            before, labels = labels, sides.winners(codes, solution.f)
            yield lambda: show("bend", weight=weight, steps=solution.newton_steps, changed=(labels != before).sum())

        if not solution.converged:
            self.converged_ = False
            self._warn(Text("Newton's method did not settle. Raise the kernel weight."))
        if sides.starves_a_class(codes, labels) and not sides.starves_a_class(codes, supervised):
            self._warn(
                Text(
                    "The graph made f so flat that a class got almost no unlabeled points. If that is wrong, raise "
                    "the Laplacian power or lower the graph weight."
                )
            )
        self._field = self._as_field(X, solution)
        yield lambda: Step(
            "done", {"changed": (labels != supervised).sum(), "before": cut(supervised), "cut": cut(labels)}
        )
        return labels

    def _graph_weights(self) -> list[float]:
        """The graph begins to tell when γI nears γA."""
        if self.gamma_intrinsic == 0:
            return []
        first = min(self.gamma_ambient, self.gamma_intrinsic) / 10
        return np.geomspace(first or self.gamma_intrinsic, self.gamma_intrinsic, _STAGES).tolist()

    def _as_field(self, X: Floats, solution: Solution) -> KernelField:
        return KernelField(X[solution.rows], solution.coefficients, solution.bias, 0.5 / self.sigma_ / self.sigma_)

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        frame = log[index]
        assert frame.edges is not None
        touching = (frame.edges.pairs == point).any(axis=1)
        neighbors, weights = frame.edges.pairs[touching].sum(axis=1) - point, frame.edges.weights[touching]
        if len(neighbors) == 0:
            joined = Text("It has no edge, so only the kernel decides.")
        else:
            joined = Text(
                "Its heaviest edges lead to {rows:points}.", rows=neighbors[np.argsort(-weights)[:3]].tolist()
            )
        if frame.field is None:
            return [joined]
        scores = frame.field.scores(log.X[[point, *neighbors]])
        if len(neighbors) == 0:
            return [sides.verdict(scores[0]), joined]
        column = 1 if scores.shape[1] == 2 else scores[0].argmax()
        around = Text(
            "Over its {n} {n:neighbor|neighbors}, the weighted mean of that f is {mean}.",
            n=len(neighbors),
            mean=float(np.average(scores[1:, column], weights=weights)),
        )
        return [sides.verdict(scores[0]), around, joined]


def _laplacian(graph: Graph, normalized: bool) -> sparse.csr_array:
    if not normalized:
        return sparse.csr_array(sparse.diags_array(graph.degrees) - graph.weights)
    # I − S, but a point without edges costs nothing.
    return sparse.csr_array(sparse.diags_array((graph.degrees > 0).astype(float)) - graph.normalized())


def _definition(normalized: bool, power: int) -> Text:
    """What L stands for in the formulas and the chart."""
    matrix = Text("I − D^−1/2^ W D^−1/2^") if normalized else Text("D − W")
    if power == 1:
        return Text("L is {matrix}.", matrix=matrix)
    return Text("L is ({matrix}) to the power {power}.", matrix=matrix, power=power)


def _default_width(squared: Floats) -> float:
    apart = squared[squared > 1e-14 * squared.max()]  # Less is rounding error between copies of one point.
    return max(float(np.sqrt(np.quantile(apart, _WIDTH_QUANTILE))), 1e-100) if len(apart) else 1.0
