"""A splitter and a scorer for scikit-learn's cross-validation, whose own take "unlabeled" for a class."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import _safe_indexing, check_random_state

from ssl_core.arrays import Ints
from ssl_core.fitting import labels
from ssl_core.text import InputError


class LabeledKFold(BaseCrossValidator):
    """Stratified folds of the labeled rows. The unlabeled rows are in every training set, and in no test set."""

    def __init__(self, n_splits: int = 5, *, shuffle: bool = False, random_state: Any = None) -> None:
        if not isinstance(n_splits, int | np.integer) or n_splits < 2:
            raise InputError("n_splits must be a whole number of at least 2, not {value}.", value=repr(n_splits))
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def _iter_test_indices(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[Ints]:
        classes, codes = labels.encode(y, np.shape(X)[0])
        rows = np.flatnonzero(codes >= 0)
        counts = np.bincount(codes[rows])
        if counts.min() < 2:
            raise InputError(
                "Class {name} has only one label. Cross-validation needs two: one to learn from and one to test.",
                name=str(classes[counts.argmin()]),
            )
        if len(rows) < self.n_splits:
            raise InputError("{n} labels cannot fill {folds} folds. Lower n_splits.", n=len(rows), folds=self.n_splits)
        if self.shuffle:
            rows = check_random_state(self.random_state).permutation(rows)
        # Dealt out like cards, class after class, so that no fold takes all the labels of a class.
        rows = rows[np.argsort(codes[rows], kind="stable")]
        return (rows[fold :: self.n_splits] for fold in range(self.n_splits))


def labeled_scorer(scoring: str | Callable[..., float] = "accuracy") -> Callable[..., float]:
    """A scikit-learn scorer, or the one with that name, made to count the labeled rows only."""
    return partial(_score_labeled_rows, get_scorer(scoring))


def _score_labeled_rows(scorer: Callable[..., float], estimator: Any, X: Any, y: Any) -> float:
    labeled, given = labels.scored_rows(y, np.shape(X)[0], estimator.classes_)
    return scorer(estimator, _safe_indexing(X, np.flatnonzero(labeled)), given)
