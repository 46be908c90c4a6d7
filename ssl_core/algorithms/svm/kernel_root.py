"""Explicit features for a kernel matrix."""

import numpy as np
from scipy.linalg import lapack, solve_triangular

from ssl_core.arrays import Floats


class KernelRoot:
    """Features Φ with ΦΦᵀ = K within `tolerance`, by pivoted Cholesky. In few dimensions they are few."""

    def __init__(self, K: Floats, tolerance: float) -> None:
        factor, order, rank, _ = lapack.dpstrf(K, tol=tolerance, lower=1)
        self.features = np.tril(factor[:, :rank])[np.argsort(order)]
        self.pivots = order[:rank] - 1

    def coefficients(self, weights: Floats) -> Floats:
        """The a for which K[:, pivots] a = Φ `weights`."""
        return solve_triangular(self.features[self.pivots], weights, lower=True, trans="T")
