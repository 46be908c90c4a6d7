"""What is said about both graph methods: their parameters and their shared steps."""

from typing import Any

import numpy as np

from ssl_core.algorithms.graph.replay import GraphSize
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field, lead
from ssl_core.guide import Level, StepKind
from ssl_core.params import Choice, Number, edges_are_given
from ssl_core.solvers.graphs import Graph
from ssl_core.steps import CLEAR, NewPoints, Step
from ssl_core.text import Text

_DRAWN_PER_POINT = 15
_MOST_VOTERS_SHOWN = 15

LIMITS = (
    "With the nearest-neighbor graph, points × neighbors may reach 5,000,000; with more than 8 features, "
    "up to 50,000 points. The full graph takes up to 3,000 points."
)


class _GraphChoice(Choice):
    """The form does not offer "precomputed", since a drawn scene has places and no weights."""

    def accepts(self, value: Any) -> bool:
        return super().accepts(value) or (isinstance(value, str) and value == "precomputed")


GRAPH_PARAMS = (
    _GraphChoice(
        "graph",
        "Graph",
        "Join each point to its nearest neighbors, or join every pair.",
        options={"knn": "nearest neighbors", "full": "every pair"},
        unless=edges_are_given,
    ),
    Number(
        "n_neighbors",
        "Neighbors k",
        "Too few break the graph apart; too many join the classes. In a full graph, k only sets the automatic σ.",
        slider=(1, 40),
        integer=True,
        at_least=1,
        unless=edges_are_given,
    ),
    Number(
        "sigma",
        "Width σ",
        "An edge of length d weighs exp(−d²/2σ²). "
        "Automatic: the mean distance to the k nearest neighbors, or to fewer among under 64 points.",
        slider=(0.02, 5),
        log=True,
        auto=True,
        above=0,
        unless=edges_are_given,
    ),
)
LATER_PARAMS = (
    Choice(
        "induction",
        "New points",
        "How to classify a point that was not in the graph.",
        options={"vote": "neighbors vote", "rebuild": "rebuild the graph", "retrain": "train an SVM"},
        unless=edges_are_given,
    ),
    Number(
        "tol",
        "Tolerance",
        "The rounds end when no point's scores change by more than this part of their total.",
        slider=(1e-9, 1e-1),
        log=True,
        at_least=0,
        advanced=True,
    ),
    Number(
        "max_iter",
        "Most rounds",
        "After this many rounds, the limit is solved for in one step. Automatic: as many as are worth watching.",
        slider=(1, 1000),
        log=True,
        integer=True,
        auto=True,
        at_least=1,
        advanced=True,
    ),
)


def shared_steps(
    graph: tuple[int, ...], verdict: tuple[int, ...], new: tuple[int, ...], vote: str
) -> dict[str, StepKind]:
    """The steps that `GraphClassifier` yields, on the given pseudocode lines and in the method's own notation."""
    weight = r"W_{ij}=\exp\left(-\frac{\|x_i-x_j\|^2}{2\sigma^2}\right)\mathbb{I}(i\sim j),\quad \sigma=$sigma"
    return {
        "points": StepKind("the points", graph, "Of these {n} points, {labeled} have a label.", Level.ROUND),
        "graph": StepKind("build the graph", graph, "{what}", Level.ROUND, True, weight),
        "given graph": StepKind(
            "build the graph",
            graph,
            "The given graph has {n} {n:edge|edges}.",
            Level.ROUND,
            True,
        ),
        "verdict": StepKind("the result", verdict, "{what}", Level.ROUND, True),
        "vote": StepKind(
            "new point",
            new,
            "New point {number}: its neighbors vote by weight, and class {c:class} wins with {share:.0%}.",
            Level.ROUND,
            True,
            vote,
        ),
        "rebuild": StepKind(
            "new point",
            new,
            "New point {number}: add it to the graph and solve again. It takes class {c:class}.",
            Level.ROUND,
            True,
        ),
        "retrain": StepKind(
            "new point",
            new,
            "New point {number}: an SVM trained on the propagated labels says class {c:class}.",
            Level.ROUND,
            True,
        ),
    }


def points_step(codes: Ints) -> Step:
    return Step("points", {"n": len(codes), "labeled": int((codes >= 0).sum())}, labels=codes)


def graph_step(graph: Graph, kind: str, n_neighbors: int, codes: Ints) -> Step:
    edges, n = graph.edges(_DRAWN_PER_POINT * len(graph.degrees) if kind == "full" else None), graph.weights.nnz // 2
    if kind == "precomputed":
        return Step("given graph", {"n": n}, codes, edges=edges, facts=GraphSize(n, graph.sigma))
    if kind == "knn":
        k = min(n_neighbors, graph.weights.shape[0] - 1)
        what = Text("Join each point to its {k} nearest {k:neighbor|neighbors}. A shorter edge weighs more.", k=k)
    elif len(edges.pairs) < n:
        what = Text("Join every pair. A shorter edge weighs more, and only the heaviest are drawn.")
    else:
        what = Text("Join every pair. A shorter edge weighs more.")
    return Step("graph", {"what": what, "sigma": graph.sigma}, edges=edges, facts=GraphSize(n, graph.sigma))


def changes(before: Ints, labels: Ints) -> Text:
    n = int((before != labels).sum())
    return Text("{n} {n:point changes|points change} class", n=n) if n else Text("no point changes class")


def verdict_step(y_hat: Ints, codes: Ints, shares: Floats, unreached: Mask, field: Field | None) -> Step:
    say = {"what": _verdict(y_hat, codes, unreached)}
    return Step("verdict", say, y_hat, lead(shares), unreached, ring=CLEAR, field=field)


def _verdict(y_hat: Ints, codes: Ints, unreached: Mask) -> Text:
    if (codes >= 0).all():
        return Text("Every point came with a label, so there was nothing to decide.")
    if unreached.any():
        return Text("No label reached {n} {n:point|points}, so the class there is a guess.", n=int(unreached.sum()))
    return Text("Each unlabeled point takes its highest-scoring class.")


def new_point_step(key: str, places: Floats, scores: Floats, voters: Ints, votes: Floats) -> Step:
    """About the last of `places`; the earlier ones stay in the picture."""
    labels, shown = scores.argmax(axis=1).tolist(), np.argsort(-votes, kind="stable")[:_MOST_VOTERS_SHOWN]
    say = {"number": len(places), "c": labels[-1], "share": scores[-1].max()}
    new_points = NewPoints(places, labels, voters[shown].tolist(), votes[shown].tolist())
    return Step(key, say, new_points=new_points)
