"""Miller and Uyar's mixture of experts (exercise 13.3): several Gaussians per class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ssl_core.algorithms.generative import covariance
from ssl_core.algorithms.generative.em import GaussianEM
from ssl_core.algorithms.generative.gaussians import MOST_FULL_BY_DEFAULT, GaussianFitter
from ssl_core.algorithms.generative.marks import FirstGroups
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.mixture_of_experts import narration
from ssl_core.algorithms.generative.mixture_of_experts.groupings import groupings
from ssl_core.algorithms.generative.narration import GaussianNarrator, still_rising
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO
from ssl_core.steps import Steps

_FIRST_DOUBT = 0.2  # The part of a soft β that starts spread over all classes: EM never moves a β of 0.
_NO_WEIGHT = 1e-9
_NUDGE = 0.1
_TRIAL_ROUNDS = 6


@dataclass(eq=False, repr=False)
class MixtureOfExperts(GaussianEM):
    """A Gaussian mixture whose component i emits class y with probability β[i, y], fitted by EM.

    The Gaussians start on groups of each class's labels. The likeliest of a few groupings after six trial rounds is
    run from its beginning; the trials are not recorded.

    Parameters
    ----------
    components_per_class : int, default=2
        How many Gaussians start on each class's labels. With 1 and `variant="hard"` this is `GaussianMixtureEM`
        at the same `covariance` and `tol`.
    variant : {"hard", "em1", "em2"}, default="em1"
        "hard" ties each component to one class. "em1" (EM-I) learns β from the labeled points; "em2" (EM-II) also
        counts the unlabeled points by the current β, and so moves it more slowly.
    covariance : {"auto", "full", "diagonal", "round"}, default="auto"
        "auto" is "round" where a component has fewer points than a full covariance has numbers, or "diagonal" if the
        columns are in very different units. Otherwise it is "full" up to 64 features, and "diagonal" above.
    prior, tol, max_iter
        As for `GaussianMixtureEM`; the automatic prior counts the labels per component.
    random_state : int, RandomState or None, default=0
        Parts the components that start on the same label, and picks the groupings past two features.

    Attributes
    ----------
    class_shares_ : ndarray of shape (n_components, n_classes)
        β.
    transduction_, weights_, means_, covariances_, covariance_, prior_, log_likelihoods_, n_iter_
        As for `GaussianMixtureEM`, with a row per component.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)

    components_per_class: int = 2
    variant: str = "em1"
    covariance: str | None = AUTO
    prior: float | str | None = AUTO
    tol: float = 1e-4
    max_iter: int = 300
    random_state: Any = 0

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        gaussians, tell, LL = self._fitter(X, codes), GaussianNarrator(codes), {}
        first, groups = self._first_model(gaussians, codes)  # 1
        model = first
        p, LL[0] = model.joint(gaussians.Z, codes)
        yield from tell.start(model, LL[0], FirstGroups(groups), pull=gaussians.first_strength)
        for t in range(1, self.max_iter + 1):  # 2
            gamma = p / p.sum(axis=1, keepdims=True)  # 3 to 5
            yield from tell.expect(t, gamma)
            model = self._maximize(gaussians, gamma, model.shares, codes)  # 6 to 10
            p, LL[t] = model.joint(gaussians.Z, codes)
            yield from tell.maximize(t, model, LL[t], f"maximize {self.variant}")
            if LL[t] - LL[t - 1] <= self.tol * len(codes):  # 11
                break
        else:
            self._warn_unconverged(*still_rising(t))
        y_hat = np.where(codes >= 0, codes, (p @ model.shares).argmax(axis=1))  # 12
        self._keep_model(model, LL)
        self.class_shares_ = model.shares
        self._diagnose(X, codes, first, y_hat)
        yield lambda: tell.result(t, p, y_hat, self.converged_)
        return y_hat

    def _maximize(self, gaussians: GaussianFitter, gamma: Floats, beta: Floats, codes: Ints) -> Mixture:
        if self.variant != "hard":  # 8
            counts = gamma[codes >= 0].T @ np.eye(beta.shape[1])[codes[codes >= 0]]  # 9
            if self.variant == "em2":
                counts += gamma[codes < 0].sum(axis=0)[:, None] * beta  # 10
            totals = counts.sum(axis=1, keepdims=True)
            beta = np.divide(counts, totals, out=beta.copy(), where=totals > _NO_WEIGHT)
        mu = gaussians.means(gamma)  # 7
        return Mixture(gamma.mean(axis=0), beta, gaussians.densities(mu, gaussians.covariances(gamma, mu)))

    def _n_gaussians(self) -> int:
        return len(self.classes_) * self.components_per_class

    def _supported_covariance(self, X: Floats, codes: Ints) -> str:
        if covariance.too_few_points(X, self._n_gaussians()):
            return covariance.round_if_possible(X)
        return "full" if X.shape[1] <= MOST_FULL_BY_DEFAULT else covariance.diagonal_if_possible(X)

    def _first_model(self, gaussians: GaussianFitter, codes: Ints) -> tuple[Mixture, Floats]:
        """The model, and its grouping of the labeled points. EM seldom escapes a bad one, so a few are tried."""
        Z, n_classes, each = gaussians.Z, len(self.classes_), self.components_per_class
        random = check_random_state(self.random_state)
        beta = np.repeat(np.eye(n_classes), each, axis=0)
        if self.variant != "hard":
            beta = (1 - _FIRST_DOUBT) * beta + _FIRST_DOUBT / n_classes
        starts = {}
        for groups in groupings(Z[codes >= 0], codes[codes >= 0], each, random):
            gamma = np.zeros((len(Z), len(beta)))
            gamma[codes >= 0] = groups
            first = gaussians.first(gamma)
            # Gaussians that start on one label are alike, and would stay so.
            alike = (groups % 1).max(axis=0) > 0
            means = first.means + alike[:, None] * random.normal(0, _NUDGE, first.means.shape)
            starts[Mixture(gamma.sum(axis=0) / gamma.sum(), beta, replace(first, means=means))] = groups

        def trial(model: Mixture) -> float:
            for _ in range(_TRIAL_ROUNDS):
                model = self._maximize(gaussians, model.gamma(Z, codes), model.shares, codes)
            return model.joint(Z, codes)[1]

        best = max(starts, key=trial) if len(starts) > 1 else next(iter(starts))
        return best, starts[best]
