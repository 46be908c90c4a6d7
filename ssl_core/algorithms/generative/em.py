"""The mixture model and the EM loop that the three generative methods share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.fields import Field, lead
from ssl_core.guide import Chart, Level, StepKind
from ssl_core.params import Number
from ssl_core.recording import Recording
from ssl_core.steps import Focus, Step, Steps
from ssl_core.text import Text

_MOST_VALUES = 50_000_000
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
    Number(
        "max_iter",
        "Most rounds",
        "Stop after this many rounds of E and M, even if the likelihood still rises.",
        slider=(1, 500),
        integer=True,
        at_least=1,
        advanced=True,
    ),
)
LIKELIHOOD_CHART = Chart("Log-likelihood", {"log-likelihood": "LL, with the prior's penalty"})


def shared_steps(
    expect: tuple[int, ...], expect_labeled: tuple[int, ...], end: tuple[int, ...], belief: str = _RESPONSIBILITY
) -> dict[str, StepKind]:
    """The kinds of step that read the same in every method, given their lines and the formula for a class's share."""
    return {
        "expect first": StepKind(
            "E step",
            expect,
            "E step 1: share each unlabeled point among the classes. "
            "Least sure is {point:point}, with {belief:.0%} for {c:class}.",
            formula=belief,
        ),
        "expect": StepKind(
            "E step",
            expect,
            "E step {round}: share the points again; {changed} {changed:changes|change} class. "
            "Least sure is {point:point}, with {belief:.0%} for {c:class}.",
            formula=belief,
        ),
        "expect labeled": StepKind(
            "E step", expect_labeled, "E step {round}: every point has a label, so there is no class to guess."
        ),
        "converged": StepKind(
            "result",
            end,
            "LL has settled at {ll:,.1f} after {round} {round:round|rounds}, with the prior's penalty of {penalty}. "
            "{moved} {moved:point has|points have} a different class than after E step 1.",
            Level.ROUND,
            notable=True,
            formula=_LIKELIHOOD,
        ),
        "stopped": StepKind(
            "result",
            end,
            "Stopped at the limit of {round} {round:round|rounds}, with the penalized LL at {ll:,.1f}. "
            "{moved} {moved:point has|points have} a different class than after E step 1.",
            Level.ROUND,
            notable=True,
            formula=_LIKELIHOOD,
        ),
    }


class Densities(Protocol):
    """The components p(x | i). `prepare` does once the work on X that no round changes."""

    @property
    def penalty(self) -> float: ...

    def prepare(self, X: Floats) -> Any: ...

    def log_densities(self, prepared: Any, /) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Mixture(Field):
    """p(x, y) = Σ_i α_i β_{y|i} p(x | i), with α in `weights` and β in `shares` (components, classes)."""

    weights: Floats
    shares: Floats
    densities: Any

    def expect(self, prepared: Any, codes: Ints | None = None) -> tuple[Floats, float]:
        """The E step: γ of shape (points, components), and the penalized log-likelihood."""
        densities: Densities = self.densities
        with np.errstate(divide="ignore"):
            logs = densities.log_densities(prepared) + np.log(self.weights)
            if codes is not None:
                logs[codes >= 0] += np.log(self.shares.T)[codes[codes >= 0]]
        largest = logs.max(axis=1, keepdims=True)
        gamma = np.exp(logs - largest)
        totals = gamma.sum(axis=1, keepdims=True)
        return gamma / totals, float((largest + np.log(totals)).sum() + densities.penalty)

    def scores(self, X: Floats) -> Floats:
        return self.expect(self.densities.prepare(X))[0] @ self.shares


def _likeliest(beliefs: Floats, codes: Ints) -> Ints:
    return np.where(codes >= 0, codes, beliefs.argmax(axis=1))


def _expect_step(number: int, beliefs: Floats, codes: Ints, before: Ints) -> Step:
    unlabeled = np.flatnonzero(codes < 0)
    if len(unlabeled) == 0:
        return Step("expect labeled", {"round": number})
    labels, leads = _likeliest(beliefs, codes), lead(beliefs)
    point = unlabeled[beliefs[unlabeled].max(axis=1).argmin()]
    belief = beliefs[point].max()
    say = {"round": number, "changed": (labels != before).sum(), "point": point, "belief": belief, "c": labels[point]}
    focus = Focus([point], [Text("{belief:.0%} for {c:class}", belief=belief, c=labels[point])])
    return Step("expect" if number > 1 else "expect first", say, labels=labels, confidence=leads, focus=focus)


def ranked_classes(values: Floats) -> list[Text]:
    """The three largest of one share per class."""
    return [Text("{belief:.1%} for {c:class}", belief=values[c], c=c) for c in np.argsort(-values, kind="stable")[:3]]


class EMClassifier(Classifier):
    """A subclass makes the first model and hands it, with its M step, to `_climb`."""

    tol: float
    max_iter: int
    _field: Mixture

    def predict_proba(self, X: Any) -> Floats:
        """p(y | x) for each class in `classes_`."""
        X = self._check_new(X)
        return self._field.scores(X)

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(_MOST_VALUES // X.shape[1], X, Text("Use fewer features, or a sample of the rows."))

    def _marks(self, model: Mixture) -> dict[str, Any]:
        """What shows the model's parameters, as arguments of `Step`."""
        raise NotImplementedError

    def _first_facts(self, model: Mixture, n_labeled: int) -> dict[str, Any]:
        """What the first model's sentence and formula say of its smoothing."""
        raise NotImplementedError

    def _facts(self, model: Mixture, before: Mixture) -> dict[str, Any]:
        """What the sentence of an M step says beside the likelihood."""
        raise NotImplementedError

    def _review(self, moved: float, n_labeled: int) -> None:
        """Warn of a doubtful result, given the share of the unlabeled points whose class EM has changed."""

    def _climb(
        self,
        data: Any,
        codes: Ints,
        model: Mixture,
        maximize: Callable[[Floats, Mixture], Mixture],
        m_key: str = "maximize",
    ) -> Steps:
        def shown(key: str, **say: Any) -> Step:
            return Step(key, say | {"ll": ll}, field=model, metrics={"log-likelihood": ll}, **self._marks(model))

        gamma, ll = model.expect(data, codes)
        n_labeled = int((codes >= 0).sum())
        yield lambda: shown(
            "start", labeled=n_labeled, components=len(model.weights), **self._first_facts(model, n_labeled)
        )
        labels, first_labels = codes, _likeliest(gamma @ model.shares, codes)
        history: list[float] = []
        for number in range(1, self.max_iter + 1):
            beliefs = gamma @ model.shares
            yield lambda: _expect_step(number, beliefs, codes, labels)
            labels, before, ll_before = _likeliest(beliefs, codes), model, ll
            model = maximize(gamma, model)
            gamma, ll = model.expect(data, codes)
            history.append(ll)
            yield lambda: shown(m_key, round=number, before=ll_before, **self._facts(model, before))
            if ll - ll_before <= self.tol * len(codes):
                break
        else:
            self.converged_ = False
            self._warn(Text("The likelihood was still rising after round {n}. Raise max_iter.", n=self.max_iter))
        self._field, self.weights_ = model, model.weights
        self.log_likelihoods_, self.n_iter_ = np.array(history), len(history)
        beliefs = gamma @ model.shares
        result = _likeliest(beliefs, codes)
        moved = int((result != first_labels).sum())
        self._review(moved / max(len(codes) - n_labeled, 1), n_labeled)
        yield lambda: Step(
            "converged" if self.converged_ else "stopped",
            {
                "round": number,
                "ll": ll,
                "penalty": abs(model.densities.penalty),
                "moved": moved,
            },
            labels=result,
            confidence=lead(beliefs),
        )
        return result

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        frame, given = log[index], int(log.given[point])
        reasons = []
        if given >= 0:
            reasons.append(Text("Its label is given, so in every round it counts wholly for {c:class}.", c=given))
        if not isinstance(frame.field, Mixture):
            return reasons or [Text("There is no model yet, so it has no class.")]
        x = log.X[[point]]
        beliefs = ranked_classes(frame.field.scores(x)[0])
        if given >= 0:
            reasons.append(Text("Without the label, this model would give it {beliefs}.", beliefs=beliefs))
        elif frame.key.startswith(("start", "maximize")):
            reasons.append(Text("This new model will give it {beliefs}.", beliefs=beliefs))
        else:
            reasons.append(Text("This model gives it {beliefs}.", beliefs=beliefs))
        return [*reasons, *cls._evidence(frame.field, x, given)]

    @staticmethod
    def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
        """The numbers behind the belief about one point, `x` of shape (1, features)."""
        raise NotImplementedError
