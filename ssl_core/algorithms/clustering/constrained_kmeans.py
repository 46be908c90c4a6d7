"""Constrained k-means (figure 13.7)."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils.validation import check_array

from ssl_core.algorithms.clustering import kmeans
from ssl_core.algorithms.clustering.constrained_kmeans_guide import GUIDE, MOST_CLUSTERS
from ssl_core.algorithms.clustering.linked_pass import LinkedPass
from ssl_core.algorithms.clustering.links import Links, Refusal
from ssl_core.algorithms.clustering.seeded_kmeans import SeededKMeans
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm
from ssl_core.steps import UNDECIDED, Event, Focus, Step, Steps
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording


class ConstrainedKMeans(ClusterMixin, Algorithm):
    """k-means that keeps must-links together and cannot-links apart (Wagstaff et al. 2001).

    `fit(X, must_link=, cannot_link=)` takes pairs of row numbers from 0, and ignores `y`. The result never breaks a
    link: links that cannot all be kept raise a `ValueError` that names the points.

    Parameters
    ----------
    n_clusters : int, optional
        By default the number of means in `init`, or else 2.
    init : array of shape (n_clusters, n_features), optional
        The first means. By default, points drawn by k-means++.
    recover : bool, default=True
        When every cluster refuses a point, search for clusters that keep the links. If False, fail as the book does.
    max_iter : int, default=300
        The most passes over the points.
    random_state : int, RandomState or None, default=0
        Seeds the first means.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each point's cluster, from 0.
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    n_iter_ : int
        The passes made, including the last, in which nothing changed.
    converged_ : bool
        False if the passes went round in a cycle, or reached `max_iter`.
    """

    guide = GUIDE

    def __init__(
        self,
        n_clusters: int | None = None,
        init: Any = None,
        recover: bool = True,
        max_iter: int = 300,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.recover = recover
        self.max_iter = max_iter
        self.random_state = random_state

    def predict(self, X: Any) -> Ints:
        """The cluster of each new point's nearest mean. New points have no links."""
        return kmeans.squared_to_means(self._check_new(X), self.cluster_centers_).argmin(axis=1)

    def counterpart(self) -> Any:
        """On labeled rows alone, Constrained Seed k-means is the nearest class mean."""
        return SeededKMeans()

    def _encode(self, y: Any, n_points: int) -> Ints:
        return np.full(n_points, UNDECIDED)

    def _keep(self, result: Ints) -> None:
        self.labels_ = result

    def _steps(self, X: Floats, codes: Ints, must_link: Any = None, cannot_link: Any = None) -> Steps:
        # Not itself a generator, so that bad links and means are refused before the first step is asked for.
        return self._passes(X, self._first_means(X), Links(must_link, cannot_link, len(X)))

    def _first_means(self, X: Floats) -> Floats:
        if isinstance(self.init, str) or (self.init is not None and np.shape(self.init)[1:] != X.shape[1:]):
            raise InputError("init must hold one mean in each row, with {n} {n:column|columns}.", n=X.shape[1])
        means = None if self.init is None else check_array(self.init, dtype=np.float64, copy=True, input_name="init")
        k = self.n_clusters or (2 if means is None else len(means))
        if means is not None and len(means) != k:
            raise InputError(
                "There {n:is|are} {n} first {n:mean|means}, but {k} {k:cluster|clusters} (n_clusters). "
                "Pick as many means as clusters, or leave the number automatic.",
                n=len(means),
                k=k,
            )
        if k > MOST_CLUSTERS:
            raise InputError("There are {n} first means; the limit is {limit}.", n=k, limit=MOST_CLUSTERS)
        if k > len(X):
            raise InputError(
                "{n} {n:sample is|samples are} too few for {k} clusters. Add points, or ask for fewer.", n=len(X), k=k
            )
        if means is None:
            return X[kmeans_plusplus(X - X.mean(axis=0), k, random_state=self.random_state)[1]]
        return means

    def _passes(self, X: Floats, means: Floats, links: Links) -> Steps:
        k, previous = len(means), None
        seen: dict[bytes, int] = {}
        yield lambda: self._start_step(X, means)
        for t in range(1, self.max_iter + 1):
            squared = kmeans.squared_to_means(X, means)
            this_pass = LinkedPass(squared, links, previous, self.recover)
            labels = this_pass.labels
            yield Step("clear", {"t": t}, labels=labels)
            yield from this_pass.steps(t)
            yield lambda: _placed_step(t, labels, previous, squared)
            yield from _reseed(labels, squared, links.groups)
            before, means, previous = means, kmeans.averages(X, labels, means), labels
            if np.array_equal(before, means):
                ending = "done"
                break
            yield lambda: kmeans.move_step(X, labels, before, means)
            if seen.setdefault(means.tobytes(), t) < t:
                ending = "cycle"
                self._warn(Text("The means went round in a cycle, so the run was stopped. Every link is kept."))
                break
        else:
            ending = "stopped"
            self._warn(kmeans.still_moving(t))
        self.n_iter_, self.cluster_centers_, self.converged_ = t, means, ending == "done"
        sizes = kmeans.sizes(labels, k)
        if empty := sizes.count(0):
            self._warn(
                Text("{n} {n:cluster is|clusters are} empty: the other points are must-linked or coincide.", n=empty)
            )
        if _dragged(labels, squared.argmin(axis=1), links.groups):
            self._warn(
                Text(
                    "A must-link group followed its first point, though most of its points are nearest to another "
                    "mean. The points are placed in order, so another order may give other clusters."
                )
            )
        yield Step(ending, {"t": t, "sizes": sizes, "earlier": seen.get(means.tobytes(), t)})
        return labels

    def _start_step(self, X: Floats, means: Floats) -> Step:
        matches = [np.flatnonzero((mean == X).all(axis=1)) for mean in means]
        rows, k = [int(match[0]) for match in matches if len(match)], len(means)
        if self.init is None:
            what = Text(
                "Draw {k} {k:point|points} at random, well spread, as the first means: {rows:points}.", k=k, rows=rows
            )
        elif len(rows) == k:
            what = Text("Start with {rows:points} as the first {k:mean|means}.", k=k, rows=rows)
        else:
            what = Text("Start with the {k} given {k:mean|means}.", k=k)
        return kmeans.means_step("start", {"what": what}, means, labels=np.full(len(X), UNDECIDED), focus=Focus(rows))

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        frame = log[index]
        assert frame.centers is not None
        c, distances = int(frame.labels[point]), kmeans.distances_text(log.X[point], frame.centers.positions)
        for entry in log.entries[index::-1]:
            if entry.key == "clear":
                break
            if point in entry.say.get("reseeded", ()):
                return [Text("{i:point} was moved to refill the empty cluster {c:class}.", i=point, c=c), distances]
            if point in entry.say.get("searched", ()):
                why = Text("The search out of a dead end put {i:point} in cluster {c:class}.", i=point, c=c)
                return [why, distances]
            refusals = [Refusal(*row.tolist()) for row in entry.say.get("refusals", ()) if row[0] == point]
            if refusals:
                return [
                    Text(
                        "{i:point} could not join cluster {c:class}: {why}.",
                        c=refusal.cluster,
                        i=point,
                        why=refusal.reason(),
                    )
                    for refusal in refusals[:2]
                ] + [distances]
        if c < 0:
            return [Text("{i:point} is waiting for its turn.", i=point), distances]
        return [
            Text("{i:point} joined cluster {c:class}, whose mean was the nearest at its turn.", i=point, c=c),
            distances,
        ]


def _placed_step(t: int, labels: Ints, previous: Ints | None, squared: Floats) -> Step:
    held = int((labels != squared.argmin(axis=1)).sum())
    say = {"t": t, "changes": kmeans.changes(t, labels, previous), "held": held}
    return Step("placed held" if held else "placed", say, metrics=kmeans.inertia(squared, labels))


def _dragged(labels: Ints, nearest: Ints, groups: Ints) -> bool:
    """Whether some must-link group sits at its first point's nearest mean, with most of its points nearest another."""
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    strangers = np.bincount(groups, weights=labels != nearest)
    return bool(((labels == nearest)[firsts] & (2 * strangers > sizes)).any())


def _reseed(labels: Ints, squared: Floats, groups: Ints) -> Iterator[Event]:
    """Give each empty cluster the point farthest from its mean, with its must-link group. That can break no link."""
    k = squared.shape[1]
    for cluster in np.flatnonzero(np.bincount(labels, minlength=k) == 0).tolist():
        leaves_others = np.bincount(labels)[labels] > np.bincount(groups)[groups]
        misfit = squared[np.arange(len(labels)), labels] * leaves_others
        if misfit.any():
            rows = np.flatnonzero(groups == groups[misfit.argmax()])
            labels[rows] = cluster
            say = {"c": cluster, "rows": rows[:9].tolist(), "reseeded": rows}
            yield Step("reseed", say, labels=labels, focus=Focus(rows))
