"""The semi-supervised Gaussian mixture, (13.5) to (13.8)."""

from dataclasses import dataclass

import numpy as np

from ssl_core.algorithms.generative import covariance
from ssl_core.algorithms.generative.em import GaussianEM
from ssl_core.algorithms.generative.gaussian_mixture import narration
from ssl_core.algorithms.generative.gaussians import MOST_FULL_BY_DEFAULT
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.narration import GaussianNarrator, still_rising
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO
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
        gaussians, tell, LL = self._fitter(X, codes), GaussianNarrator(codes), {}
        N = len(self.classes_)
        gamma = (codes[:, None] == np.arange(N)).astype(float)
        first = model = Mixture(gamma.sum(axis=0) / gamma.sum(), np.eye(N), gaussians.first(gamma))  # 1
        p, LL[0] = model.joint(gaussians.Z, codes)  # A labeled point has p = 0 in the other classes.
        yield from tell.start(model, LL[0], pull=gaussians.first_strength)
        for t in range(1, self.max_iter + 1):  # 2
            gamma = p / p.sum(axis=1, keepdims=True)  # 3 to 5: (13.5)
            yield from tell.expect(t, gamma)
            mu = gaussians.means(gamma)  # 7: (13.6)
            Sigma = gaussians.covariances(gamma, mu)  # 8: (13.7), with a weak prior
            alpha = gamma.mean(axis=0)  # 9: (13.8)
            model = Mixture(alpha, np.eye(N), gaussians.densities(mu, Sigma))
            p, LL[t] = model.joint(gaussians.Z, codes)  # (13.4)
            yield from tell.maximize(t, model, LL[t])
            if LL[t] - LL[t - 1] <= self.tol * len(codes):  # 10
                break
        else:
            self._warn_unconverged(*still_rising(t))
        y_hat = np.where(codes >= 0, codes, p.argmax(axis=1))  # 11
        self._keep_model(model, LL)
        self._diagnose(X, codes, first, y_hat)
        yield lambda: tell.result(t, p, y_hat, self.converged_)
        return y_hat

    def _n_gaussians(self) -> int:
        return len(self.classes_)

    def _supported_covariance(self, X: Floats, codes: Ints) -> str:
        k = self._n_gaussians()
        is_scarce = covariance.too_few_points(X, k) and covariance.too_few_labels(X, (codes >= 0).sum() / k)
        return covariance.diagonal_if_possible(X) if is_scarce or X.shape[1] > MOST_FULL_BY_DEFAULT else "full"
