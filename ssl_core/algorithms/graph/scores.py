"""Class scores that stay accurate however small they become.

Far from every label a row of scores is too small for a float, yet the ratios within it still decide the class.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.steps import UNDECIDED

FAINT = 1e-130
"""A total above this, times any edge's weight and `_SMALL_FACTOR`, is still a float."""
_SMALL_FACTOR = 1e-10


@dataclass(frozen=True, eq=False)
class Scores:
    """A matrix without negative entries, for `α * (S @ F) + Y`. It is a plain array until a row might underflow."""

    __array_ufunc__ = None  # So that a NumPy number leaves the product to `__rmul__`.

    digits: Floats
    log_units: Floats | None = None
    """Row i is `digits[i]` times exp(`log_units[i]`)."""

    @cached_property
    def _sums(self) -> Floats:
        # For two classes, adding is quicker than the product, which wakes threads that then wait busily.
        rows = self.digits
        return rows[:, 0] + rows[:, 1] if rows.shape[1] == 2 else rows @ np.ones(rows.shape[1])

    @property
    def reached(self) -> Mask:
        return self._sums > 0

    @cached_property
    def shares(self) -> Floats:
        """Each row scaled to sum to 1, or else zeros."""
        return self.digits / np.where(self.reached, self._sums, 1)[:, None]

    @cached_property
    def log_totals(self) -> Floats:
        """−∞ for a row of zeros."""
        with np.errstate(divide="ignore"):
            return np.log(self._sums) + (0 if self.log_units is None else self.log_units)

    def values(self, log_units: Floats | float | None = None) -> Floats:
        """The plain matrix, in units of exp(`log_units`) if they are given."""
        if log_units is None:
            return self.digits if self.log_units is None else self.values(0.0)
        return self.shares * np.exp(self.log_totals - log_units)[:, None]

    def change_from(self, before: "Scores") -> float:
        """The largest change of an entry, as a part of its row's total."""
        if self.log_units is None and before.log_units is None:
            totals = np.maximum(self._sums, before._sums)
            return float((np.abs(self.digits - before.digits) / np.where(totals > 0, totals, 1)[:, None]).max())
        units = _finite(np.maximum(self.log_totals, before.log_totals))
        return float(np.abs(self.values(units) - before.values(units)).max())

    def __rmul__(self, factor: float) -> "Scores":
        if self.log_units is None and factor > _SMALL_FACTOR:
            return Scores(factor * self.digits)
        return Scores(self.shares, self.log_totals + np.log(factor))

    def __add__(self, other: "Scores") -> "Scores":
        if self.log_units is None and other.log_units is None:
            return Scores(self.digits + other.digits)
        units = _finite(np.maximum(self.log_totals, other.log_totals))
        return Scores(self.values(units) + other.values(units), units)

    def __rmatmul__(self, S: sparse.csr_array) -> "Scores":
        product = Scores(S @ self.values())
        faint = self.reached & (self._sums < FAINT if self.log_units is None else self.log_totals < np.log(FAINT))
        if not faint.any():
            return product
        # A row that these feed is summed again in units of its own largest term, which is four times slower.
        rows = np.flatnonzero((S @ faint > 0) & (product._sums < FAINT**2))
        fed, units = S[rows], np.zeros(S.shape[0])
        terms = np.log(fed.data) + self.log_totals[fed.indices]
        units[rows] = np.maximum.reduceat(terms, fed.indptr[:-1])
        fed.data = np.exp(terms - np.repeat(units[rows], np.diff(fed.indptr)))
        product.digits[rows] = fed @ self.shares
        return Scores(product.digits, units)


def _finite(log_units: Floats) -> Floats:
    return np.where(log_units > -np.inf, log_units, 0)


def one_hot(codes: Ints, n_classes: int) -> Floats:
    """Y: a 1 in the column of each given label."""
    return (codes[:, None] == np.arange(n_classes)).astype(float)


def leaders(scores: Floats, codes: Ints) -> Ints:
    """Each point's given label, or else its best class so far."""
    return np.where(codes >= 0, codes, np.where(scores.any(axis=1), scores.argmax(axis=1), UNDECIDED))
