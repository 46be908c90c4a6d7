"""The multinomial model of naive Bayes: each class is a distribution over the words."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax

from ssl_core.arrays import Floats

_SHARE_OF_COUNTS = 0.05


def smoothing_for(X: Any, n_classes: int) -> float:
    """The Laplacian correction, but less where it would drown rare words, or small weights such as TF-IDF.

    The class that first gains more points would be the less drowned, and would swallow the others.
    """
    total, n_words = X.sum(), X.shape[1]
    if n_words <= 2 or total == 0:
        return 1.0
    per_class_and_word, mean_entry = total / (n_classes * n_words), total / (X != 0).sum()
    return float(np.clip(min(_SHARE_OF_COUNTS * per_class_and_word, mean_entry**2), np.finfo(float).tiny, 1))


@dataclass(frozen=True, eq=False)
class WordShares:
    """ln β, of shape (classes, words). Counts may be dense or sparse."""

    log_shares: Floats
    smoothing: float

    @classmethod
    def of(cls, counts: Floats, smoothing: float) -> Self:
        smoothed = counts + smoothing
        return cls(np.log(smoothed) - np.log(smoothed.sum(axis=1, keepdims=True)), smoothing)

    def recounted(self, counts: Floats, totals: Floats) -> Self:
        """A word's share is of its class's words, so the classes' `totals` of points do not matter."""
        return self.of(counts, self.smoothing)

    @property
    def penalty(self) -> float:
        """Smoothing is the MAP estimate under this penalty, which is zero if all words are equally likely."""
        return self.smoothing * (self.log_shares + np.log(self.log_shares.shape[1])).sum()

    def toward(self, other: Self, share: float) -> Self:
        logs = self.log_shares + share * (other.log_shares - self.log_shares)
        return replace(self, log_shares=log_softmax(logs, axis=1))

    def prepare(self, X: Any) -> Any:
        return X

    def log_densities(self, X: Any) -> Floats:
        """Without the number of ways to order the words, which is the same for every class."""
        return X @ self.log_shares.T
