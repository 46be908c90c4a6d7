"""Why a point stands as it does, in the words that both graph methods share."""

import numpy as np

from ssl_core.algorithms.graph.replay import GraphSize, Replay, Round
from ssl_core.arrays import Floats
from ssl_core.fields import squared_distances
from ssl_core.recording import Frame, Recording
from ssl_core.solvers.graphs import affinity
from ssl_core.text import Text


def by_class(values: Floats) -> list[Text]:
    return [
        Text("{score} for class {c:class}", c=c, score=float(values[c])) for c in np.argsort(-values, kind="stable")[:4]
    ]


def explain(method: type[Replay], log: Recording, index: int, point: int) -> list[Text]:
    frame, found = log[index], []
    if (size := frame.get(GraphSize)) is None:
        return [Text("There is no graph yet.")]
    if frame.unreached[point] and log.params["graph"] == "precomputed":
        found.append(Text("No path leads here from a label, so it gets the commonest class."))
    elif frame.unreached[point]:
        found.append(Text("No path leads here from a label. Its class is a guess from the nearest reached points."))
    elif (latest := frame.get(Round)) and (replay := method.of(log, frame)):
        found += replay.reasons(frame, latest.t, point)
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
