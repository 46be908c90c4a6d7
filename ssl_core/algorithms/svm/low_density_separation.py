"""Low density separation (Chapelle and Zien 2005): a transductive SVM, by gradient descent, on path distances."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.csgraph import dijkstra
from sklearn.svm import SVC

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.low_density_separation_guide import GUIDE
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import Classifier
from ssl_core.fields import Field, LinearField
from ssl_core.solvers.paths import PathEmbedding, PathGraph
from ssl_core.steps import CLEAR, Edges, Focus, Ring, Step, Steps, Tie
from ssl_core.text import Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_POINTS = 3000
_STAGES = 11
_MOST_OVERRULED = 0.25


@dataclass(frozen=True, eq=False)
class PathField(Field):
    """A linear function of the coordinates that path distances give to a place."""

    embedding: PathEmbedding
    weights: Floats
    bias: Floats

    def scores(self, X: Floats) -> Floats:
        return LinearField(self.weights, self.bias).scores(self.embedding.place(X))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        f = self.embedding.project_grid(xs, ys, self.weights) + self.bias
        return np.concatenate([np.zeros_like(f), f], axis=-1) if f.shape[-1] == 1 else f


class LowDensitySeparation(Classifier):
    """A transductive SVM on distances that are short within a dense region and long across a gap.

    Path distances are turned into coordinates by classical scaling. On them it minimizes
    ½|w|² + C Σ max(0, 1 − y f)² + C* Σ exp(−3f²), over the labeled and the unlabeled points in turn, as C* rises to C.
    The mean of f over the unlabeled points is held at the mean label. A new point is placed by its own cheapest paths
    to the known ones. More than two classes are fitted one against the rest.

    Parameters
    ----------
    rho : float, optional
        A hop of length d costs exp(ρ d / m) − 1, where m is the mean distance. By default the exponent is 4 at the mean
        distance to a point's fifth neighbor, and ρ is at most 64.
    cost : float, default=1.0
        C, in units of one over the total variance of the coordinates.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The class of every point.
    rho_ : float
        The ρ that was used.
    """

    guide = GUIDE

    def __init__(self, rho: float | None = None, cost: float = 1.0) -> None:
        self.rho = rho
        self.cost = cost

    def counterpart(self) -> Any:
        return SVC(C=100.0)

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(_MOST_POINTS, X, Text("Label propagation also follows dense regions, and takes far more."))

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        graph = PathGraph(X, self.rho)
        self.rho_ = graph.rho
        yield Step("start", {"rho": graph.rho, "mean": graph.unit}, labels=codes)
        yield lambda: Step("paths", edges=_paths_to_labels(graph, codes))
        unlabeled = codes < 0
        if unlabeled.any():
            point, ends = _telling_point(graph, codes)
            for key, end in zip(("path", "other path"), ends, strict=True):
                yield lambda: _path_step(key, graph, codes, point, end)

        embedding = PathEmbedding(graph)
        if embedding.is_capped:
            self._warn(
                Text("A gap is too wide for its cost to be computed, so paths across it count as too short. Lower ρ.")
            )
        yield Step("embed", {"kept": embedding.coordinates.shape[1], "share": embedding.share_kept})

        # With unit variance C is the cost as given, and with this origin the bias is the mean of f.
        origin = embedding.coordinates[unlabeled if unlabeled.any() else slice(None)].mean(axis=0)
        spread = float(np.sqrt(embedding.coordinates.var(axis=0).sum())) or 1.0
        Z = (embedding.coordinates - origin) / spread
        targets = sides.targets(codes, len(self.classes_))
        bias = targets[~unlabeled].mean(axis=0)

        def field() -> PathField:
            return PathField(embedding, w / spread, bias - origin @ w / spread, margins=w.shape[1] == 1)

        def near(f: Floats) -> Mask:
            return unlabeled & (sides.leads(f) < 0.5)

        def show(key: str, **say: Any) -> Step:
            return Step(
                key,
                {"near": near(f).sum(), **say},
                labels=labels,
                confidence=sides.leads(f),
                field=field(),
                edges=CLEAR,
                ring=Ring(Text("near the boundary"), near(f)),
                metrics={"crowding": np.exp(-3 * f[unlabeled] ** 2).sum()},
            )

        w, settled = descend(Z, targets, bias, self.cost, 0.0, np.zeros((Z.shape[1], len(bias))))
        f = first_f = Z @ w + bias
        labels = supervised = sides.winners(codes, f)
        yield lambda: show("supervised")

        for stage in range(1, _STAGES + 1 if unlabeled.any() else 0):
            share = 0.01 * 100 ** (stage / _STAGES)
            w, settled = descend(Z, targets, bias, self.cost, share * self.cost, w)
            f = Z @ w + bias
            before, labels = labels, sides.winners(codes, f)
            yield lambda: show("push", share=share, changed=(labels != before).sum())

        if not settled:
            self.converged_ = False
            self._warn(Text("The gradient descent did not settle. Lower the cost C."))
        if (labels != supervised).sum() > _MOST_OVERRULED * unlabeled.sum():
            self._warn(
                Text(
                    "The push changed the class of over a quarter of the points, so the gap that it found may not part "
                    "the classes. If it does not, raise C or lower ρ."
                )
            )
        self._field = field()
        yield lambda: Step(
            "done", {"changed": (labels != supervised).sum(), "before": near(first_f).sum(), "near": near(f).sum()}
        )
        return labels

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        field = log[index].field
        graph = field.embedding.graph if isinstance(field, PathField) else PathGraph(log.X, log.entries[0].say["rho"])
        distances = graph.distances(graph.costs(np.array([point]))[0]) * graph.unit
        nearest = sorted((distances[log.given == c].min(), c) for c in range(log.given.max() + 1))
        each = [Text("{c:class}: {score}", c=c, score=float(distance)) for distance, c in nearest]
        reasons = [Text("Path distance to the nearest label of each class: {distances}.", distances=each)]
        return reasons if field is None else [sides.verdict(field.scores(log.X[[point]])[0]), *reasons]


def descend(Z: Floats, targets: Floats, bias: Floats, cost: float, push: float, w: Floats) -> tuple[Floats, bool]:
    """A local minimum, from `w`, of ½|w|² + `cost` Σ hinge² + `push` Σ exp(−3f²); and whether it was reached."""
    labeled = targets[:, 0] != 0
    known, unknown, y, shape = Z[labeled], Z[~labeled], targets[labeled], w.shape

    def objective(flat: Floats) -> tuple[float, Floats]:
        """Summed over the columns, which share nothing: one descent serves them all."""
        w = flat.reshape(shape)
        slacks = np.maximum(1 - y * (known @ w + bias), 0)
        f = unknown @ w + bias
        crowding = np.exp(-3 * f * f)
        gradient = w - 2 * cost * (known.T @ (slacks * y)) - 6 * push * (unknown.T @ (f * crowding))
        return flat @ flat / 2 + cost * np.vdot(slacks, slacks) + push * crowding.sum(), gradient.ravel()

    found = minimize(objective, w.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 2000})
    # Status 2 is a line search that finds no more descent, which here is rounding at the minimum.
    return found.x.reshape(shape), found.status != 1


def _paths_to_labels(graph: PathGraph, codes: Ints) -> Edges:
    _, previous, _ = dijkstra(graph.hops, indices=np.flatnonzero(codes >= 0), min_only=True, return_predecessors=True)
    reached = np.flatnonzero(previous >= 0)
    return Edges(np.column_stack([reached, previous[reached]]), np.ones(len(reached)))


def _telling_point(graph: PathGraph, codes: Ints) -> tuple[int, list[int]]:
    """The point on which straight and path distances disagree most, and its nearest label of two classes."""
    classes = range(codes.max() + 1)
    found = [
        dijkstra(graph.hops, indices=np.flatnonzero(codes == c), min_only=True, return_predecessors=True)
        for c in classes
    ]
    rows = np.arange(len(codes))
    order = np.argsort([costs for costs, _, _ in found], axis=0)[:2]
    ends = np.array([sources for _, _, sources in found])[order, rows]
    to_first, to_second = np.linalg.norm(graph.points[ends] - graph.points, axis=2)
    point = int(np.where(codes < 0, to_first - to_second, -np.inf).argmax())
    return point, ends[:, point].tolist()


def _path_step(key: str, graph: PathGraph, codes: Ints, point: int, end: int) -> Step:
    costs, previous = dijkstra(graph.hops, indices=end, return_predecessors=True)
    path = [point]
    while path[-1] != end:
        path.append(int(previous[path[-1]]))
    say = {
        "i": point,
        "j": end,
        "c": codes[end],
        "hops": len(path) - 1,
        "longest": np.linalg.norm(np.diff(graph.points[path], axis=0), axis=1).max(),
        "straight": np.linalg.norm(graph.points[point] - graph.points[end]),
        "distance": graph.distances(costs[point]) * graph.unit,
    }
    return Step(key, say, focus=Focus([point, end], ties=[Tie(a, b) for a, b in pairwise(path)]))
