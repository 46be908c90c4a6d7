"""What is said about low density separation."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.narration import cost, verdict
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import Number
from ssl_core.recording import Recording
from ssl_core.solvers.paths import PathField, PathGraph
from ssl_core.steps import CLEAR, Edges, Event, Focus, Ring, Step, Tie
from ssl_core.text import Text

_PATH_DISTANCE = r"\frac{m}{\rho} \ln (1 + \sum c) = $distance"


GUIDE = Guide(
    name="lds",
    title="Low density separation",
    family=Family.SVM,
    summary="Measures distance along paths through dense regions, then pushes an SVM's boundary away from the points.",
    assumption="Each class is a connected dense region, and a sparse gap lies between classes.",
    fails="A bridge of points between classes, or a gap inside one. The labels' class shares are forced on the rest.",
    limits="At most 3,000 points: it holds the distances of all pairs, and their time is cubic.",
    repeats={"push": "Push the boundary away from the points, toward a gap."},
    citation="Chapelle and Zien 2005",
    example=Example("moons", {"noise": 0.4, "seed": 3}),
    baseline="SVM",
    pseudocode=(
        "a hop of length d costs exp(ρd/m) − 1",
        "find the cheapest path for each pair",
        "turn each path's cost into a distance",
        "turn the distances into coordinates",
        "fit a linear SVM on the labels",
        "for C* from 0.015 C up to C",
        "  points near f = 0 cost C*",
        "  descend from the last w",
        "end",
        "label each point by f",
    ),
    steps={
        "start": StepKind(
            "start",
            (1,),
            "Measure distance by hopping between points. Long hops cost far more.",
            Level.ROUND,
            formula=r"c(d) = e^{\rho d / m} - 1,\quad \rho = $rho,\ m = $mean",
        ),
        "paths": StepKind("find the paths", (2,), "The cheapest paths to the labels avoid the gaps.", Level.ROUND),
        "path": StepKind(
            "follow a path",
            (3,),
            "By path, the label nearest to {i:point} is {j:point} of class {c:class}.",
            notable=True,
            formula=_PATH_DISTANCE,
        ),
        "other path": StepKind(
            "compare another path",
            (3,),
            "The path to {j:point} of class {c:class} costs more, so it counts as farther.",
            formula=_PATH_DISTANCE,
        ),
        "embed": StepKind(
            "find coordinates", (4,), "From here on, points are close only if short hops join them.", Level.ROUND
        ),
        "supervised": StepKind(
            "fit the labels",
            (5,),
            "Fit an SVM to the labels, on these path distances.",
            Level.ROUND,
            notable=True,
            formula=r"\bar{f}_u = \bar{y}_l",
        ),
        "push": StepKind(
            "push the boundary",
            (6, 7, 8),
            "Push the boundary harder away from the points: {near} {near:is|are} near it.",
            Level.ROUND,
            formula=r"C^* = $share\, C",
        ),
        "done": StepKind(
            "label the points",
            (10,),
            "Done: pushing the boundary toward a gap relabeled {changed} {changed:point|points}.",
            Level.ROUND,
            notable=True,
        ),
    },
    params=(
        Number(
            "rho",
            "Hop penalty ρ",
            "It multiplies a hop's length over the mean distance m. Near 0, distances are straight; when large, only a "
            "path's longest hop counts. Automatic: in the plane, 4m over the distance to the fifth neighbor; "
            "otherwise 4.",
            slider=(0.5, 100),
            log=True,
            auto=True,
            at_least=1e-6,
            at_most=200,
        ),
        cost(
            "cost",
            "Cost C",
            "The price of a point inside the margin, in units of one over the coordinates' total variance. "
            "Automatic: 1 in the plane, otherwise 10.",
            (0.01, 100),
            auto=True,
        ),
    ),
    hidden_marks=("near the boundary", "margin"),
    charts=(Chart("Points near the boundary", {"near": "points"}),),
)

FOR_MORE_POINTS = Text("Label propagation also follows dense regions, and takes far more.")
GAP_TOO_WIDE = Text("A gap is too wide for its cost to be computed, so paths across it count as too short. Lower ρ.")
UNSETTLED = Text("The gradient descent did not settle. Lower the cost C.")
OVERRULED = Text(
    "The push changed the class of over a quarter of the points, so the gap that it found may not part the classes. "
    "If it does not, raise C or lower ρ."
)


def lower_rho(graph: PathGraph) -> Remedy:
    return Remedy(Text("Lower ρ"), {"rho": float(f"{0.9 * graph.highest_exact_rho:.2g}")})


def weigh_the_labels(C: float, rho: float) -> Remedy:
    return Remedy(Text("Trust the labels more"), {"cost": min(10 * C, 1e6), "rho": min(rho, 4.0)})


@dataclass(frozen=True, eq=False)
class HopPrice(Facts):
    rho: float
    mean_distance: float


@dataclass(frozen=True, eq=False)
class Coordinates(Facts):
    Z: Floats


@dataclass(frozen=True, eq=False)
class Separator(Facts):
    """f = Z w + b, at C* = `share` C."""

    w: Floats
    b: Floats
    f: Floats
    share: float


class Narrator:
    def __init__(self, codes: Ints, graph: PathGraph) -> None:
        self._codes, self._graph = codes, graph

    def paths(self) -> Iterator[Event]:
        rho, mean = self._graph.rho, self._graph.unit
        yield Step("start", {"rho": rho, "mean": mean}, labels=self._codes, facts=HopPrice(rho, mean))
        yield lambda: Step("paths", edges=self._tree())
        if (self._codes < 0).any():
            yield lambda: self._path("path", 0)
            yield lambda: self._path("other path", 1)

    def embed(self, Z: Floats) -> Step:
        return Step("embed", edges=self._tree(), facts=Coordinates(Z))

    def supervised(self, separator: Separator, field: PathField) -> Step:
        return self._fitted("supervised", separator, field)

    def push(self, separator: Separator, field: PathField) -> Step:
        return self._fitted("push", separator, field)

    def done(self, supervised: Floats, f: Floats) -> Step:
        return Step("done", {"changed": sides.changed(self._codes, supervised, f)})

    def _fitted(self, key: str, separator: Separator, field: PathField) -> Step:
        f, near = separator.f, (self._codes < 0) & (sides.leads(separator.f) < 0.5)
        return Step(
            key,
            {"near": near.sum(), "share": separator.share},
            labels=sides.winners(self._codes, f),
            confidence=sides.leads(f),
            field=field,
            edges=CLEAR,
            ring=Ring(Text("near the boundary"), near),
            metrics={"near": near.sum()},
            facts=separator,
        )

    def _search_from(self, sources: Mask) -> tuple[Floats, Ints, Ints]:
        """For each point: the cost of its cheapest path to a source, the next point on it, and that source."""
        return dijkstra(self._graph.hops, indices=np.flatnonzero(sources), min_only=True, return_predecessors=True)

    def _tree(self) -> Edges:
        """Each point's cheapest path to a label."""
        _, onward, _ = self._search_from(self._codes >= 0)
        reached = np.flatnonzero(onward >= 0)
        return Edges(np.column_stack([reached, onward[reached]]), np.ones(len(reached)))

    def _path(self, key: str, rank: int) -> Step:
        """From the point whose straight distances mislead most, to the nearest class (`rank` 0) or the next."""
        codes, graph, X = self._codes, self._graph, self._graph.points
        searches = (self._search_from(codes == c) for c in range(codes.max() + 1))
        costs, onward, ends = map(np.array, zip(*searches, strict=True))
        nearest = costs.argsort(axis=0)[:2]
        straight = np.linalg.norm(X[np.take_along_axis(ends, nearest, axis=0)] - X, axis=2)
        i = int(np.where(codes < 0, straight[0] - straight[1], -np.inf).argmax())
        c, path = nearest[rank, i], [i]
        while path[-1] != ends[c, i]:
            path.append(int(onward[c, path[-1]]))
        say = {"i": i, "j": path[-1], "c": c, "distance": graph.distances(costs[c, i]) * graph.unit}
        return Step(key, say, edges=CLEAR, focus=Focus([i, path[-1]], ties=[Tie(a, b) for a, b in pairwise(path)]))


def explain(log: Recording, index: int, point: int) -> list[Text]:
    field = log[index].field
    graph = field.embedding.graph if isinstance(field, PathField) else PathGraph(log.X, log.params["rho"])
    distances = graph.distances(graph.costs(np.array([point]))[0]) * graph.unit
    nearest = sorted((distances[log.given == c].min(), c) for c in range(log.given.max() + 1))
    each = [Text("{score} for class {c:class}", c=c, score=float(distance)) for distance, c in nearest]
    reasons = [Text("Path distance to the nearest label of each class: {distances}.", distances=each)]
    return reasons if field is None else [verdict(field.scores(log.X[[point]])[0]), *reasons]
