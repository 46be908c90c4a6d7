"""From columns of numbers to the discrete values that naive Bayes counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.text import InputError

_MOST_AUTOMATIC_BINS = 12
_REPEATS_OF_A_LEVEL = 4
FIRST_BLUR = 0.2  # As a share of the range, for a class with one label.


def usual_bins(n_points: int, n_classes: int) -> int:
    return min(max(round(n_points ** (1 / 3)), n_classes), _MOST_AUTOMATIC_BINS)


def _automatic_bins(n_points: int, n_values: int, n_classes: int) -> int:
    has_levels = n_values <= min(_MOST_AUTOMATIC_BINS, n_points / _REPEATS_OF_A_LEVEL)
    return n_values if has_levels else usual_bins(n_points, n_classes)


def checked_mask(categorical: Any, X: Floats) -> Mask:
    mask = np.zeros(X.shape[1], bool) if categorical is None else np.asarray(categorical)
    if mask.dtype != bool or mask.shape != (X.shape[1],):
        raise InputError("categorical must hold True or False for each of the {n} columns.", n=X.shape[1])
    for column in np.flatnonzero(mask):
        if (X[:, column] % 1).any():
            raise InputError("Column {n} is marked categorical, so it must hold whole numbers.", n=column + 1)
    return mask


def _around(values: Floats, rim: float) -> Floats:
    return np.concatenate([[values[0] - rim], (values[:-1] + values[1:]) / 2, [values[-1] + rim]])


@dataclass(frozen=True, eq=False)
class Binning:
    """Each column's bin edges; for a categorical column also the category that each bin holds."""

    edges: Sequence[Floats]
    categories: Sequence[Floats | None]

    @classmethod
    def of(cls, X: Floats, categorical: Mask, bins: int | None, n_classes: int) -> Self:
        """Bins of equal width, but one for each value where there are no more values than bins."""
        edges, categories = [], []
        for column, is_categorical in zip(X.T, categorical, strict=True):
            values = np.unique(column)
            count = bins or _automatic_bins(len(X), len(values), n_classes)
            categories.append(values if is_categorical else None)
            if is_categorical or len(values) == 1:
                edges.append(_around(values, 0.5))
            elif len(values) <= count:
                edges.append(_around(values, np.diff(values).min() / 2))
            else:
                edges.append(np.linspace(values[0], values[-1], count + 1))
        return cls(edges, categories)

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(edges) - 1 for edges in self.edges])

    def indicators(self, X: Floats) -> csr_array:
        """Shape (points, all columns' bins). The outer bins have no end; an unseen category is in no bin."""
        sizes = self.sizes
        bins, known = np.empty(X.shape, np.int32), np.ones(X.shape)
        for f, (edges, categories) in enumerate(zip(self.edges, self.categories, strict=True)):
            bins[:, f] = np.searchsorted(edges[1:-1], X[:, f], side="right")
            if categories is not None:
                known[:, f] = np.abs(categories[bins[:, f]] - X[:, f]) <= 0.5
        bins += np.cumsum(sizes) - sizes
        return csr_array((known.ravel(), bins.ravel(), np.arange(len(X) + 1) * X.shape[1]), (len(X), sizes.sum()))

    def blurred(self, counts: Floats, widths: Floats) -> Floats:
        """Let each row's counts spill into nearby bins, by its width as a share of the range. The sums stay.

        Categories have no neighbors, and get the Laplacian correction instead.
        """
        tables = self.by_column(counts.copy())
        for table, categories in zip(tables, self.categories, strict=True):
            if categories is not None:
                totals = table.sum(axis=1, keepdims=True)
                table[:] = (table + 1) * totals / (totals + len(categories))
            else:
                places = (np.arange(table.shape[1]) + 0.5) / table.shape[1]
                for row, width in zip(table, widths, strict=True):
                    spill = np.exp(-(((places[row > 0, None] - places) / width) ** 2) / 2)
                    row[:] = row[row > 0] @ (spill / spill.sum(axis=1, keepdims=True))
        return np.hstack(tables)

    def by_column(self, table: Floats) -> list[Floats]:
        """Cut a table of shape (classes, all columns' bins) into one per column."""
        return [table[:, start:end] for start, end in pairwise(accumulate(self.sizes.tolist(), initial=0))]


@dataclass(frozen=True, eq=False)
class Histograms:
    """ln β, of shape (classes, all columns' bins)."""

    binning: Binning
    log_shares: Floats
    smoothing: float

    @classmethod
    def first(cls, binning: Binning, counts: Floats, labels: Floats, smoothing: float) -> Self:
        """From the counts of each class's `labels` labeled points. The fewer they are, the more they are blurred."""
        return cls.of(binning, binning.blurred(counts, FIRST_BLUR / np.sqrt(labels)), labels, smoothing)

    @classmethod
    def of(cls, binning: Binning, counts: Floats, totals: Floats, smoothing: float) -> Self:
        n_bins = binning.sizes.repeat(binning.sizes)
        return cls(binning, np.log(counts + smoothing) - np.log(totals[:, None] + smoothing * n_bins), smoothing)

    def recounted(self, counts: Floats, totals: Floats) -> Self:
        return self.of(self.binning, counts, totals, self.smoothing)

    @property
    def penalty(self) -> float:
        """Smoothing is the MAP estimate under this penalty, which is zero for flat histograms."""
        sizes = self.binning.sizes
        return self.smoothing * (self.log_shares + np.log(sizes.repeat(sizes))).sum()

    def toward(self, other: Self, share: float) -> Self:
        logs, sizes = self.log_shares + share * (other.log_shares - self.log_shares), self.binning.sizes
        totals = np.logaddexp.reduceat(logs, sizes.cumsum() - sizes, axis=1)
        return replace(self, log_shares=logs - totals.repeat(sizes, axis=1))

    def prepare(self, X: Floats) -> csr_array:
        return self.binning.indicators(X)

    def log_densities(self, indicators: csr_array) -> Floats:
        return indicators @ self.log_shares.T

    def by_column(self) -> list[Floats]:
        return self.binning.by_column(np.exp(self.log_shares))
