"""Decision fields: a model's parameters, from which its opinion of any place can be computed later.

An algorithm may subclass `Field` in its own file; drawing needs only this interface.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, dense_rows
from ssl_core.mark import Mark

_BLOCK_CELLS = 4_000_000


def squared_distances(a: Floats, b: Floats) -> Floats:
    """All pairs. Centered first, since the expansion loses its digits far from zero."""
    if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray)):
        from sklearn.metrics import euclidean_distances  # The window loads this file before it appears.

        return euclidean_distances(a, b, squared=True)  # Centering would make sparse points dense.
    origin = b.mean(axis=0) if len(b) else 0.0
    a, b = a - origin, b - origin
    return np.maximum((a * a).sum(axis=1)[:, None] - 2 * a @ b.T + (b * b).sum(axis=1), 0)


def lead(scores: Floats) -> Floats:
    """How far each row's largest entry is ahead of the next."""
    if scores.shape[1] == 2:
        return np.abs(scores[:, 1] - scores[:, 0])
    ranked = np.sort(scores, axis=1)
    return ranked[:, -1] - ranked[:, -2]


def decision_values(scores: Floats) -> Floats:
    """Scores in the shape of scikit-learn's `decision_function`: two columns become their difference."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


@dataclass(frozen=True, eq=False, kw_only=True)
class Field(Mark, ABC, name="field"):
    """A score per class at every place. The highest wins; its lead over the next, up to 1, shades the picture."""

    classes: tuple[int, ...] | None = None
    """The class index (or `REST`) of each score column; by default 0, 1, ..."""
    margins: bool = False
    """Draw dashed lines where the lead is 1."""

    @abstractmethod
    def scores(self, X: Floats) -> Floats:
        """Shape (points, columns), with at least two columns."""

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """For a model of two features: shape (len(ys), len(xs), columns)."""
        places = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return self.scores(places).reshape(len(ys), len(xs), -1)

    def linear(self) -> "LinearField | None":
        """The decision values as weights and a bias, if they are linear."""
        return None


def _as_columns(f: Floats) -> Floats:
    """One decision value f becomes the scores (0, f), so that the lead is |f|."""
    return np.concatenate([np.zeros_like(f), f], axis=-1) if f.shape[-1] == 1 else f


@dataclass(frozen=True, eq=False)
class LinearField(Field):
    """f = X w + b. `weights` has shape (features,) for two classes, else (features, classes)."""

    weights: Floats
    bias: float | Floats

    def scores(self, X: Floats) -> Floats:
        return _as_columns(X @ self.weights.reshape(X.shape[1], -1) + self.bias)

    def linear(self) -> "LinearField":
        return self


@dataclass(frozen=True, eq=False)
class KernelField(Field):
    """f = Σ a exp(−γ|x − basis|²) + b. `coefficients` has shape (basis,) for two classes, else (basis, classes)."""

    basis: Floats
    coefficients: Floats
    bias: float | Floats
    gamma: float

    def _support(self) -> tuple[Floats, Floats]:
        coefficients = self.coefficients if self.coefficients.ndim == 2 else self.coefficients[:, None]
        used = coefficients.any(axis=1)
        return self.basis[used], coefficients[used]

    def scores(self, X: Floats) -> Floats:
        basis, coefficients = self._support()
        rows = 1 + _BLOCK_CELLS // max(len(coefficients), 1)
        blocks = (X[start : start + rows] for start in range(0, max(X.shape[0], 1), rows))
        f = np.vstack([np.exp(-self.gamma * squared_distances(block, basis)) @ coefficients for block in blocks])
        return _as_columns(f + self.bias)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        # The kernel is a product over the axes, so a whole grid is one matrix product.
        basis, coefficients = self._support()
        along_x, along_y = (
            np.exp(-np.minimum(self.gamma * (ticks[:, None] - basis[:, axis]) ** 2, 300))
            for axis, ticks in enumerate((xs, ys))
        )
        f = np.stack([(along_y * column) @ along_x.T for column in coefficients.T], axis=-1)
        return _as_columns(f + self.bias)


@dataclass(frozen=True, eq=False)
class NearestMeanField(Field):
    """Each place belongs to its nearest mean. The lead is the difference in distance, in units of `scale`."""

    means: Floats
    scale: float = 1.0

    def scores(self, X: Floats) -> Floats:
        nearness = -np.sqrt(squared_distances(X, self.means)) / self.scale
        return nearness if len(self.means) > 1 else np.column_stack([nearness, nearness - 1])


@dataclass(frozen=True, eq=False)
class ModelField(Field):
    """A fitted scikit-learn classifier that sees only `columns` (all, by default)."""

    model: Any
    columns: tuple[int, ...] | None = None

    def scores(self, X: Floats) -> Floats:
        X = X if self.columns is None else X[:, list(self.columns)]
        if hasattr(self.model, "predict_proba"):
            return self.model.predict_proba(X)
        if hasattr(self.model, "decision_function"):
            return _as_columns(self.model.decision_function(X).reshape(X.shape[0], -1))
        return (self.model.predict(X)[:, None] == self.model.classes_).astype(float)

    def linear(self) -> LinearField | None:
        weights, n_classes = getattr(self.model, "coef_", None), len(self.model.classes_)
        is_by_pairs = n_classes > 2 and hasattr(self.model, "decision_function_shape")  # As in SVC.
        if weights is None or is_by_pairs or self.columns is not None:
            return None
        return LinearField(dense_rows(weights, slice(None)).T, self.model.intercept_)


def nearest_mean_field(means: Floats) -> NearestMeanField:
    """Shaded in units of the distance between neighboring means."""
    gaps = np.linalg.norm(means[:, None] - means, axis=2)
    gaps = np.where(gaps > 0, gaps, np.inf).min(axis=1)
    return NearestMeanField(means, float(gaps.mean()) if np.isfinite(gaps).all() else 1.0)
