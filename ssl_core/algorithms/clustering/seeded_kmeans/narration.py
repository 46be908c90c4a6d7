"""What is said about Constrained Seed k-means."""

from collections.abc import Iterator

import numpy as np

from ssl_core.algorithms.clustering import narration as shared
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.recording import Recording
from ssl_core.steps import Event, Step
from ssl_core.text import Text

GUIDE = Guide(
    name="seeded-kmeans",
    title="Constrained Seed k-means",
    family=Family.CLUSTERING,
    summary="k-means that starts from the labeled points, the seeds, and never lets them change cluster.",
    assumption="Each class is one round cluster, and all are about equally wide.",
    fails="A class that is curved, stretched or in several pieces is cut by straight borders.",
    limits="No limit of its own: time and memory grow in step with the points.",
    repeats={
        "move": "Place all points but the seeds, then move the means.",
        "place": "Seeds stay; others join the nearest mean.",
        "batch": "Seeds stay; others join the nearest mean.",
    },
    citation="Basu, Banerjee and Mooney 2002, as Constrained-KMeans; figure 13.9",
    baseline="nearest class mean",
    example=Example("watermelon"),
    pseudocode=(
        "for each cluster",
        "  its mean = its seeds' average",
        "end",
        "repeat",
        "  clear every cluster",
        "  for each cluster",
        "    for each seed of its class",
        "      the seed joins it",
        "    end",
        "  end",
        "  for each unlabeled point",
        "    find its distance to every mean",
        "    r = the cluster of the nearest mean",
        "    the point joins r",
        "  end",
        "  for each cluster",
        "    its mean = its points' average",
        "  end",
        "until the means stand still",
    ),
    steps=shared.shared_steps(place=(12, 13, 14), placed=(11, 15), move=(16, 17, 18), until=(19,))
    | {
        "start": StepKind(
            "first means",
            (1, 2, 3),
            "Each mean starts at the average of its seeds, the labeled points.",
            Level.ROUND,
            formula=r"\mu_j=\frac{1}{|S_j|}\sum_{x\in S_j}x",
        ),
        "clear": StepKind(
            "begin a pass",
            (5, 6, 7, 8),
            "Pass {t}: clear the clusters. Only the seeds, the labeled points, stay.",
        ),
        "batch": StepKind(
            "place points",
            (11, 12, 13, 14),
            "The next {n} unlabeled points each join the cluster of their nearest mean.",
            Level.DETAIL,
        ),
    },
    params=(shared.MAX_ITER,),
    charts=(shared.CHART,),
)


class Narrator(shared.Narrator):
    def __init__(self, X: Floats, codes: Ints) -> None:
        super().__init__(X)
        self.codes, self._unlabeled = codes, np.flatnonzero(codes < 0)

    def start(self, mu: Floats) -> Step:
        return self._means("start", {}, mu, labels=self.codes)

    def one_pass(self, t: int, d: Floats, C: Ints, previous: Ints) -> Iterator[Event]:
        """The points do not affect one another, so they are placed at once, and shown in order."""
        self.t, self.d = t, d
        yield Step("clear", {"t": t}, self.codes)
        for start, stop in shared.batches(len(self._unlabeled), t):
            yield lambda: self._batch(start, stop, C)
        yield lambda: self._placed("placed", C, previous)

    def _batch(self, start: int, stop: int, C: Ints) -> Step:
        labels, rows = self.codes.copy(), self._unlabeled[:stop]
        labels[rows] = C[rows]
        if stop - start == 1:
            return self._place("place", int(rows[-1]), labels)
        return Step("batch", {"n": stop - start}, labels)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    c = int(log.given[point])
    seed = Text("{i:point} is a seed: it stays in cluster {c:class}, whichever mean is nearest.", i=point, c=c)
    return shared.explain(log.X, log[index], point, [seed] if c >= 0 else [])
