"""What is said alike about the three generative methods."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ssl_core.algorithms.generative.covariance import diagonal_if_possible
from ssl_core.algorithms.generative.marks import FirstGroups
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice, Count, Number
from ssl_core.recording import Recording
from ssl_core.solvers.gaussians import MOST_FULL, MOST_FULL_BY_DEFAULT, GaussianFitter
from ssl_core.steps import Centers, Event, Focus, Gaussians, Step
from ssl_core.text import InputError, Text

_MANY_MOVED = 0.15
_MANY_FEATURES_PER_LABEL = 10
_RESPONSIBILITY = r"\gamma_{ji}=\alpha_i\,p(x_j\mid i)\,/\sum_k\alpha_k\,p(x_j\mid k)"
_LIKELIHOOD = r"LL=\sum_{D_l}\ln p(x,y)+\sum_{D_u}\ln p(x)-$penalty"

STOPPING = (
    Number(
        "tol",
        "Tolerance",
        "Stop when a round raises the log-likelihood by less than this per point.",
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
USE_LESS = Text("Use fewer features, or a sample of the rows.")
LIKELIHOOD_CHART = Chart("Log-likelihood", {"log-likelihood": "LL, with the prior's penalty"})


def steps(expect: tuple[int, ...], end: tuple[int, ...], belief: str = _RESPONSIBILITY) -> dict[str, StepKind]:
    """The E steps and the results, given their lines and the formula for a class's share."""

    def e_step(sentence: str) -> StepKind:
        sentence += " Least sure is {point:point}, with {belief:.0%} for {c:class}."
        return StepKind("E step", expect, sentence, formula=belief)

    def result(sentence: str) -> StepKind:
        sentence += " {moved} {moved:point has|points have} a different class than after E step 1."
        return StepKind("result", end, sentence, Level.ROUND, notable=True, formula=_LIKELIHOOD)

    return {
        "expect first": e_step("E step 1: share each unlabeled point among the classes."),
        "expect": e_step("E step {round}: share the points again; {changed} {changed:changes|change} class."),
        "expect labeled": StepKind(
            "E step", expect[:2], "E step {round}: every point has a label, so there is no class to guess."
        ),
        "converged": result(
            "LL has settled at {ll:,.1f} after {round} {round:round|rounds}, with the prior's penalty of {penalty}."
        ),
        "stopped": result("Stopped at the limit of {round} {round:round|rounds}, with the penalized LL at {ll:,.1f}."),
    }


def too_wide(n: int) -> InputError:
    return InputError(
        "Full covariances take at most {limit} features, and there are {n}. Set covariance to diagonal.",
        limit=MOST_FULL,
        n=n,
    )


class Narrator:
    """Remembers the last model and labels, to say what changed. A subclass knows the kind of component."""

    _marks: Callable[[], dict[str, Any]]
    _change: Callable[[Mixture], dict[str, Any]]
    _expect_keys = ("expect first", "expect")

    def __init__(self, codes: Ints, model: Mixture, ll: float) -> None:
        self.codes, self.model, self.ll = codes, model, ll
        self.round, self.labels, self.n_labeled = 0, codes, int((codes >= 0).sum())

    def expect(self, gamma: Floats) -> Iterator[Event]:
        beliefs, before = gamma @ self.model.shares, self.labels
        self.round += 1
        self.labels = np.where(self.codes >= 0, self.codes, beliefs.argmax(axis=1))
        if self.round == 1:
            self.first_labels = self.labels
        yield lambda: self._expected(beliefs, before)

    def _expected(self, beliefs: Floats, before: Ints) -> Step:
        unlabeled, labels = np.flatnonzero(self.codes < 0), self.labels
        if len(unlabeled) == 0:
            return Step("expect labeled", {"round": self.round})
        point = unlabeled[beliefs[unlabeled].max(axis=1).argmin()]
        least = {"belief": beliefs[point].max(), "c": labels[point]}
        say = {"round": self.round, "changed": (labels != before).sum(), "point": point} | least
        focus = Focus([point], [Text("{belief:.0%} for {c:class}", **least)])
        return Step(self._expect_keys[self.round > 1], say, labels, lead(beliefs), focus=focus)

    def maximize(self, model: Mixture, ll: float, key: str = "maximize") -> Iterator[Event]:
        before, say = self.model, {"round": self.round, "before": self.ll}
        self.model, self.ll = model, ll
        yield lambda: self._shown(key, (), **say, **self._change(before))

    def _shown(self, key: str, facts: Sequence[Facts] = (), **say: Any) -> Step:
        metrics = {"log-likelihood": self.ll}
        return Step(key, say | {"ll": self.ll}, field=self.model, metrics=metrics, facts=facts, **self._marks())

    def warnings(self, y_hat: Ints, converged: bool) -> Iterator[tuple[Text, Remedy]]:
        if not converged:
            rising = Text("The likelihood was still rising after round {n}. Raise max_iter.", n=self.round)
            yield rising, Remedy(Text("Allow more rounds"), {"max_iter": max(4 * self.round, 300)})

    def result(self, y_hat: Ints, gamma: Floats, converged: bool) -> Step:
        moved, penalty = (y_hat != self.first_labels).sum(), abs(self.model.densities.penalty)
        say = {"round": self.round, "ll": self.ll, "penalty": penalty, "moved": moved}
        return Step("converged" if converged else "stopped", say, y_hat, lead(gamma @ self.model.shares))


class GaussianNarrator(Narrator):
    def __init__(self, X: Floats, codes: Ints, model: Mixture, ll: float) -> None:
        super().__init__(codes, model, ll)
        self.X = X

    def start(self, fitter: GaussianFitter, groups: Floats | None = None) -> Step:
        pull, spread = fitter.first_strength, fitter.target * (fitter.units.scale**2).sum()
        covariances, weights = self.model.densities.data_covariances(), self.model.weights
        variances = np.einsum("kii->k" if covariances.ndim == 3 else "ki->k", covariances)
        scatter = (variances * (weights * self.n_labeled + pull)).min()
        from_prior = pull * spread / scatter if scatter else 0.0
        facts = [] if groups is None else [FirstGroups(groups)]
        return self._shown("start", facts, components=len(weights), pull=pull, spread=spread, from_prior=from_prior)

    def _marks(self) -> dict[str, Any]:
        means, shares = self.model.densities.data_means(), self.model.shares
        if means.shape[1] > MOST_FULL_BY_DEFAULT:
            return {"centers": Centers(means, shares.argmax(axis=1).tolist())}
        covariances = self.model.densities.data_covariances()
        if covariances.ndim == 2:
            covariances = covariances[:, :, None] * np.eye(means.shape[1])
        return {"gaussians": Gaussians(means, covariances, shares)}

    def _change(self, before: Mixture) -> dict[str, Any]:
        shifts = self.model.densities.data_means() - before.densities.data_means()
        least_pure = min(self.model.shares, key=max)
        return {"shift": np.linalg.norm(shifts, axis=1).max(), "purity": least_pure.max(), "c": least_pure.argmax()}

    def warnings(self, y_hat: Ints, converged: bool) -> Iterator[tuple[Text, Remedy]]:
        yield from super().warnings(y_hat, converged)
        k, d = self.model.densities.means.shape
        many_moved = (y_hat != self.first_labels).sum() > _MANY_MOVED * (self.codes < 0).sum()
        few_labels = d > _MANY_FEATURES_PER_LABEL * max(self.n_labeled / k, 1)
        if many_moved and few_labels and self.model.densities.whitening.ndim == 3:
            misled = Text(
                "EM changed the class of many unlabeled points. With far fewer labels per Gaussian than features, "
                "full covariances can follow the points' spread and not their classes. "
                "Compare with covariance set to diagonal or round."
            )
            yield misled, Remedy(Text("Use simpler covariances"), {"covariance": diagonal_if_possible(self.X)})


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
