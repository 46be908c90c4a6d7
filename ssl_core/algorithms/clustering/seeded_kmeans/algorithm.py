"""Constrained Seed k-means (figure 13.9)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.algorithms.clustering.kmeans import averages, squared_to_means
from ssl_core.algorithms.clustering.narration import still_moving
from ssl_core.algorithms.clustering.seeded_kmeans import inside as views
from ssl_core.algorithms.clustering.seeded_kmeans import narration
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import MarginClassifier
from ssl_core.fields import nearest_mean_field
from ssl_core.steps import Steps


@dataclass(eq=False, repr=False)
class SeededKMeans(MarginClassifier):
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

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    max_iter: int = 300

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        tell, seeds, C = narration.Narrator(X, codes), codes >= 0, codes
        mu = averages(X[seeds], codes[seeds], np.zeros((len(self.classes_), X.shape[1])))  # 1 to 3
        yield lambda: tell.start(mu)
        for t in range(1, self.max_iter + 1):  # 4
            d = squared_to_means(X, mu)  # 12
            previous, C = C, np.where(seeds, codes, d.argmin(axis=1))  # 5 to 10: the seeds; 13, 14: the others
            yield from tell.one_pass(t, d, C, previous)
            before, mu = mu, averages(X, C, mu)  # 16 to 18
            if np.array_equal(before, mu):  # 19
                break
            yield lambda: tell.move(C, mu)
        else:
            self._warn_unconverged(*still_moving(t))
        self.n_iter_, self.cluster_centers_, self._field = t, mu, nearest_mean_field(mu)
        yield lambda: tell.end("done" if self.converged_ else "stopped")
        return C

    def fit_predict(self, X: Any, y: Any) -> np.ndarray:
        """Fit, and give `labels_`."""
        return self.fit(X, y).labels_

    def _takes_sparse(self) -> bool:
        return True

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        self.labels_ = self.transduction_
