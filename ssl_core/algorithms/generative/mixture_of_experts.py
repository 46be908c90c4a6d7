"""Miller and Uyar's mixture of experts (exercise 13.3): several Gaussians per class."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ssl_core.algorithms.generative.em import LIKELIHOOD_CHART, STOPPING, Mixture, ranked_classes, shared_steps
from ssl_core.algorithms.generative.gaussian_em import GAUSSIAN_LIMITS, GAUSSIAN_PARAMS, GaussianEM
from ssl_core.algorithms.generative.groupings import groupings
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import DataShape, Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Choice, Number
from ssl_core.steps import Steps
from ssl_core.text import Text

_FIRST_DOUBT = 0.2  # The part of a soft β that starts spread over all classes: EM never moves a β of 0.
_NO_WEIGHT = 1e-9
_LEAST_TOLD = 0.0005  # A smaller γ would read 0.0%.
_NUDGE = 0.1
_TRIAL_ROUNDS = 6
_CLASS_BELIEF = r"p(y\mid x_j)=\sum_i\beta_{y|i}\,\gamma_{ji},\quad\gamma_{ji}\propto\alpha_i\,p(x_j\mid i)"


def next_shares(variant: str, shares: Floats, gamma: Floats, codes: Ints) -> Floats:
    """The M step for β, of shape (components, classes)."""
    if variant == "hard":
        return shares
    labeled = codes >= 0
    counts = gamma[labeled].T @ np.eye(shares.shape[1])[codes[labeled]]
    if variant == "em2":
        counts += gamma[~labeled].sum(axis=0)[:, None] * shares
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, totals, out=shares.copy(), where=totals > _NO_WEIGHT)


def _suggest(shape: DataShape) -> dict[str, str]:
    """Round Gaussians, where each of the two per class would have fewer points than a full covariance has numbers."""
    d, per_gaussian = shape.n_features, shape.n_points / (2 * max(shape.n_classes, 1))
    return {"covariance": "round"} if d > 2 and per_gaussian < d * (d + 1) / 2 else {}


class MixtureOfExperts(GaussianEM):
    """A Gaussian mixture whose component i emits class y with probability β[i, y], fitted by EM.

    The Gaussians start on groups of each class's labels. Of up to five groupings, the one with the highest likelihood
    after six trial rounds is run from its beginning; the trials are not recorded.

    Parameters
    ----------
    components_per_class : int, default=2
        How many Gaussians start on each class's labels. With 1 and `variant="hard"` this is `GaussianMixtureEM`
        at the same `tol`.
    variant : {"hard", "em1", "em2"}, default="em1"
        "hard" ties each component to one class. "em1" (EM-I) learns β from the labeled points; "em2" (EM-II) also
        counts the unlabeled points by the current β, and so moves it more slowly.
    covariance, prior, tol, max_iter
        As for `GaussianMixtureEM`; the automatic prior counts the labels per component.
    random_state : int, RandomState or None, default=0
        Parts the components that start on the same label, and picks the groupings past two features.

    Attributes
    ----------
    class_shares_ : ndarray of shape (n_components, n_classes)
        β.
    transduction_, weights_, means_, covariances_, prior_, log_likelihoods_, n_iter_
        As for `GaussianMixtureEM`, with a row per component.
    """

    guide = Guide(
        name="mixture-of-experts",
        title="Mixture of experts",
        family=Family.GENERATIVE,
        summary="Several Gaussians cover each class, and a table β says which class each of them stands for.",
        assumption="Each class is made of a few Gaussian clusters.",
        fails="A cluster that holds no label can only guess its class, and EM can settle on a poor arrangement.",
        limits=GAUSSIAN_LIMITS,
        citation="Miller and Uyar 1997; exercise 13.3",
        baseline="the same mixture",
        example=Example("stripes"),
        pseudocode=(
            "start Gaussians from labels and a prior",
            "repeat",
            "  E: for each point x~j~ and Gaussian i",
            "    labeled y: γ~ji~ ∝ α~i~ β~y|i~ N(x~j~ | μ~i~, Σ~i~)",
            "    unlabeled: γ~ji~ ∝ α~i~ N(x~j~ | μ~i~, Σ~i~)",
            "  M: for each Gaussian i",
            "    refit α~i~, μ~i~, Σ~i~ by γ and the prior",
            "    hard: β stays 0 or 1",
            "    EM-I: β~y|i~ = y's share of labeled γ",
            "    EM-II: unlabeled γ counts, by β",
            "until LL stops rising",
            "give each point its likeliest class",
        ),
        steps={
            "start": StepKind(
                "first model",
                (1,),
                "Start {components} Gaussians on the labels, tinted by their class shares β. "
                "A prior gives up to {from_prior:.0%} of their variance. The penalized LL is {ll:,.1f}.",
                Level.ROUND,
                notable=True,
                formula=r"p(x,y)=\sum_{i=1}^{$components}\alpha_i\,\beta_{y|i}\,N(x\mid\mu_i,\Sigma_i)",
            ),
            "maximize hard": StepKind(
                "M step",
                (6, 7, 8),
                "M step {round}: means shift by at most {shift:.2g}, and each Gaussian keeps its class. "
                "LL goes from {before:,.2f} to {ll:,.2f}.",
                Level.ROUND,
                formula=r"\mu_i=\sum_j\gamma_{ji}\,x_j\,/\sum_j\gamma_{ji}",
            ),
            **{
                key: StepKind(
                    "M step",
                    (6, 7, line),
                    "M step {round}: means shift by at most {shift:.2g}; the least pure Gaussian has "
                    "β = {purity:.2f} for {c:class}. LL goes from {before:,.2f} to {ll:,.2f}.",
                    Level.ROUND,
                    formula=formula,
                )
                for key, line, formula in (
                    ("maximize em1", 9, r"\beta_{y|i}=\sum_{y_j=y}\gamma_{ji}\,/\sum_{D_l}\gamma_{ji}"),
                    (
                        "maximize em2",
                        10,
                        r"\beta_{y|i}\propto\sum_{y_j=y}\gamma_{ji}+\beta_{y|i}\sum_{D_u}\gamma_{ji}",
                    ),
                )
            },
            **shared_steps(expect=(3, 4, 5), expect_labeled=(3, 4), end=(11, 12), belief=_CLASS_BELIEF),
        },
        params=(
            Number(
                "components_per_class",
                "Per class",
                "How many Gaussians start on the labels of each class. The most promising of a few starts is shown.",
                slider=(1, 8),
                integer=True,
                at_least=1,
                at_most=20,
            ),
            Choice(
                "variant",
                "Class table β",
                "Hard ties each Gaussian to one class. EM-I learns β from the labels; EM-II does so more slowly.",
                options={"hard": "Hard", "em1": "Soft, EM-I", "em2": "Soft, EM-II"},
            ),
            *GAUSSIAN_PARAMS,
            *STOPPING,
            RANDOM_STATE,
        ),
        charts=(LIKELIHOOD_CHART,),
        suggest=_suggest,
    )

    def __init__(
        self,
        components_per_class: int = 2,
        variant: str = "em1",
        covariance: str | None = None,
        prior: float | None = None,
        tol: float = 1e-4,
        max_iter: int = 300,
        random_state: Any = 0,
    ) -> None:
        self.components_per_class = components_per_class
        self.variant = variant
        self.covariance = covariance
        self.prior = prior
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        n_classes, each = len(self.classes_), self.components_per_class
        Z, estimate_first, estimate = self._estimators(X, codes, n_classes * each)
        random = check_random_state(self.random_state)

        shares = np.repeat(np.eye(n_classes), each, axis=0)
        if self.variant != "hard":
            shares = (1 - _FIRST_DOUBT) * shares + _FIRST_DOUBT / n_classes

        def start(groups: Floats) -> Mixture:
            gamma = np.zeros((len(X), n_classes * each))
            gamma[codes >= 0] = groups
            first = estimate_first(gamma)
            # Gaussians that start on one label are alike, and would stay so.
            alike = (groups % 1).max(axis=0) > 0
            means = first.means + alike[:, None] * random.normal(0, _NUDGE, first.means.shape)
            return Mixture(gamma.sum(axis=0) / gamma.sum(), shares, replace(first, means=means))

        def maximize(gamma: Floats, model: Mixture) -> Mixture:
            return Mixture(gamma.mean(axis=0), next_shares(self.variant, model.shares, gamma, codes), estimate(gamma))

        def promise(model: Mixture) -> float:
            for _ in range(_TRIAL_ROUNDS):
                model = maximize(model.expect(Z, codes)[0], model)
            return model.expect(Z, codes)[1]

        # EM seldom escapes a bad grouping of the labels, so a few are tried.
        starts = [start(groups) for groups in groupings(Z[codes >= 0], codes[codes >= 0], each, random)]
        model = max(starts, key=promise) if len(starts) > 1 else starts[0]
        return (yield from self._climb(Z, codes, model, maximize, f"maximize {self.variant}"))

    def _keep(self, result: Ints) -> None:
        super()._keep(result)
        self.class_shares_ = self._field.shares

    def _facts(self, model: Mixture, before: Mixture) -> dict[str, Any]:
        least_pure = model.shares[model.shares.max(axis=1).argmin()]
        return super()._facts(model, before) | {"purity": least_pure.max(), "c": least_pure.argmax()}

    @staticmethod
    def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
        gamma = model.expect(model.densities.prepare(x), np.array([given]))[0][0]
        return [
            Text(
                "It belongs with γ = {gamma:.1%} to a Gaussian whose β is {share}.",
                gamma=gamma[i],
                share=ranked_classes(model.shares[i])[0],
            )
            for i in np.argsort(-gamma, kind="stable")[:3]
            if gamma[i] >= _LEAST_TOLD
        ]
