"""What is said about the Gaussian mixture."""

from functools import partial

import numpy as np

from ssl_core.algorithms.generative import narration as shared
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.text import Text

GUIDE = Guide(
    name="gaussian-mixture",
    title="Gaussian mixture EM",
    family=Family.GENERATIVE,
    summary="Each class is one Gaussian. EM guesses the missing labels softly, then refits the Gaussians.",
    assumption="The points of each class really come from one Gaussian.",
    fails="When a class is curved or in several pieces, the unlabeled points pull the model away from the labels.",
    limits=shared.GAUSSIAN_LIMITS,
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
            "The prior gives up to {from_prior:.0%} of its variance. The penalized LL is {ll:,.1f}.",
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
        **shared.steps(expect=(3, 4, 5), end=(10, 11)),
    },
    params=(shared.COVARIANCE, shared.PRIOR, *shared.STOPPING),
    charts=(shared.LIKELIHOOD_CHART,),
)


def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
    logs = model.densities.log_densities(model.densities.prepare(x))[0]
    parts = [
        Text("class {c:class}: α = {weight}, ln N = {log}", c=c, weight=model.weights[c], log=logs[c])
        for c in np.argsort(-logs - np.log(model.weights), kind="stable")[:2]
    ]
    return [Text("Each class counts by its weight α times its density N here."), *parts]


Narrator = shared.GaussianNarrator
explain = partial(shared.explain_by, _evidence)
