"""Constrained k-means (figure 13.7)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils.validation import check_array

from ssl_core.algorithms.clustering.constrained_kmeans import inside as views
from ssl_core.algorithms.clustering.constrained_kmeans import narration, troubles
from ssl_core.algorithms.clustering.constrained_kmeans.links import Links, Refusal
from ssl_core.algorithms.clustering.kmeans import averages, squared_to_means
from ssl_core.algorithms.clustering.seeded_kmeans.algorithm import SeededKMeans
from ssl_core.arrays import Floats, Ints, dense_rows
from ssl_core.estimator import Algorithm
from ssl_core.params import AUTO
from ssl_core.steps import UNDECIDED, Steps


@dataclass(eq=False, repr=False)
class ConstrainedKMeans(ClusterMixin, Algorithm):
    """k-means that keeps must-links together and cannot-links apart (Wagstaff et al. 2001).

    The result never breaks a link: links that cannot all be kept raise a `ValueError` that names the points.

    Parameters
    ----------
    n_clusters : int or "auto", default="auto"
        "auto" is the number of means in `init`, or else 2.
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

    guide = narration.GUIDE
    explain = staticmethod(views.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    n_clusters: int | str | None = AUTO
    init: Any = None
    recover: bool = True
    max_iter: int = 300
    random_state: int | np.random.RandomState | None = 0

    _n_known_classes = 0  # A scene sets this.

    def _passes(self, X: Floats, mu: Floats, links: Links) -> Steps:
        tell, previous, ending = narration.Narrator(X, links, self._is_watched), None, "stopped"
        first_seen: dict[bytes, int] = {}
        yield lambda: tell.start(mu, drawn=self.init is None)  # 1
        for t in range(1, self.max_iter + 1):  # 2
            placed: dict[int, int] = {}  # 3
            d = squared_to_means(X, mu)  # 5
            C = d.argmin(axis=1)  # A point without links is never refused, so only the others need the loop.
            yield from tell.clear(t, d, C, placed)
            for i, K in links.candidates(d):  # 4, 6, 7: K has the nearest cluster first.
                yield from tell.turn(i)
                if i in placed:  # A search has placed it ahead of its turn.
                    continue
                refusals: list[Refusal] = []
                for r in K:  # 8, 9
                    if not (refusal := links.refusal(i, r, placed)):  # 10, 11
                        placed[i] = r  # 12, 13
                        yield from tell.join(i, refusals)
                        break
                    refusals.append(refusal)  # 14, 15
                    yield from tell.refuse(refusal)
                else:  # 16, 17
                    yield from tell.dead_end(i, refusals)
                    if not self.recover:
                        raise troubles.dead_end(i, refusals)
                    way_out = links.search(i, d, previous)
                    yield from tell.search(i, way_out)
                    placed |= way_out
            C[list(placed)] = list(placed.values())
            yield from tell.end_of_pass(C, previous)
            for r, rows in _refill_empty_clusters(C, d, links.groups):
                yield lambda: tell.reseed(r, rows, C)
            before, mu, previous = mu, averages(X, C, mu), C  # 22 to 24
            if np.array_equal(before, mu):  # 25
                ending = "done"
                break
            yield lambda: tell.move(C, mu)
            if first_seen.setdefault(mu.tobytes(), t) < t:
                ending = "cycle"
                break
        self.n_iter_, self.cluster_centers_, self.converged_ = t, mu, ending == "done"
        for warning, remedy in *troubles.of_ending(ending, t), *troubles.of_clusters(C, d, links, self.init is None):
            self._warn(warning, remedy)
        yield lambda: tell.end(ending, earlier=first_seen.get(mu.tobytes(), t))
        return C

    def fit(self, X: Any, y: Any = None, *, must_link: Any = None, cannot_link: Any = None, **others: Any) -> Self:
        """Run to the end. The links are pairs of row numbers from 0, and `y` is ignored."""
        return super().fit(X, y, must_link=must_link, cannot_link=cannot_link, **others)

    def predict(self, X: Any) -> Ints:
        """The cluster of each new point's nearest mean. New points have no links."""
        return squared_to_means(self._check_new(X), self.cluster_centers_).argmin(axis=1)

    def counterpart(self) -> Any:
        """On labeled rows alone, Constrained Seed k-means is the nearest class mean."""
        return SeededKMeans()

    def _encode(self, y: Any, n_points: int) -> Ints:
        return np.full(n_points, UNDECIDED)

    def _keep(self, result: Ints) -> None:
        self.labels_ = result

    def _steps(self, X: Floats, codes: Ints, must_link: Any = None, cannot_link: Any = None) -> Steps:
        # Not itself a generator, so that bad links and means are refused before the first step is asked for.
        return self._passes(X, self._first_means(X), Links(must_link, cannot_link, X.shape[0]))

    def _takes_sparse(self) -> bool:
        return True

    def _first_means(self, X: Floats) -> Floats:
        if self.init is None:
            k = self._choose("n_clusters", lambda: max(self._n_known_classes, 2))
            troubles.refuse_bad_count(k, k, X.shape[0])
            centered = X if issparse(X) else X - X.mean(axis=0)
            return dense_rows(X, kmeans_plusplus(centered, k, random_state=self.random_state)[1])
        if isinstance(self.init, str) or np.shape(self.init)[1:] != X.shape[1:]:
            raise troubles.misshapen_init(X.shape[1])
        mu = check_array(self.init, dtype=np.float64, copy=True, input_name="init")
        troubles.refuse_bad_count(self._choose("n_clusters", lambda: len(mu)), len(mu), X.shape[0])
        return mu


def _refill_empty_clusters(C: Ints, d: Floats, groups: Ints) -> Iterator[tuple[int, list[int]]]:
    """Give each empty cluster the point farthest from its mean, with its must-link group. That can break no link."""
    for r in np.flatnonzero(np.bincount(C, minlength=d.shape[1]) == 0).tolist():
        leaves_others = np.bincount(C)[C] > np.bincount(groups)[groups]
        misfit = d[np.arange(len(C)), C] * leaves_others
        if misfit.any():
            rows = np.flatnonzero(groups == groups[misfit.argmax()])
            C[rows] = r
            yield r, rows.tolist()
