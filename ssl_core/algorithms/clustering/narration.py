"""What is said about both kinds of k-means."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ssl_core.algorithms.clustering.kmeans import inertia_of
from ssl_core.arrays import Floats, Ints, dense_rows
from ssl_core.fields import nearest_mean_field
from ssl_core.guide import Chart, Level, Practice, Remedy, StepKind
from ssl_core.params import Count
from ssl_core.recording import Frame
from ssl_core.steps import Centers, Focus, Step, Tie
from ssl_core.text import Text

_MOST_TOLD_SINGLY = 40
_FIRST_TOLD_SINGLY = 3
_BATCHES = 6
_MOST_PASSES_IN_DETAIL = 12

CHART = Chart("Sum of squared distances", {"inertia": "to the means"})
MAX_ITER = Count(
    "max_iter",
    "Most passes",
    "Stop after this many passes, even if the means still move.",
    slider=(1, 300),
    log=True,
    advanced=True,
)


def shared_steps(
    place: tuple[int, ...], placed: tuple[int, ...], move: tuple[int, ...], until: tuple[int, ...]
) -> dict[str, StepKind]:
    """The steps that both kinds yield, on the given pseudocode lines."""
    return {
        "place": StepKind(
            "place a point",
            place,
            "{i:point} joins cluster {c:class}, whose mean is the nearest.",
            Level.DETAIL,
            formula=r"r=\arg\min_j\|x_{$number}-\mu_j\|",
        ),
        "placed": StepKind("end of the pass", placed, "Pass {t}: {changes}.", Level.ROUND),
        "move": StepKind(
            "move the means",
            move,
            "Each mean moves to the average of its cluster.",
            Level.ROUND,
            formula=r"\mu_j=\frac{1}{|C_j|}\sum_{x\in C_j}x",
            practice=Practice("Click a point that changes cluster in the next pass.", after=True),
        ),
        "done": StepKind(
            "the result",
            until,
            "No mean moved in pass {t}, so the clusters are final.",
            Level.ROUND,
            True,
        ),
        "stopped": StepKind(
            "the result",
            until,
            "Stopped at the limit of {t} {t:pass|passes}, while the means were still moving.",
            Level.ROUND,
            True,
        ),
    }


def still_moving(passes: int) -> tuple[Text, Remedy]:
    warning = Text("The means were still moving after {t} {t:pass|passes}. Raise max_iter.", t=passes)
    return warning, Remedy(Text("Allow more passes"), {"max_iter": max(300, 4 * passes)})


def batches(n: int, t: int, special: Sequence[int] | Ints = ()) -> list[tuple[int, int]]:
    """Pass `t` over n points, cut into the ranges that each make one step. A few `special` points stand alone."""
    if t > _MOST_PASSES_IN_DETAIL:
        return [(0, n)]
    if n <= _MOST_TOLD_SINGLY:
        return list(pairwise(range(n + 1)))
    alone = [*range(_FIRST_TOLD_SINGLY if t == 1 else 0), *(special if len(special) <= _MOST_TOLD_SINGLY else ())]
    cuts = {n * part // _BATCHES for part in range(_BATCHES + 1)} | {int(i) + end for i in alone for end in (0, 1)}
    return list(pairwise(sorted(cuts)))


class Narrator:
    """A subclass sets the pass `t` and its squared distances `d` when the pass begins."""

    t: int
    d: Floats

    def __init__(self, X: Floats) -> None:
        self.X = X

    def move(self, C: Ints, mu: Floats) -> Step:
        return self._means("move", {}, mu, metrics={"inertia": inertia_of(self.X, C, mu)})

    def end(self, key: str, **say: Any) -> Step:
        return Step(key, {"t": self.t, **say})

    def _means(self, key: str, say: dict[str, Any], mu: Floats, **marks: Any) -> Step:
        return Step(key, say, centers=Centers(mu, list(range(len(mu)))), field=nearest_mean_field(mu), **marks)

    def _place(self, key: str, i: int, labels: Ints) -> Step:
        c = int(labels[i])
        say = {"i": i, "c": c, "number": i + 1}
        return Step(key, say, labels, focus=Focus([i], ties=[Tie(i, c, to_center=True)]))

    def _placed(self, key: str, C: Ints, previous: Ints | None, focus: Focus | None = None, **say: Any) -> Step:
        if self.t == 1:
            changes = Text("every point now has a cluster")
        elif n := int(np.count_nonzero(previous != C)):
            changes = Text("{n} {n:point has|points have} changed cluster", n=n)
        else:
            changes = Text("no point has changed cluster")
        inertia = float(self.d[np.arange(len(C)), C].sum())
        return Step(key, {"t": self.t, "changes": changes, **say}, focus=focus, metrics={"inertia": inertia})


def explain(X: Floats, frame: Frame, point: int, reasons: Sequence[Text]) -> list[Text]:
    """The `reasons`, or else that the point took the nearest mean; then its distances."""
    if not reasons and (c := int(frame.labels[point])) >= 0:
        reasons = [Text("{i:point} joined cluster {c:class}, whose mean was the nearest at its turn.", i=point, c=c)]
    distances = np.linalg.norm(frame.centers.positions - dense_rows(X, [point]), axis=1)
    nearest = np.argsort(distances, kind="stable")[:4]
    listed = [Text("{distance} to cluster {c:class}", c=int(c), distance=distances[c]) for c in nearest]
    return [
        *(reasons or [Text("{i:point} is waiting for its turn.", i=point)]),
        Text("Its distances to the means as they now stand: {distances}.", distances=listed),
    ]
