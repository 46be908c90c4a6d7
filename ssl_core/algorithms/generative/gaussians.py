"""Gaussian components: their densities, and their weighted estimates under a prior that ignores the units.

The prior pulls each covariance toward a target Ψ as `strength` imaginary points would, Σ = (S + κΨ) / (N + κ).
That maximizes the likelihood plus the penalty −κ/2 (ln |ΣΨ⁻¹| + tr ΨΣ⁻¹ − d), so EM still climbs.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.text import InputError

MOST_FULL_BY_DEFAULT = 64  # Features. A log keeps features² numbers per component and round.
MOST_FULL = 256
_FARTHEST = 1e100  # In standard deviations. Its square is still a number.
_LEAST_VARIANCE = 1e-13  # As a share of the data's own. Less is rounding error.


@dataclass(frozen=True, eq=False)
class Units:
    """Centers and scales the columns, and drops constant ones, which have no density."""

    varying: Mask
    center: Floats
    scale: Floats

    @classmethod
    def of(cls, X: Floats, common_scale: bool = False) -> Self:
        variances = X.var(axis=0)
        varying = (np.ptp(X, axis=0) > 0) & (variances > 0)
        if common_scale and varying.any():
            variances = np.full_like(variances, variances[varying].mean())
        return cls(varying, X.mean(axis=0), np.where(varying, np.sqrt(variances), 0))

    def standard(self, X: Floats) -> Floats:
        scale = self.scale[self.varying]
        return (X - self.center)[:, self.varying].clip(-_FARTHEST * scale, _FARTHEST * scale) / scale


@dataclass(frozen=True, eq=False)
class GaussianDensities:
    """k Gaussians in standard units. `whitening` is Σ^−½: triangular (k, d, d), or its diagonal (k, d)."""

    units: Units
    means: Floats
    whitening: Floats
    strength: float
    target: float
    """Ψ is this times the identity."""

    @property
    def penalty(self) -> float:
        log_ratios = -2 * np.log(_diagonals(self.whitening) * np.sqrt(self.target)).sum()
        return float(-self.strength / 2 * (log_ratios + self.target * (self.whitening**2).sum() - self.means.size))

    def toward(self, other: Self, share: float) -> Self:
        whitening = self.whitening + share * (other.whitening - self.whitening)
        # The diagonal moves by ratios, so that it stays positive.
        first, second = _diagonals(self.whitening), _diagonals(other.whitening)
        np.einsum("kii->ki" if whitening.ndim == 3 else "ki->ki", whitening)[:] = first * (second / first) ** share
        return replace(self, means=self.means + share * (other.means - self.means), whitening=whitening)

    def prepare(self, X: Floats) -> Floats:
        return self.units.standard(X)

    def log_densities(self, Z: Floats) -> Floats:
        """ln N(x | μ, Σ) in the data's own units, shape (points, k)."""
        distances = np.empty((len(self.means), len(Z)))
        for row, mean, whitening in zip(distances, self.means, self.whitening, strict=True):
            white = (Z - mean) @ whitening.T if whitening.ndim == 2 else (Z - mean) * whitening
            np.einsum("ij,ij->i", white, white, out=row)
        per_unit = np.log(np.sqrt(2 * np.pi) * self.units.scale[self.units.varying]).sum()
        return np.log(_diagonals(self.whitening)).sum(axis=1) - per_unit - distances.T / 2

    def data_means(self) -> Floats:
        means = np.zeros((len(self.means), len(self.units.scale)))
        means[:, self.units.varying] = self.means
        return self.units.center + means * self.units.scale

    def data_covariances(self) -> Floats:
        """Shape (k, features, features), or only the variances (k, features) if there is nothing else."""
        columns, scale = np.flatnonzero(self.units.varying), self.units.scale
        covariances = np.zeros((len(self.means), *[len(scale)] * (self.whitening.ndim - 1)))
        if self.whitening.ndim == 2:
            covariances[:, columns] = (scale[columns] / self.whitening) ** 2
        else:
            roots = scale[columns, None] * np.linalg.inv(self.whitening)
            covariances[:, columns[:, None], columns] = roots @ roots.transpose(0, 2, 1)
        return covariances


def _diagonals(whitening: Floats) -> Floats:
    return whitening if whitening.ndim == 2 else np.diagonal(whitening, axis1=1, axis2=2)


def fading_strength(n_features: int, n_labels: float, n_points: float) -> float:
    """The prior fades as a Gaussian's labels and points outnumber the features, or one could swallow the others."""
    return n_features / max(n_labels, 1) * (n_features / max(n_points, 1))


class GaussianFitter:
    """Fits k Gaussians to weighted points. None for `strength` is automatic."""

    def __init__(self, X: Floats, codes: Ints, k: int, shape: str, strength: float | None) -> None:
        self.shape = shape
        self.units = Units.of(X, common_scale=shape == "round")
        self.Z = self.units.standard(X)
        d = self.Z.shape[1]
        self.target = k ** (-2 / max(d, 1))  # So that k Gaussians together have the data's volume.
        n_labels = (codes >= 0).sum() / k
        self.first_strength = fading_strength(d, n_labels, n_labels) if strength is None else strength
        self.strength = fading_strength(d, n_labels, len(X) / k) if strength is None else strength

    def first(self, gamma: Floats) -> GaussianDensities:
        """The first model is pulled by `first_strength`, but penalized like the rest."""
        means = self.means(gamma)
        return self.densities(means, self.covariances(gamma, means, self.first_strength))

    def means(self, gamma: Floats) -> Floats:
        """One for each column of γ."""
        return gamma.T @ self.Z / _totals(gamma)[:, None]

    def covariances(self, gamma: Floats, means: Floats, pull: float | None = None) -> Floats:
        """The γ-weighted covariances, in which the prior counts as `pull` more points; by default `strength`."""
        pull, d = self.strength if pull is None else pull, self.Z.shape[1]
        covariances = []
        for column, mean, total in zip(gamma.T, means, _totals(gamma), strict=True):
            offsets = (self.Z - mean) * np.sqrt(column)[:, None]
            if self.shape == "full":
                scatter = offsets.T @ offsets + pull * self.target * np.eye(d)
            else:
                scatter = np.einsum("ij,ij->j", offsets, offsets) + pull * self.target
            if self.shape == "round" and d:
                scatter[:] = scatter.mean()
            covariances.append(scatter / (total + pull))
        return np.array(covariances)

    def densities(self, means: Floats, covariances: Floats) -> GaussianDensities:
        return GaussianDensities(self.units, means, _whitening(covariances), self.strength, self.target)


def _totals(gamma: Floats) -> Floats:
    return np.maximum(gamma.sum(axis=0), np.finfo(float).tiny)


def _whitening(covariances: Floats) -> Floats:
    try:
        roots = np.sqrt(covariances) if covariances.ndim == 2 else np.linalg.cholesky(covariances)
    except np.linalg.LinAlgError:
        roots = np.zeros_like(covariances)
    if (_diagonals(roots) ** 2 < _LEAST_VARIANCE).any():
        raise InputError(
            "A Gaussian has collapsed: its points do not spread in every direction. Raise prior, or leave it automatic."
        )
    return 1 / roots if roots.ndim == 2 else np.linalg.inv(roots)
