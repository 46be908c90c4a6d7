"""What is said about the Gaussian mixture."""

from functools import partial

import numpy as np

from ssl_core.algorithms.generative import narration as shared
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.text import Text

_RESPONSIBILITY = r"\gamma_{ji}=\frac{\alpha_i\,p(x_j\mid\mu_i,\Sigma_i)}{\sum_k\alpha_k\,p(x_j\mid\mu_k,\Sigma_k)}"

GUIDE = Guide(
    name="gaussian-mixture",
    title="Gaussian mixture EM",
    family=Family.GENERATIVE,
    summary="Each class is one Gaussian. EM guesses the missing labels softly, then refits the Gaussians."
    + shared.WITH_PRIOR,
    assumption="The points of each class really come from one Gaussian.",
    fails="When a class is curved or in several pieces, the unlabeled points pull the model away from the labels.",
    limits=shared.GAUSSIAN_LIMITS,
    repeats={"expect": "Share the points among the Gaussians, and refit each."},
    citation="Dempster, Laird and Rubin 1977; equations 13.5 to 13.8",
    baseline="one Gaussian per class",
    example=Example("gaussians"),
    pseudocode=(
        "fit a Gaussian to each class's labels",
        "repeat",
        "  E: for each point x~j~ and class i",
        "    labeled: γ~ji~ = 1 for its class, else 0",
        "    unlabeled: γ~ji~ ∝ α~i~ p(x~j~ | μ~i~, Σ~i~)",
        "  M: for each class i",
        "    μ~i~ = the γ-weighted mean",
        "    Σ~i~ = the γ-weighted covariance",
        "    α~i~ = its share of all γ",
        "until LL stops rising",
        "give each point its likeliest class",
    ),
    steps={
        "start": StepKind(
            "first model",
            (1,),
            "Fit a Gaussian to each class's labeled points.",
            Level.ROUND,
            notable=True,
            formula=r"p(x)=\sum_i\alpha_i\,p(x\mid\mu_i,\Sigma_i)",
        ),
        "maximize": StepKind(
            "M step",
            (6, 7, 8, 9),
            "M step {round}: refit each Gaussian to its weighted points. {change}",
            Level.ROUND,
            formula=shared.MEAN,
        ),
        **shared.steps(expect=(3, 4, 5), end=(10, 11), belief=_RESPONSIBILITY),
    },
    params=(shared.COVARIANCE, shared.PRIOR, *shared.STOPPING),
    charts=(shared.LIKELIHOOD_CHART,),
)


def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
    logs = model.densities.log_densities(model.densities.prepare(x))[0]
    parts = [
        Text("class {c:class}: α = {weight}, ln p = {log}", c=c, weight=model.weights[c], log=logs[c])
        for c in np.argsort(-logs - np.log(model.weights), kind="stable")[:2]
    ]
    return [Text("Each class counts by its weight α times its density p here."), *parts]


explain = partial(shared.explain_gaussians, _evidence)
