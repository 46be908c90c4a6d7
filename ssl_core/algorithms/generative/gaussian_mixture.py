"""The semi-supervised Gaussian mixture, (13.5) to (13.8)."""

import numpy as np

from ssl_core.algorithms.generative.em import LIKELIHOOD_CHART, STOPPING, Mixture, shared_steps
from ssl_core.algorithms.generative.gaussian_em import GAUSSIAN_LIMITS, GAUSSIAN_PARAMS, GaussianEM
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.steps import Steps
from ssl_core.text import Text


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

    guide = Guide(
        name="gaussian-mixture",
        title="Gaussian mixture EM",
        family=Family.GENERATIVE,
        summary="Each class is one Gaussian. EM guesses the missing labels softly, then refits the Gaussians.",
        assumption="The points of each class really come from one Gaussian.",
        fails="When a class is curved or in several pieces, the unlabeled points pull the model away from the labels.",
        limits=GAUSSIAN_LIMITS,
        citation="Dempster, Laird and Rubin 1977; equations 13.5 to 13.8",
        baseline="one Gaussian per class",
        example=Example("gaussians"),
        pseudocode=(
            "fit Gaussians to the labels and a prior",
            "repeat",
            "  E: for each point x~j~ and class i",
            "    labeled: γ~ji~ = 1 for its class, else 0",
            "    unlabeled: γ~ji~ ∝ α~i~ N(x~j~ | μ~i~, Σ~i~)",
            "  M: for each class i",
            "    μ~i~ = the γ-weighted mean",
            "    Σ~i~ = γ-weighted covariance, with prior",
            "    α~i~ = its share of all γ",
            "until LL stops rising",
            "give each point its likeliest class",
        ),
        steps={
            "start": StepKind(
                "first model",
                (1,),
                "Fit each Gaussian to its labels and a prior (weight {pull}, variance {spread}). "
                "Up to {from_prior:.0%} of its variance is prior. The penalized LL is {ll:,.1f}.",
                Level.ROUND,
                notable=True,
                formula=r"\mathrm{tr}\,\Sigma_i=(\sum_{y_j=i}\|x_j-\mu_i\|^2+$pull\times $spread)\,/\,(l_i+$pull)",
            ),
            "maximize": StepKind(
                "M step",
                (6, 7, 8, 9),
                "M step {round}: refit each Gaussian to its weighted points. "
                "Means shift by at most {shift:.2g}; LL goes from {before:,.2f} to {ll:,.2f}.",
                Level.ROUND,
                formula=r"\mu_i=\sum_j\gamma_{ji}\,x_j\,/\sum_j\gamma_{ji}",
            ),
            **shared_steps(expect=(3, 4, 5), expect_labeled=(3, 4), end=(10, 11)),
        },
        params=(*GAUSSIAN_PARAMS, *STOPPING),
        charts=(LIKELIHOOD_CHART,),
    )

    def __init__(
        self, covariance: str | None = None, prior: float | None = None, tol: float = 1e-5, max_iter: int = 300
    ) -> None:
        self.covariance = covariance
        self.prior = prior
        self.tol = tol
        self.max_iter = max_iter

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        n_classes = len(self.classes_)
        Z, estimate_first, estimate = self._estimators(X, codes, n_classes)

        def maximize(gamma: Floats, _: Mixture) -> Mixture:
            return Mixture(gamma.mean(axis=0), np.eye(n_classes), estimate(gamma))

        labels_alone = (codes[:, None] == np.arange(n_classes)).astype(float)
        first = Mixture(labels_alone.sum(axis=0) / labels_alone.sum(), np.eye(n_classes), estimate_first(labels_alone))
        return (yield from self._climb(Z, codes, first, maximize))

    @staticmethod
    def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
        logs = model.densities.log_densities(model.densities.prepare(x))[0]
        parts = [
            Text("{c:class}: α = {weight}, ln N = {log}", c=c, weight=model.weights[c], log=logs[c])
            for c in np.argsort(-logs - np.log(model.weights), kind="stable")[:2]
        ]
        return [Text("Each class counts by its weight α times its density N here."), *parts]
