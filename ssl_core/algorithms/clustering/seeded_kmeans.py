"""Constrained Seed k-means (figure 13.9)."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ssl_core.algorithms.clustering import kmeans
from ssl_core.algorithms.clustering.seeded_kmeans_guide import GUIDE
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.steps import Step, Steps
from ssl_core.text import Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording


class SeededKMeans(Classifier):
    """k-means with one cluster per class, which starts from the labeled points and keeps them.

    This is the book's Constrained Seed k-means, which Basu et al. 2002 call Constrained-KMeans. Their Seeded-KMeans
    is another method: it lets the seeds change cluster.

    Parameters
    ----------
    max_iter : int, default=300
        The most passes over the points.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    labels_, transduction_ : ndarray of shape (n_samples,)
        Each point's cluster, by the name of its class.
    cluster_centers_ : ndarray of shape (n_classes, n_features)
        The means. `predict` gives the class of the nearest.
    n_iter_ : int
        The passes made, including the last, in which nothing changed.
    """

    guide = GUIDE

    def __init__(self, max_iter: int = 300) -> None:
        self.max_iter = max_iter

    def fit_predict(self, X: Any, y: Any) -> np.ndarray:
        """Fit, and give `labels_`."""
        return self.fit(X, y).labels_

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        k, seeds, others = len(self.classes_), np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
        means = kmeans.averages(X[seeds], codes[seeds], np.zeros((k, X.shape[1])))
        yield lambda: kmeans.means_step("start", {"seeds": len(seeds), "k": k}, means, labels=codes)
        labels = codes
        for t in range(1, self.max_iter + 1):
            previous, labels = labels, codes.copy()
            yield Step("clear", {"t": t}, labels=labels)
            squared = kmeans.squared_to_means(X, means)
            nearest = squared.argmin(axis=1)
            for start, stop in kmeans.batches(len(others), t):
                rows = others[start:stop]
                labels[rows] = nearest[rows]
                if len(rows) == 1:
                    yield lambda: kmeans.place_step("place", int(rows[0]), labels, squared)
                else:
                    yield Step("batch", {"n": len(rows)}, labels=labels)
            yield lambda: Step(
                "placed",
                {"t": t, "changes": kmeans.changes(t, labels, previous)},
                metrics=kmeans.inertia(squared, labels),
            )
            before, means = means, kmeans.averages(X, labels, means)
            if np.array_equal(before, means):
                break
            yield lambda: kmeans.move_step(X, labels, before, means)
        else:
            self.converged_ = False
            self._warn(kmeans.still_moving(t))
        self.n_iter_, self.cluster_centers_, self._field = t, means, kmeans.nearest_mean_field(means)
        yield Step("done" if self.converged_ else "stopped", {"t": t, "sizes": kmeans.sizes(labels, k)})
        return labels

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        self.labels_ = self.transduction_

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        frame = log[index]
        assert frame.centers is not None
        c = int(frame.labels[point])
        if log.given[point] >= 0:
            why = Text("{i:point} is a seed: it stays in cluster {c:class}, whichever mean is nearest.", i=point, c=c)
        elif c < 0:
            why = Text("{i:point} is waiting for its turn.", i=point)
        else:
            why = Text("{i:point} joined cluster {c:class}, whose mean was the nearest at its turn.", i=point, c=c)
        return [why, kmeans.distances_text(log.X[point], frame.centers.positions)]
