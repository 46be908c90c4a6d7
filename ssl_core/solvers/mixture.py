"""The model of the three generative methods, with its E step."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field


@dataclass(frozen=True, eq=False)
class Mixture(Field):
    """p(x, y) = Σ_i α_i β_{y|i} p(x | i), with α in `weights` and β in `shares` (components, classes)."""

    weights: Floats
    shares: Floats
    densities: Any
    """Gaussians or histograms. Their `prepare` does once the work on X that no round changes."""

    def expect(self, prepared: Any, codes: Ints | None = None) -> tuple[Floats, float]:
        """The E step: γ of shape (points, components), and the penalized log-likelihood."""
        with np.errstate(divide="ignore"):
            logs = self.densities.log_densities(prepared) + np.log(self.weights)
            if codes is not None:
                logs[codes >= 0] += np.log(self.shares.T)[codes[codes >= 0]]
        largest = logs.max(axis=1, keepdims=True)
        gamma = np.exp(logs - largest)
        totals = gamma.sum(axis=1, keepdims=True)
        return gamma / totals, float((largest + np.log(totals)).sum() + self.densities.penalty)

    def scores(self, X: Floats) -> Floats:
        return self.expect(self.densities.prepare(X))[0] @ self.shares
