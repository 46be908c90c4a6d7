"""The semi-supervised Gaussian mixture, (13.5) to (13.8)."""

from dataclasses import dataclass

import numpy as np

from ssl_core.algorithms.generative import covariance
from ssl_core.algorithms.generative.em import GaussianEM
from ssl_core.algorithms.generative.gaussian_mixture import narration
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO
from ssl_core.solvers.gaussians import MOST_FULL_BY_DEFAULT
from ssl_core.steps import Steps


@dataclass(eq=False, repr=False)
class GaussianMixtureEM(GaussianEM):
    """One Gaussian per class, fitted to labeled and unlabeled points by EM.

    Parameters
    ----------
    covariance : {"auto", "full", "diagonal", "round"}, default="auto"
        The form of each covariance. "auto" is "full", but "diagonal" above 64 features, or where a class has fewer
        points than a full covariance has numbers, and fewer labels than a quarter of the features. Pixels and counts,
        of which a quarter lie at their column's least value, get "round" in place of "diagonal".
    prior : float or "auto", default="auto"
        How many imaginary points pull each covariance toward the columns' variances (shrunk, so that the Gaussians
        together have the data's volume). 0 is plain maximum likelihood. "auto" is features² / (labels × points), both
        counted per class; for the first model the points are the labeled ones.
    tol : float, default=1e-5
        Stop when a round gains no more than this much log-likelihood per point.
    max_iter : int, default=300
        The most rounds.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given label, or else the likeliest class.
    weights_, means_ : ndarray of shape (n_classes,) and (n_classes, n_features)
    covariances_ : ndarray of shape (n_classes, n_features, n_features)
        Only the variances, (n_classes, n_features), unless the covariances are full.
    covariance_, prior_ : str and float
        The form and the strength that were used.
    log_likelihoods_ : ndarray of shape (n_iter_,)
        After each round, with the prior's penalty. It never falls. Constant columns are left out.
        The penalty is `prior_` times each Gaussian's KL divergence from one with the prior's covariance, summed.
    n_iter_ : int
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)

    covariance: str | None = AUTO
    prior: float | str | None = AUTO
    tol: float = 1e-5
    max_iter: int = 300

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        N = len(self.classes_)
        gaussians = self._fitter(X, codes)
        gamma = (codes[:, None] == np.arange(N)).astype(float)
        model = Mixture(gamma.sum(axis=0) / gamma.sum(), np.eye(N), gaussians.fit(gamma, is_first=True))  # 1
        gamma, LL = model.expect(gaussians.Z, codes)  # 3-5: (13.5)
        tell, history = narration.Narrator(X, codes, model, LL), [LL]
        yield lambda: tell.start(gaussians)
        while self._is_rising(history, len(X)):  # 2, 10
            yield from tell.expect(gamma)
            alpha = gamma.mean(axis=0)  # 9: (13.8)
            model = Mixture(alpha, np.eye(N), gaussians.fit(gamma))  # 7, 8: μ by (13.6), Σ by (13.7)
            gamma, LL = model.expect(gaussians.Z, codes)  # 3-5
            history.append(LL)
            yield from tell.maximize(model, LL)
        return (yield from self._finish(tell, model, gamma, history))  # 11

    def _n_gaussians(self) -> int:
        return len(self.classes_)

    def _supported_covariance(self, X: Floats, codes: Ints) -> str:
        k = self._n_gaussians()
        is_scarce = covariance.too_few_points(X, k) and covariance.too_few_labels(X, (codes >= 0).sum() / k)
        return covariance.diagonal_if_possible(X) if is_scarce or X.shape[1] > MOST_FULL_BY_DEFAULT else "full"
