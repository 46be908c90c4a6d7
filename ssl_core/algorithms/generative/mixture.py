"""The model of the three generative methods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field


@dataclass(frozen=True, eq=False)
class Mixture(Field):
    """p(x, y) = Σ_i α_i β_{y|i} p(x | i), with α in `weights` and β in `shares` (components, classes)."""

    weights: Floats
    shares: Floats
    densities: Any
    """Gaussians or histograms. Their `prepare` does once the work on X that no round changes."""

    def log_joint(self, prepared: Any, codes: Ints | None = None) -> Floats:
        """ln α_i p(x_j | i), with β_{y|i} too for a labeled point: shape (points, components)."""
        with np.errstate(divide="ignore"):
            logs = self.densities.log_densities(prepared) + np.log(self.weights)
            if codes is not None:
                logs[codes >= 0] += np.log(self.shares.T)[codes[codes >= 0]]
        return logs

    def joint(self, prepared: Any, codes: Ints | None = None) -> tuple[Floats, float]:
        """α_i p(x_j | i), with each row scaled so that it cannot underflow; and LL less the prior's penalty."""
        logs = self.log_joint(prepared, codes)
        largest = np.asfortranarray(logs).max(axis=1)  # NumPy is slow along short rows.
        p = np.exp(logs - largest[:, None])
        return p, float((largest + np.log(np.einsum("ji->j", p))).sum() + self.densities.penalty)

    def gamma(self, prepared: Any, codes: Ints | None = None) -> Floats:
        """Each point's shares of the components."""
        p = self.joint(prepared, codes)[0]
        return p / p.sum(axis=1, keepdims=True)

    def toward(self, other: "Mixture", share: float) -> "Mixture":
        """The model that far along a smooth path to `other`. Any share gives a model, also past 0 or 1."""
        weights, shares = _blend(self.weights, other.weights, share), _blend(self.shares, other.shares, share)
        return Mixture(weights, shares, self.densities.toward(other.densities, share))

    def scores(self, X: Floats) -> Floats:
        return self.gamma(self.densities.prepare(X)) @ self.shares


def _blend(first: Floats, second: Floats, share: float) -> Floats:
    """Rows of probabilities, mixed in their logarithms. What is impossible in both stays so."""
    logs = (1 - share) * np.log(first + 1e-300) + share * np.log(second + 1e-300)
    return softmax(np.where(first + second > 0, logs, -np.inf), axis=-1)
