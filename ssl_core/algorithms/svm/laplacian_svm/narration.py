"""What is said about the Laplacian SVM."""

from dataclasses import dataclass

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.laplacian_svm.solver import ManifoldProblem, Solution
from ssl_core.algorithms.svm.narration import verdict
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice, Count, Number, edges_are_given
from ssl_core.recording import Recording
from ssl_core.solvers.graphs import Graph
from ssl_core.steps import Step
from ssl_core.text import Text

GUIDE = Guide(
    name="lapsvm",
    title="Laplacian SVM",
    family=Family.SVM,
    summary="An SVM that also pays for every change of f between neighbors, so its boundary avoids the graph's edges.",
    assumption="Each class lies along its own curve or sheet, and neighbors on it share their class.",
    fails="Classes that touch or overlap: edges then join them, and smoothing carries labels across.",
    limits="At most 4,000 points: it holds a kernel matrix and factors it.",
    repeats={"bend": "Neighbors pay ever more for differing."},
    citation="Belkin, Niyogi and Sindhwani 2006; Melacci and Belkin 2011",
    example=Example("moons", {"seed": 3}),
    baseline="SVM",
    pseudocode=(
        "join each point to its k nearest",
        "L = the graph's Laplacian",
        "fit an SVM on the labeled points",
        "for γ~I~ from tiny up to its full value",
        "  repeat",
        "    E = the labels inside the margin",
        "    Newton step on loss + γ~I~ f^T^Lf",
        "  until E repeats",
        "end",
        "label each point by f",
    ),
    inputs=("edges",),
    steps={
        "given graph": StepKind("build the graph", (1, 2), "The given graph has {n} {n:edge|edges}.", Level.ROUND),
        "graph": StepKind(
            "build the graph",
            (1, 2),
            "Join each point to its nearest neighbors.",
            Level.ROUND,
            formula=r"W_{ij} = e^{-\|x_i - x_j\|^2 / 2 s^2},\quad s = $width",
        ),
        "supervised": StepKind(
            "fit the labels",
            (3,),
            "A plain SVM ignores the graph, and cuts {cut} {cut:edge|edges}.",
            Level.ROUND,
            notable=True,
        ),
        "bend": StepKind(
            "weigh the graph",
            (4, 5, 6, 7, 8),
            "Make neighbors pay more for differing: the boundary cuts {cut} {cut:edge|edges}.",
            Level.ROUND,
            formula=r"\gamma_I = $weight",
        ),
        "done": StepKind(
            "label the points",
            (10,),
            "Done: {changed} {changed:point differs|points differ} from the plain SVM's answer.",
            Level.ROUND,
            notable=True,
        ),
    },
    params=(
        Number(
            "gamma_intrinsic",
            "Graph weight",
            "γI: the price of a change in f between neighbors. At 0 this is a plain SVM.",
            slider=(1e-6, 100),
            log=True,
            at_least=0,
            at_most=1e6,
        ),
        Count(
            "n_neighbors",
            "Neighbors",
            "Each point is joined to this many of its nearest.",
            slider=(1, 30),
            unless=edges_are_given,
        ),
        Number(
            "sigma",
            "Kernel width",
            "σ of the RBF kernel. Automatic: the distance that a tenth of all pairs of points fall below.",
            slider=(0.05, 10),
            log=True,
            auto=True,
            at_least=1e-100,
        ),
        Number(
            "gamma_ambient",
            "Kernel weight",
            "γA: the price of a complicated f, as in a plain SVM.",
            slider=(1e-8, 1),
            log=True,
            at_least=1e-9,
            at_most=1e6,
        ),
        Count(
            "power",
            "Laplacian power",
            "Use L to this power. Above 1, f must be smooth over longer paths. Automatic: 1 in the plane, otherwise 2.",
            slider=(1, 4),
            auto=True,
            at_most=8,
            advanced=True,
        ),
        Choice(
            "laplacian",
            "Laplacian",
            "Plain is D − W. Normalized divides f by the root of each point's degree. Automatic: normalized with more "
            "than 3 features.",
            options={AUTO: "Automatic", "plain": "Plain", "normalized": "Normalized"},
            advanced=True,
        ),
    ),
    charts=(Chart("Edges between classes", {"cut": "cut edges"}), Chart("Cost of the edges", {"roughness": "f^T^Lf"})),
)

FOR_MORE_POINTS = Text("Label propagation uses the same kind of graph and takes far more.")
UNSETTLED = Text("Newton's method did not settle. Raise the kernel weight.")
TOO_FLAT = Text(
    "The graph made f so flat that a class got almost no unlabeled points. If that is wrong, raise the Laplacian "
    "power or join more neighbors."
)


def less_flat(power: int, k: int) -> list[Remedy]:
    """f is flat where it spikes at each label, and on a part of the graph that no edge ties to a label."""
    return [
        Remedy(Text("Raise the Laplacian power"), {"power": min(power + 1, 8)}),
        Remedy(Text("Join {k} neighbors", k=2 * k), {"n_neighbors": 2 * k}),
    ]


@dataclass(frozen=True, eq=False)
class Laplacian(Facts):
    is_normalized: bool


@dataclass(frozen=True, eq=False)
class Fit(Facts):
    gamma_I: float
    f: Floats
    squared_norm: float
    roughness: float


class Narrator:
    def __init__(self, codes: Ints, graph: Graph, problem: ManifoldProblem) -> None:
        self._codes, self._width, self._edges, self._problem = codes, graph.sigma, graph.edges(), problem

    def graph(self, normalized: bool) -> Step:
        key = "given graph" if np.isnan(self._width) else "graph"
        return Step(
            key,
            {"width": self._width, "n": len(self._edges.pairs)},
            self._codes,
            edges=self._edges,
            facts=Laplacian(normalized),
        )

    def supervised(self, svm: Solution) -> Step:
        return self._fitted("supervised", 0.0, svm)

    def bend(self, gamma_I: float, fit: Solution) -> Step:
        return self._fitted("bend", gamma_I, fit)

    def done(self, svm: Solution, fit: Solution) -> Step:
        return Step("done", {"changed": sides.changed(self._codes, svm.f, fit.f)})

    def _fitted(self, key: str, gamma_I: float, fit: Solution) -> Step:
        labels = sides.winners(self._codes, fit.f)
        cut = np.not_equal(*labels[self._edges.pairs.T]).sum()
        metrics = {"cut": cut, "roughness": self._problem.roughness(fit.f)}
        facts = Fit(gamma_I, fit.f, fit.squared_norm, metrics["roughness"])
        say = {"cut": cut, "weight": gamma_I}
        return Step(key, say, labels, sides.leads(fit.f), field=fit.field, metrics=metrics, facts=facts)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    frame = log[index]
    assert frame.edges is not None
    touching = (frame.edges.pairs == point).any(axis=1)
    neighbors, weights = frame.edges.pairs[touching].sum(axis=1) - point, frame.edges.weights[touching]
    heaviest = neighbors[np.argsort(-weights)[:3]].tolist()
    joined = Text("Its heaviest edges lead to {rows:points}.", rows=heaviest)
    if not heaviest:
        joined = Text("It has no edge, so only the kernel decides.")
    if frame.field is None:
        return [joined]
    scores = frame.field.scores(log.X[[point, *neighbors]])
    if not heaviest:
        return [verdict(scores[0]), joined]
    column = 1 if scores.shape[1] == 2 else scores[0].argmax()
    around = Text(
        "Over its {n} {n:neighbor|neighbors}, the weighted mean of that f is {mean}.",
        n=len(neighbors),
        mean=float(np.average(scores[1:, column], weights=weights)),
    )
    return [verdict(scores[0]), around, joined]
