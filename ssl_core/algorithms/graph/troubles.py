"""The graph methods' refusals and warnings, and the changes that may mend them."""

from collections.abc import Iterator

import numpy as np

from ssl_core.arrays import Mask
from ssl_core.guide import Remedy
from ssl_core.params import AUTO
from ssl_core.text import InputError, Text

_USUAL_NEIGHBORS = 8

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


def not_in_the_graph() -> InputError:
    return InputError(
        "A new point has none of the given edges. Make it an unlabeled node of the graph, and read transduction_."
    )


def denser_graphs(graph: str, n_neighbors: int, sigma: float | None) -> Iterator[Remedy]:
    if sigma is not None:
        yield _AUTOMATIC_SIGMA
    if graph == "knn":
        k = max(2 * int(n_neighbors), _USUAL_NEIGHBORS)
        yield Remedy(Text("Join {k} neighbors", k=k), {"n_neighbors": k})


def shorter_reaches(n_neighbors: int, sigma: float | None, weaker_spreads: list[Remedy]) -> Iterator[Remedy]:
    if sigma is not None:
        yield _AUTOMATIC_SIGMA
    yield from weaker_spreads
    if (k := min(int(n_neighbors) // 2, _USUAL_NEIGHBORS)) > 1:
        yield Remedy(Text("Join {k} neighbors", k=k), {"graph": "knn", "n_neighbors": k})
