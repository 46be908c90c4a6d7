"""What the two methods with Gaussian components share: their prior, their shape, and how they are shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ssl_core.algorithms.generative.em import EMClassifier, Mixture
from ssl_core.arrays import Floats, Ints
from ssl_core.params import Choice, Number
from ssl_core.solvers import gaussians
from ssl_core.steps import Centers, Gaussians
from ssl_core.text import InputError, Text

# A log keeps features² numbers per component and round.
_MOST_FULL_BY_DEFAULT = 64
_MOST_FULL = 256
_MANY_MOVED = 0.15
_MANY_FEATURES_PER_LABEL = 10

Estimate = Callable[[Floats], gaussians.GaussianDensities]
"""From the points' weights γ to the Gaussians."""

GAUSSIAN_PARAMS = (
    Choice(
        "covariance",
        "Covariance",
        "The shapes that a Gaussian may take. Automatic is full up to 64 features, and diagonal above.",
        options={
            None: "Automatic",
            "full": "Full: any ellipse",
            "diagonal": "Diagonal: upright",
            "round": "Round: circles",
        },
    ),
    Number(
        "prior",
        "Prior strength",
        "Imaginary points that keep each Gaussian from collapsing. Automatic fades as points are added.",
        slider=(1e-3, 100),
        log=True,
        auto=True,
        at_least=0,
        at_most=1e6,  # Past this, rounding in the penalty makes the likelihood dip.
    ),
)
GAUSSIAN_LIMITS = "Up to 50 million values (points × features). Full covariances take up to 256 features."


class GaussianEM(EMClassifier):
    covariance: str | None
    prior: float | None
    prior_: float

    def _check(self, X: Floats, codes: Ints) -> None:
        super()._check(X, codes)
        if self.covariance == "full" and X.shape[1] > _MOST_FULL:
            raise InputError(
                "Full covariances take at most {limit} features, and there are {n}. Set covariance to diagonal.",
                limit=_MOST_FULL,
                n=X.shape[1],
            )

    def _estimators(self, X: Floats, codes: Ints, n_components: int) -> tuple[Floats, Estimate, Estimate]:
        """The points in standard units, and how to estimate from the labels alone and from all points."""
        shape = self.covariance or ("full" if X.shape[1] <= _MOST_FULL_BY_DEFAULT else "diagonal")
        units = gaussians.Units.of(X, common_scale=shape == "round")
        Z = units.standard(X)
        # A covariance needs more points than features. Short of that the prior leads; well past it, it is gone.
        # It must fade with the unlabeled points too: a strong one rewards the Gaussian that swallows the others.
        per_label, per_point = (Z.shape[1] / max(n / n_components, 1) for n in ((codes >= 0).sum(), len(X)))
        first, self.prior_ = (per_label**2, per_label * per_point) if self.prior is None else (self.prior, self.prior)
        self._first_prior = first
        estimate = partial(gaussians.estimate, units, Z, shape=shape, strength=self.prior_)
        return Z, partial(estimate, first_strength=first), estimate

    def _review(self, moved: float, n_labeled: int) -> None:
        k, d = self._field.densities.means.shape
        if (
            self._field.densities.whitening.ndim == 3
            and d > _MANY_FEATURES_PER_LABEL * max(n_labeled / k, 1)
            and moved > _MANY_MOVED
        ):
            self._warn(
                Text(
                    "EM changed the class of many unlabeled points. With far fewer labels per Gaussian than features, "
                    "full covariances can follow the points' spread and not their classes. "
                    "Compare with covariance set to diagonal or round."
                )
            )

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        self.means_ = self._field.densities.data_means()
        self.covariances_ = self._field.densities.data_covariances()

    def _marks(self, model: Mixture) -> dict[str, Any]:
        means = model.densities.data_means()
        if means.shape[1] > _MOST_FULL_BY_DEFAULT:
            return {"centers": Centers(means, model.shares.argmax(axis=1).tolist())}
        covariances = model.densities.data_covariances()
        if covariances.ndim == 2:
            covariances = covariances[:, :, None] * np.eye(means.shape[1])
        return {"gaussians": Gaussians(means, covariances, model.shares)}

    def _first_facts(self, model: Mixture, n_labeled: int) -> dict[str, Any]:
        pull, covariances = self._first_prior, model.densities.data_covariances()
        spread = gaussians.prior_variances(model.densities.units, len(model.weights)).sum()
        variances = np.einsum("kii->k" if covariances.ndim == 3 else "ki->k", covariances)
        scatter = (variances * (model.weights * n_labeled + pull)).min()
        return {"pull": pull, "spread": spread, "from_prior": pull * spread / scatter if scatter else 0.0}

    def _facts(self, model: Mixture, before: Mixture) -> dict[str, Any]:
        shifts = model.densities.data_means() - before.densities.data_means()
        return {"shift": np.linalg.norm(shifts, axis=1).max()}
