"""The semi-supervised Gaussian mixture, (13.5) to (13.8)."""

from dataclasses import dataclass

import numpy as np

from ssl_core.algorithms.generative import gaussian_mixture_narration as narration
from ssl_core.algorithms.generative.em import GaussianEM
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.gaussians import GaussianFitter
from ssl_core.solvers.mixture import Mixture
from ssl_core.steps import Steps


@dataclass(eq=False, repr=False)
class GaussianMixtureEM(GaussianEM):
    """One Gaussian per class, fitted to labeled and unlabeled points by EM.

    Parameters
    ----------
    covariance : {None, "full", "diagonal", "round"}, default=None
        The form of each covariance. None is "full" up to 64 features, and "diagonal" above.
    prior : float or None, default=None
        How many imaginary points pull each covariance toward the columns' variances (shrunk, so that the Gaussians
        together have the data's volume). 0 is plain maximum likelihood. None is features² / (labels × points), both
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
    prior_ : float
        The strength that was used.
    log_likelihoods_ : ndarray of shape (n_iter_,)
        After each round, with the prior's penalty. It never falls. Constant columns are left out.
        The penalty is `prior_` times each Gaussian's KL divergence from one with the prior's covariance, summed.
    n_iter_ : int
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)

    covariance: str | None = None
    prior: float | None = None
    tol: float = 1e-5
    max_iter: int = 300

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        N = len(self.classes_)
        gaussians = GaussianFitter(X, codes, N, self.covariance, self.prior)
        self.prior_ = gaussians.strength
        gamma = (codes[:, None] == np.arange(N)).astype(float)
        model = Mixture(gamma.sum(axis=0) / gamma.sum(), np.eye(N), gaussians.fit(gamma, is_first=True))  # 1
        gamma, LL = model.expect(gaussians.Z, codes)  # 3-5: (13.5)
        tell, history = narration.Narrator(codes, model, LL), [LL]
        yield lambda: tell.start(gaussians)
        while self._is_rising(history, len(X)):  # 2, 10
            yield from tell.expect(gamma)
            alpha = gamma.mean(axis=0)  # 9: (13.8)
            model = Mixture(alpha, np.eye(N), gaussians.fit(gamma))  # 7, 8: μ by (13.6), Σ by (13.7)
            gamma, LL = model.expect(gaussians.Z, codes)  # 3-5
            history.append(LL)
            yield from tell.maximize(model, LL)
        return (yield from self._finish(tell, model, gamma, history))  # 11
