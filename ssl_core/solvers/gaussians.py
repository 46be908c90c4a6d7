"""Gaussian components: their densities, and their weighted estimates under a prior that ignores the units.

The prior pulls each covariance toward a target Ψ as `strength` imaginary points would, Σ = (S + κΨ) / (N + κ).
That maximizes the likelihood plus the penalty −κ/2 (ln |ΣΨ⁻¹| + tr ΨΣ⁻¹ − d), so EM still climbs.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ssl_core.arrays import Floats, Mask
from ssl_core.text import InputError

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
    penalty: float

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
        means = np.tile(self.units.center, (len(self.means), 1))
        means[:, self.units.varying] += self.means * self.units.scale[self.units.varying]
        return means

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


def _target(k: int, d: int) -> float:
    """Ψ in standard units is this times the identity: k such components have the volume of the whole data."""
    return k ** (-2 / max(d, 1))


def prior_variances(units: Units, k: int) -> Floats:
    """The diagonal of Ψ in the data's own units, for a mixture of k Gaussians."""
    return _target(k, int(units.varying.sum())) * units.scale**2


def estimate(
    units: Units, Z: Floats, weights: Floats, shape: str, strength: float, first_strength: float | None = None
) -> GaussianDensities:
    """One Gaussian for each column of `weights`. `shape` is "full", "diagonal" or "round".

    A starting point may be smoothed by its own `first_strength`. The penalty is always that of `strength`.
    """
    pull = strength if first_strength is None else first_strength
    k, d = weights.shape[1], Z.shape[1]
    target = _target(k, d)
    totals = np.maximum(weights.sum(axis=0), np.finfo(float).tiny)
    means = weights.T @ Z / totals[:, None]
    covariances = []
    for column, mean, total in zip(weights.T, means, totals, strict=True):
        offsets = (Z - mean) * np.sqrt(column)[:, None]
        if shape == "full":
            scatter = offsets.T @ offsets + pull * target * np.eye(d)
        else:
            scatter = np.einsum("ij,ij->j", offsets, offsets) + pull * target
        if shape == "round" and d:
            scatter[:] = scatter.mean()
        covariances.append(scatter / (total + pull))
    whitening = _whitening(np.array(covariances))
    log_ratios = -2 * np.log(_diagonals(whitening) * np.sqrt(target)).sum()
    penalty = -strength / 2 * (log_ratios + target * (whitening**2).sum() - k * d)
    return GaussianDensities(units, means, whitening, float(penalty))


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
