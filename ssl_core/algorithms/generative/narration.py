"""What is said alike about the three generative methods."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ssl_core.algorithms.generative.gaussians import MOST_FULL, MOST_FULL_BY_DEFAULT
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice, Count, Number
from ssl_core.recording import Recording
from ssl_core.steps import Centers, Event, Focus, Gaussians, Step
from ssl_core.text import InputError, Text, short_number

_RESPONSIBILITY = r"\gamma_{ji}=\frac{\alpha_i\,p(x_j\mid i)}{\sum_k\alpha_k\,p(x_j\mid k)}"
MEAN = r"\mu_i=\frac{1}{m_i}\sum_j\gamma_{ji}\,x_j,\quad m_i=\sum_j\gamma_{ji}"
_ROUNDING = 1e-9  # As a share of LL.

STOPPING = (
    Number(
        "tol",
        "Tolerance",
        "Stop when a round raises the log-likelihood, less the prior's penalty, by less than this per point.",
        slider=(1e-8, 1e-2),
        log=True,
        at_least=0,
        advanced=True,
    ),
    Count(
        "max_iter",
        "Most rounds",
        "Stop after this many rounds of E and M, even if the likelihood still rises.",
        slider=(1, 500),
        advanced=True,
    ),
)
COVARIANCE = Choice(
    "covariance",
    "Covariance",
    "The shapes that a Gaussian may take. Automatic is full, but diagonal (for pixels, round) "
    "where there are too few labels and points for so many features.",
    options={
        AUTO: "Automatic",
        "full": "Full: any ellipse",
        "diagonal": "Diagonal: upright",
        "round": "Round: circles",
    },
)
PRIOR = Number(
    "prior",
    "Prior strength",
    "Imaginary points that keep each Gaussian from collapsing. Automatic fades as points are added.",
    slider=(1e-3, 100),
    log=True,
    auto=True,
    at_least=0,
    at_most=1e6,  # Past this, rounding in the penalty makes the likelihood dip.
)
GAUSSIAN_LIMITS = "Up to 50 million values (points × features). Full covariances take up to 256 features."
WITH_PRIOR = " A weak prior keeps them from collapsing, so EM raises LL less a penalty."
USE_LESS = Text("Use fewer features, or a sample of the rows.")
LIKELIHOOD_CHART = Chart("Log-likelihood", {"log-likelihood": "LL"})


def steps(expect: tuple[int, ...], end: tuple[int, ...], belief: str = _RESPONSIBILITY) -> dict[str, StepKind]:
    """The E steps and the results, given their lines and the formula for a class's share."""
    e_step, result = partial(StepKind, "E step"), partial(StepKind, "result", end, level=Level.ROUND, notable=True)
    return {
        "expect first": e_step(expect, "E step 1: share each unlabeled point among the classes.", formula=belief),
        "expect": e_step(
            expect, "E step {round}: share the points again; {changed} {changed:changes|change} class.", formula=belief
        ),
        "expect labeled": e_step(expect[:2], "E step {round}: every point has a label, so there is no class to guess."),
        "converged": result(
            "The fit has settled after {round} {round:round|rounds}: each point takes its likeliest class."
        ),
        "stopped": result("Stopped after {round} {round:round|rounds}: each point takes its likeliest class."),
    }


def still_rising(t: int) -> tuple[Text, Remedy]:
    warning = Text("The likelihood was still rising after round {n}. Raise max_iter.", n=t)
    return warning, Remedy(Text("Allow more rounds"), {"max_iter": max(4 * t, 300)})


def misled(simpler: str) -> tuple[Text, Remedy]:
    warning = Text(
        "EM changed the class of many unlabeled points. With far fewer labels per Gaussian than features, "
        "full covariances can follow the points' spread and not their classes. "
        "Compare with covariance set to diagonal or round."
    )
    return warning, Remedy(Text("Use simpler covariances"), {"covariance": simpler})


def too_wide(n: int) -> InputError:
    return InputError(
        "Full covariances take at most {limit} features, and there are {n}. Set covariance to diagonal.",
        limit=MOST_FULL,
        n=n,
    )


class Narrator:
    """Remembers the last model and beliefs, to say what changed. The LL that it shows is the book's, with no prior."""

    start_key, first_expect_key, expect_key, maximize_key = "start", "expect first", "expect", "maximize"

    def __init__(self, codes: Ints) -> None:
        self.codes = codes
        self.beliefs: Callable[[], Floats] | None = None

    def start(self, model: Mixture, ll: float, *facts: Facts, **say: Any) -> Iterator[Event]:
        self.model, self.ll = model, ll
        yield lambda: self._shown(self.start_key, say, *facts)

    def expect(self, t: int, gamma: Floats) -> Iterator[Event]:
        before, beliefs = self.beliefs, partial(np.matmul, gamma, self.model.shares)
        self.beliefs = beliefs
        yield lambda: self._expected(t, beliefs(), before() if before else None)

    def maximize(self, t: int, model: Mixture, ll: float, key: str = "") -> Iterator[Event]:
        old, old_ll, self.model, self.ll = self.model, self.ll, model, ll

        def step() -> Step:
            before = old_ll - old.densities.penalty
            change = _change(before, ll - model.densities.penalty)
            return self._shown(key or self.maximize_key, {"round": t, "before": before, "change": change})

        yield step

    def result(self, t: int, p: Floats, y_hat: Ints, converged: bool) -> Step:
        beliefs = p @ self.model.shares / p.sum(axis=1, keepdims=True)
        return Step("converged" if converged else "stopped", {"round": t}, y_hat, lead(beliefs))

    def _expected(self, t: int, beliefs: Floats, before: Floats | None) -> Step:
        unlabeled = np.flatnonzero(self.codes < 0)
        if len(unlabeled) == 0:
            return Step("expect labeled", {"round": t})
        labels = np.where(self.codes >= 0, self.codes, beliefs.argmax(axis=1))
        point = unlabeled[beliefs[unlabeled].max(axis=1).argmin()]
        focus = Focus([point], [Text("{belief:.0%} for {c:class}", belief=beliefs[point].max(), c=labels[point])])
        if before is None:
            return Step(self.first_expect_key, {"round": t}, labels, lead(beliefs), focus=focus)
        changed = (labels != before.argmax(axis=1))[unlabeled].sum()
        return Step(self.expect_key, {"round": t, "changed": changed}, labels, lead(beliefs), focus=focus)

    def _shown(self, key: str, say: dict[str, Any], *facts: Facts) -> Step:
        model, ll = self.model, self.ll - self.model.densities.penalty
        marks = self._marks(model)
        return Step(key, say | {"ll": ll}, field=model, metrics={"log-likelihood": ll}, facts=facts, **marks)

    def _marks(self, model: Mixture) -> dict[str, Any]:
        return {}


class GaussianNarrator(Narrator):
    def _marks(self, model: Mixture) -> dict[str, Any]:
        means = model.densities.data_means()
        if means.shape[1] > MOST_FULL_BY_DEFAULT:
            return {"centers": Centers(means, model.shares.argmax(axis=1).tolist())}
        covariances = model.densities.data_covariances()
        if covariances.ndim == 2:
            covariances = covariances[:, :, None] * np.eye(means.shape[1])
        return {"gaussians": Gaussians(means, covariances, model.shares)}


def _change(before: float, after: float) -> Text:
    """EM never lowers LL less the penalty, so any fall of LL itself is the prior's doing."""
    if abs(after - before) <= _ROUNDING * max(abs(after), 1):
        return Text("Log-likelihood stays the same.")
    size = short_number(abs(after - before)) if abs(after - before) >= 0.01 else Text("less than 0.01")
    return (
        Text("Log-likelihood rises by {size}.", size=size)
        if after > before
        else Text("Log-likelihood dips by {size}, because of the prior.", size=size)
    )


def top_three(values: Floats) -> list[Text]:
    return [Text("{belief:.1%} for {c:class}", belief=values[c], c=c) for c in np.argsort(-values, kind="stable")[:3]]


def explain_by(evidence: Callable[..., list[Text]], log: Recording, index: int, point: int) -> list[Text]:
    """`evidence` gives the numbers behind the belief, from the model, the point as one row, and its given label."""
    frame, given = log[index], int(log.given[point])
    reasons = [Text("Its label is given, so in every round it counts wholly for {c:class}.", c=given)] * (given >= 0)
    if frame.field is None:
        return reasons or [Text("There is no model yet, so it has no class.")]
    x = log.X[[point]]
    beliefs = top_three(frame.field.scores(x)[0])
    if given >= 0:
        reasons.append(Text("Without the label, this model would give it {beliefs}.", beliefs=beliefs))
    elif frame.key.startswith(("start", "maximize")):
        reasons.append(Text("This new model will give it {beliefs}.", beliefs=beliefs))
    else:
        reasons.append(Text("This model gives it {beliefs}.", beliefs=beliefs))
    return [*reasons, *evidence(frame.field, x, given)]


def explain_gaussians(evidence: Callable[..., list[Text]], log: Recording, index: int, point: int) -> list[Text]:
    frame, reasons = log[index], explain_by(evidence, log, index, point)
    densities = frame.field.densities
    prior = Text(
        "A prior of weight {pull} keeps each covariance from collapsing. "
        "So EM raises LL less a penalty, now {penalty}.",
        pull=log[0].say["pull"] if frame.field is log[0].field else densities.strength,
        penalty=abs(densities.penalty),
    )
    return [*reasons, prior] if densities.strength else reasons
