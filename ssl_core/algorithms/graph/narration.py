"""What is said about both graph methods: their parameters, warnings and shared steps, and why a point stands so."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.replay import GraphSize, Replay, Round, replay_of
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field, lead, squared_distances
from ssl_core.guide import Level, Remedy, StepKind
from ssl_core.params import AUTO, Choice, Number
from ssl_core.recording import Frame, Recording
from ssl_core.solvers.graphs import Graph, affinity
from ssl_core.steps import CLEAR, Focus, NewPoints, Step
from ssl_core.text import InputError, Text

_DRAWN_PER_POINT = 15
_MOST_VOTERS_SHOWN = 15
_USUAL_NEIGHBORS = 8
_PRODUCTS_TO_PLAY = 100_000_000  # About half a second.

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
    ),
    Number(
        "n_neighbors",
        "Neighbors k",
        "Too few break the graph apart; too many join the classes. In a full graph, k only sets the automatic σ.",
        slider=(1, 40),
        integer=True,
        at_least=1,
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
    ),
)
LATER_PARAMS = (
    Choice(
        "induction",
        "New points",
        "How to classify a point that was not in the graph.",
        options={"vote": "neighbors vote", "rebuild": "rebuild the graph", "retrain": "train an SVM"},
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
    graph: tuple[int, ...], verdict: tuple[int, ...], new: tuple[int, ...], scores: str, vote: str
) -> dict[str, StepKind]:
    """The steps that `GraphClassifier` yields, on the given pseudocode lines and in the method's own notation."""
    weight = r"W_{ij}=\exp\left(-\frac{\|x_i-x_j\|^2}{2\sigma^2}\right),\quad \sigma=$sigma"
    return {
        "points": StepKind(
            "the points",
            graph,
            "Of {n} points, {labeled} have a label. A graph will carry their labels to the others.",
            Level.ROUND,
        ),
        "graph": StepKind("build the graph", graph, "{what}", Level.ROUND, True, weight),
        "given graph": StepKind(
            "build the graph",
            graph,
            "The given graph has {n} {n:edge|edges}. Their weights are shown as parts of the heaviest.",
            Level.ROUND,
            True,
        ),
        "verdict": StepKind(
            "the result", verdict, "{what}", Level.ROUND, True, rf"\hat y_i=\arg\max_c {scores}_{{ic}}"
        ),
        "vote": StepKind(
            "new point",
            new,
            "New point {number}: {n} known {n:point votes|points vote} by weight, {i:point} the most "
            "({weight:.0%}). Class {c:class} wins with {share:.0%}.",
            Level.ROUND,
            True,
            vote,
        ),
        "rebuild": StepKind(
            "new point",
            new,
            "New point {number}: with the new points in the graph, everything is solved again. "
            "Class {c:class} wins with {share:.0%}.",
            Level.ROUND,
            True,
        ),
        "retrain": StepKind(
            "new point",
            new,
            "New point {number}: an SVM trained on the propagated labels says class {c:class}, by a lead of {lead}.",
            Level.ROUND,
            True,
        ),
    }


USE_KNN = Text("Use the nearest-neighbor graph (graph=knn).")
USE_FEWER_NEIGHBORS = Text("Use fewer neighbors.")
STOPPED_SHORT = Text("The solver stopped short of the exact limit, as some edges are very weak. Raise σ.")
_AUTOMATIC_SIGMA = Remedy(Text("Use the automatic σ"), {"sigma": AUTO})


def use_fewer_features(most: int) -> Text:
    return Text("Reduce the features to {n} or fewer, or use self-training.", n=most)


def one_class_took_all(c: int) -> Text:
    return Text(
        "Every unlabeled point got the class {c:class}. If that is wrong, the graph carries it too far: "
        "lower k, σ or α.",
        c=c,
    )


def no_path(unreached: Mask) -> Text:
    return Text(
        "No path leads from a label to {n} {n:point|points} ({rows:points}), so the class there is a guess "
        "from the nearest reached points. Add a label there, or raise k or σ.",
        n=int(unreached.sum()),
        rows=np.flatnonzero(unreached)[:9].tolist(),
    )


def no_given_path(unreached: Mask) -> Text:
    return Text(
        "No path leads from a label to {n} {n:point|points} ({rows:points}), so the class there is the commonest one. "
        "Add a label there.",
        n=int(unreached.sum()),
        rows=np.flatnonzero(unreached)[:9].tolist(),
    )


def no_places() -> InputError:
    return InputError(
        "On a precomputed graph, new points can only get a vote: keep induction=vote, and give predict their weights."
    )


def denser_graphs(params: dict[str, Any]) -> Iterator[Remedy]:
    if params["sigma"] is not None:
        yield _AUTOMATIC_SIGMA
    if params["graph"] == "knn":
        k = max(2 * int(params["n_neighbors"]), _USUAL_NEIGHBORS)
        yield Remedy(Text("Join {k} neighbors", k=k), {"n_neighbors": k})


def shorter_reaches(params: dict[str, Any]) -> Iterator[Remedy]:
    if params["sigma"] is not None:
        yield _AUTOMATIC_SIGMA
    if params.get("alpha", 0) > 0.9:
        yield Remedy(Text("Lower α to 0.9"), {"alpha": 0.9})
    if (k := min(int(params["n_neighbors"]) // 2, _USUAL_NEIGHBORS)) > 1:
        yield Remedy(Text("Join {k} neighbors", k=k), {"graph": "knn", "n_neighbors": k})


def rounds_worth_playing(W: sparse.csr_array, n_classes: int) -> int:
    return int(np.clip(_PRODUCTS_TO_PLAY // max(1, W.nnz * n_classes), 10, 2000))


def points_step(codes: Ints) -> Step:
    return Step("points", {"n": len(codes), "labeled": int((codes >= 0).sum())}, labels=codes)


def graph_step(graph: Graph, kind: str, n_neighbors: int) -> Step:
    edges, n = graph.edges(_DRAWN_PER_POINT * len(graph.degrees) if kind == "full" else None), graph.weights.nnz // 2
    if kind == "precomputed":
        return Step("given graph", {"n": n}, edges=edges, facts=GraphSize(n, graph.sigma))
    say = {"n": n, "sigma": graph.sigma, "k": min(n_neighbors, graph.weights.shape[0] - 1)}
    if kind == "knn":
        what = Text(
            "Join each point to its {k} nearest {k:neighbor|neighbors}: {n} {n:edge|edges}. "
            "The shorter an edge, the more it weighs (σ = {sigma}).",
            **say,
        )
    elif len(edges.pairs) < n:
        what = Text(
            "Join every pair; the shorter an edge, the more it weighs (σ = {sigma}). "
            "Only the {drawn} heaviest of the {n} edges are drawn.",
            drawn=len(edges.pairs),
            **say,
        )
    else:
        what = Text(
            "Join every pair: {n} {n:edge has|edges have} any weight, the shorter the more (σ = {sigma}).", **say
        )
    return Step("graph", {"what": what, "graph": kind, **say}, edges=edges, facts=GraphSize(n, graph.sigma))


def verdict_step(y_hat: Ints, codes: Ints, shares: Floats, unreached: Mask, field: Field | None) -> Step:
    say = {"what": _verdict(y_hat, codes, unreached)}
    return Step("verdict", say, y_hat, lead(shares), unreached, ring=CLEAR, field=field)


def _verdict(y_hat: Ints, codes: Ints, unreached: Mask) -> Text:
    if (codes >= 0).all():
        return Text("Every point came with a label, so there was nothing to decide.")
    if unreached.any():
        return Text(
            "Each reached point takes its highest-scoring class. "
            "No label reached {n} {n:point|points}: there the class is a guess.",
            n=int(unreached.sum()),
        )
    counts = np.bincount(y_hat[codes < 0], minlength=codes.max() + 1)
    tally = [Text("{score} in class {c:class}", c=c, score=int(count)) for c, count in enumerate(counts)]
    return Text("Each unlabeled point takes its highest-scoring class ({tally}).", tally=tally)


def new_point_step(key: str, places: Floats, scores: Floats, voters: Ints, votes: Floats) -> Step:
    """About the last of `places`; the earlier ones stay in the picture."""
    labels, shown = scores.argmax(axis=1).tolist(), np.argsort(-votes, kind="stable")[:_MOST_VOTERS_SHOWN]
    say: dict[str, Any] = {
        "number": len(places),
        "c": labels[-1],
        "share": scores[-1].max(),
        "lead": lead(scores[-1:])[0],
    }
    if key == "vote":
        say |= {"n": len(voters), "i": voters[shown[0]], "weight": votes.max()}
    new_points = NewPoints(places, labels, voters[shown].tolist(), votes[shown].tolist())
    return Step(key, say, new_points=new_points, focus=Focus([say["i"]]) if key == "vote" else None)


def by_class(values: Floats) -> list[Text]:
    return [
        Text("{score} for class {c:class}", c=c, score=float(values[c])) for c in np.argsort(-values, kind="stable")[:4]
    ]


def explain(log: Recording, index: int, point: int, scores: Callable[[Replay, int | None], Text] | None) -> list[Text]:
    """`scores` tells of the point's scores after a round."""
    frame, found = log[index], []
    if (size := frame.get(GraphSize)) is None:
        return [Text("There is no graph yet.")]
    if frame.unreached[point] and log.params["graph"] == "precomputed":
        found.append(Text("No path leads here from a label, so it gets the commonest class."))
    elif frame.unreached[point]:
        found.append(Text("No path leads here from a label. Its class is a guess from the nearest reached points."))
    elif scores and (latest := frame.get(Round)) and (replay := replay_of(log, frame)):
        found.append(scores(replay, latest.t))
    return [*found, _heaviest_edges(log, frame, size.sigma, point)]


def _heaviest_edges(log: Recording, frame: Frame, sigma: float, point: int) -> Text:
    if log.params["graph"] == "full":
        others = np.delete(np.arange(len(log.given)), point)
        weights = affinity(squared_distances(log.X[others], log.X[[point]])[:, 0], sigma)
    else:
        touching = (frame.edges.pairs == point).any(axis=1)
        others, weights = frame.edges.pairs[touching].sum(axis=1) - point, frame.edges.weights[touching]
    if not weights.any() and log.params["graph"] == "precomputed":
        return Text("It has no edge.")
    if not weights.any():
        return Text("It has no edge: at σ = {sigma}, every other point is too far.", sigma=sigma)
    heaviest = [
        Text("weight {weight} to {j:point} ({c:class})", j=j, c=int(frame.labels[j]), weight=weight)
        if frame.labels[j] >= 0
        else Text("weight {weight} to {j:point} (no class yet)", j=j, weight=weight)
        for weight, j in sorted(zip(weights[weights > 0], others[weights > 0], strict=True), reverse=True)[:3]
    ]
    return Text("Its heaviest edges: {edges}.", edges=heaviest)
