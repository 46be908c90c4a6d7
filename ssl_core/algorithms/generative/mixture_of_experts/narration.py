"""What is said about the mixture of experts."""

from dataclasses import replace
from functools import partial

import numpy as np

from ssl_core.algorithms.generative import narration as shared
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Choice, Count
from ssl_core.text import Text

_LEAST_TOLD = 0.0005  # A smaller γ would read 0.0%.
_CLASS_BELIEF = r"p(y\mid x_j)=\sum_i\beta_{y|i}\,\gamma_{ji},\quad\gamma_{ji}\propto\alpha_i\,p(x_j\mid i)"


def _soft(line: int, formula: str) -> StepKind:
    sentence = "M step {round}: refit each Gaussian and its class shares β. {change}"
    return StepKind("M step", (6, 7, line), sentence, Level.ROUND, formula=formula)


GUIDE = Guide(
    name="mixture-of-experts",
    title="Mixture of experts",
    family=Family.GENERATIVE,
    summary="Several Gaussians cover each class, and a table β says which class each of them stands for."
    + shared.WITH_PRIOR,
    assumption="Each class is made of a few Gaussian clusters.",
    fails="A cluster that holds no label can only guess its class, and EM can settle on a poor arrangement.",
    limits=shared.GAUSSIAN_LIMITS,
    repeats={"expect": "Each Gaussian stands for a class. Share the points, and refit."},
    citation="Miller and Uyar 1997; exercise 13.3",
    baseline="the same mixture",
    example=Example("stripes"),
    pseudocode=(
        "start the Gaussians on the labels",
        "repeat",
        "  E: for each point x~j~ and Gaussian i",
        "    labeled y: γ~ji~ ∝ α~i~ β~y|i~ p(x~j~ | μ~i~, Σ~i~)",
        "    unlabeled: γ~ji~ ∝ α~i~ p(x~j~ | μ~i~, Σ~i~)",
        "  M: for each Gaussian i",
        "    refit α~i~, μ~i~, Σ~i~ by γ",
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
            "Start the Gaussians on the labeled points, each tinted by its class shares β.",
            Level.ROUND,
            notable=True,
            formula=r"p(x,y)=\sum_i\alpha_i\,\beta_{y|i}\,p(x\mid\mu_i,\Sigma_i)",
        ),
        "maximize hard": StepKind(
            "M step",
            (6, 7, 8),
            "M step {round}: refit each Gaussian to its weighted points. {change}",
            Level.ROUND,
            formula=shared.MEAN,
        ),
        "maximize em1": _soft(9, r"\beta_{y|i}=\sum_{y_j=y}\gamma_{ji}\,/\sum_{D_l}\gamma_{ji}"),
        "maximize em2": _soft(10, r"\beta_{y|i}\propto\sum_{y_j=y}\gamma_{ji}+\beta_{y|i}\sum_{D_u}\gamma_{ji}"),
        **shared.steps(expect=(3, 4, 5), end=(11, 12), belief=_CLASS_BELIEF),
    },
    params=(
        Count(
            "components_per_class",
            "Per class",
            "How many Gaussians start on the labels of each class. The most promising of a few starts is shown.",
            slider=(1, 8),
            at_most=20,
        ),
        Choice(
            "variant",
            "Class table β",
            "Hard ties each Gaussian to one class. EM-I learns β from the labels; EM-II does so more slowly.",
            options={"hard": "Hard", "em1": "Soft, EM-I", "em2": "Soft, EM-II"},
        ),
        replace(
            shared.COVARIANCE,
            tip="The shapes that a Gaussian may take. Automatic is full, but simpler where a Gaussian has fewer points "
            "than a full covariance has numbers: round, or diagonal if the features' units differ.",
        ),
        shared.PRIOR,
        *shared.STOPPING,
        RANDOM_STATE,
    ),
    charts=(shared.LIKELIHOOD_CHART,),
)


def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
    gamma = model.gamma(model.densities.prepare(x), np.array([given]))[0]
    return [
        Text(
            "It belongs with γ = {gamma:.1%} to a Gaussian whose β is {share}.",
            gamma=gamma[i],
            share=shared.top_three(model.shares[i])[0],
        )
        for i in np.argsort(-gamma, kind="stable")[:3]
        if gamma[i] >= _LEAST_TOLD
    ]


explain = partial(shared.explain_gaussians, _evidence)
