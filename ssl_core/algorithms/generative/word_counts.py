"""The multinomial model of naive Bayes: each class is a distribution over the words."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax

from ssl_core.arrays import Floats

_LEAST_WEIGHT = 1e-100  # Its square is still above 0.


def smoothing_for(X: Any) -> float:
    """The Laplacian correction for counts. It would drown small weights such as TF-IDF, so it shrinks with them."""
    n_entries = (X != 0).sum()
    if X.shape[1] <= 2 or n_entries == 0:
        return 1.0
    return float(np.clip(X.sum() / n_entries, _LEAST_WEIGHT, 1) ** 2)


@dataclass(frozen=True, eq=False)
class WordShares:
    """ln β, of shape (classes, words). Counts may be dense or sparse."""

    log_shares: Floats
    smoothing: float

    @classmethod
    def of(cls, counts: Floats, smoothing: float) -> Self:
        smoothed = counts + smoothing
        return cls(np.log(smoothed) - np.log(smoothed.sum(axis=1, keepdims=True)), smoothing)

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
