"""Active learning by uncertainty sampling (section 13.1)."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils import check_random_state

from ssl_core import labels as label_coding
from ssl_core.algorithms.wrappers.active_learning_guide import GUIDE
from ssl_core.algorithms.wrappers.trainers import ColdTrainer, Opinion, SvmTrainer, Trainer, describe_confidences
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.estimator import Classifier
from ssl_core.solvers.learners import COST
from ssl_core.solvers.svm import STOPPED_SHORT, default_gamma
from ssl_core.steps import UNDECIDED, Focus, Ring, Step, Steps
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_POINTS = 100_000
_RANDOM_RUNS = 5
_NEW_CLASS = -2
"""An answer that is none of the labeled classes."""


class UncertaintySampling(Classifier):
    """Active learning: fit, ask an oracle for the class of the least certain point, and repeat.

    Call `fit(X, y, oracle=answers)`, where `answers` is like `y`, with None or NaN where the oracle does not know.
    The run stops at the first question that has no answer, and names it in `pending_`. Add that answer and fit again:
    the same questions come in the same order.

    Parameters
    ----------
    estimator : str or scikit-learn classifier, default="linear-svm"
        "logistic", "linear-svm", "rbf-svm", "knn", "naive-bayes", "tree", or any classifier.
    budget : int, default=10
        The most questions to ask.
    random_state : int, optional, default=0
        Seeds the random questions that a recorded run is compared with. The fit does not depend on it.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given labels, the answers, and the last learner's guesses for the other points.
    asked_ : ndarray of int
        The rows that the oracle answered, in order.
    pending_ : int or None
        The row that the oracle could not answer.
    """

    guide = GUIDE

    def __init__(self, estimator: Any = "linear-svm", budget: int = 10, random_state: Any = 0) -> None:
        self.estimator = estimator
        self.budget = budget
        self.random_state = random_state

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(_MOST_POINTS, X, Text("Use fewer points, or label propagation."))

    def _trainer(self, X: Floats) -> Trainer:
        if self.estimator == "linear-svm":
            # The cost follows the points' spread, so that the questions are the same at any scale.
            return SvmTrainer(X, len(self.classes_), COST * X.shape[1] * default_gamma(X))
        return ColdTrainer(X, self.estimator)

    def _steps(self, X: Floats, codes: Ints, oracle: Any = None) -> Steps:
        # Not a generator itself, so that a bad oracle is refused before the first step.
        return self._ask(X, codes, self._encode_answers(oracle, len(X)))

    def _encode_answers(self, oracle: Any, n_points: int) -> Ints:
        answers = np.full(n_points, UNDECIDED)
        if oracle is None:
            return answers
        oracle = label_coding.as_column(oracle)
        if len(oracle) != n_points:
            raise InputError("There are {n} points but {answers} entries in oracle.", n=n_points, answers=len(oracle))
        known = ~label_coding.unlabeled_rows(oracle, bool(label_coding.is_minus_one(self.classes_).any()))
        index = {name: code for code, name in enumerate(self.classes_.tolist())}
        answers[known] = [index.get(name, _NEW_CLASS) for name in oracle[known].tolist()]
        return answers

    def _ask(self, X: Floats, codes: Ints, answers: Ints) -> Steps:
        trainer, labels, unasked = self._trainer(X), codes.copy(), codes < 0
        budget = min(self.budget, int(unasked.sum()))
        judge = _Judge(codes, answers, budget, self._random_runs(X, codes, answers, budget))
        self.asked_, self.pending_ = np.empty(0, dtype=int), None
        counts = {"labeled": (~unasked).sum(), "unlabeled": unasked.sum(), "budget": budget}
        yield Step("start", counts, labels=codes)
        opinion = trainer.fit(labels)
        yield lambda: judge.fitted("fit", opinion, labels)

        for number in range(1, budget + 1):
            point = int(np.where(unasked, opinion.lead(), np.inf).argmin())
            say = {"i": point, "number": number, "budget": budget, **_two_likeliest(opinion, point)}
            if answers[point] == UNDECIDED:
                self.pending_ = point
                yield Step("wait", say, focus=Focus([point], [Text("Which class?")], asks=True))
                break
            yield Step("ask", say, focus=Focus([point], [Text("Which class?")]))
            unasked[point], self.asked_ = False, np.append(self.asked_, point)
            if answers[point] == _NEW_CLASS:
                self._warn(Text("The oracle named a class that no labeled point has. Label one point of each class."))
                yield Step("new class", say, focus=Focus([point]))
                continue
            labels[point] = answers[point]
            yield lambda: _answered(point, opinion, labels, (codes < 0) & ~unasked)
            opinion = trainer.fit(labels)
            yield lambda: judge.fitted("refit", opinion, labels)
        else:
            yield judge.summary

        if not trainer.converged:
            self.converged_ = False
            self._warn(STOPPED_SHORT)
        self._field = opinion.field
        return _completed(labels, opinion)

    def _random_runs(self, X: Floats, codes: Ints, answers: Ints, budget: int) -> Iterator[list[Ints]]:
        """Several runs that ask at random: their labelings after no answer, after one, and so on."""
        random, trainer = check_random_state(self.random_state), self._trainer(X)
        answerable = np.flatnonzero((codes < 0) & (answers >= 0))
        orders = [random.permutation(answerable)[:budget] for _ in range(_RANDOM_RUNS)]
        yield [_completed(codes, trainer.fit(codes))]
        for asked in range(1, budget + 1):
            labelings = []
            for order in orders:
                labels = codes.copy()
                labels[order[:asked]] = answers[order[:asked]]
                labelings.append(_completed(labels, trainer.fit(labels)))
            yield labelings

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        field = log[index].field
        if field is None:
            return [] if log.given[point] >= 0 else [Text("Nobody has asked about it yet.")]
        reasons = describe_confidences(field, log.X[point])
        if log.given[point] >= 0:
            return reasons
        for step, entry in enumerate(log.entries[: index + 1]):
            if entry.key in ("ask", "wait") and entry.say["i"] == point:
                say = {"number": entry.say["number"], "step": step + 1}
                return [*reasons, Text("It was the least certain point at step {step}: question {number}.", **say)]
        return [*reasons, Text("Nobody has asked about it, so its class is the learner's guess.")]


def _completed(labels: Ints, opinion: Opinion) -> Ints:
    return np.where(labels >= 0, labels, opinion.guesses())


def _two_likeliest(opinion: Opinion, point: int) -> dict[str, Any]:
    confidences = opinion.confidences[point]
    first, second = np.argsort(-confidences, kind="stable")[:2].tolist()
    return {"c1": first, "c2": second, "p1": confidences[first], "p2": confidences[second]}


def _answered(point: int, opinion: Opinion, labels: Ints, asked: Mask) -> Step:
    answer, guess = int(labels[point]), int(opinion.confidences[point].argmax())
    return Step(
        "confirm" if answer == guess else "correct",
        {"i": point, "c": answer, "guess": guess},
        labels=_completed(labels, opinion),
        confidence=np.where(labels >= 0, 1, opinion.lead()),
        ring=Ring(Text("answered by the oracle"), asked),
        focus=Focus([point], [Text("{c:class}", c=answer)]),
    )


class _Judge:
    """Tells of each fit, and scores it beside asking at random. `fit()` never calls it."""

    def __init__(self, codes: Ints, answers: Ints, budget: int, random_runs: Iterator[list[Ints]]) -> None:
        self._unlabeled, self._random_runs = codes < 0, random_runs
        self._judged = np.flatnonzero(self._unlabeled & (answers != UNDECIDED))
        self._truth = answers[self._judged]
        # A few answers that were given by hand say nothing about accuracy.
        self._knows_truth = len(self._judged) > max(budget, self._unlabeled.sum() / 2)
        self._say: dict[str, Any] = {}

    def fitted(self, key: str, opinion: Opinion, labels: Ints) -> Step:
        guesses, known = _completed(labels, opinion), labels >= 0
        metrics = {"confidence": opinion.sureness()[self._unlabeled].mean()} if self._unlabeled.any() else {}
        if self._knows_truth:
            metrics |= {"active": self._accuracy([guesses]), "random": self._accuracy(next(self._random_runs))}
        self._say = {
            "labeled": known.sum(),
            "answers": (known & self._unlabeled).sum(),
            "runs": _RANDOM_RUNS,
            **metrics,
        }
        return Step(
            "refit and compare" if key == "refit" and self._knows_truth else key,
            self._say,
            labels=guesses,
            confidence=np.where(known, 1, opinion.lead()),
            field=opinion.field,
            metrics=metrics,
        )

    def summary(self) -> Step:
        if not self._unlabeled.any():
            return Step("plain")
        return Step("done and compare" if self._knows_truth else "done", self._say)

    def _accuracy(self, labelings: list[Ints]) -> float:
        return float(np.mean([labels[self._judged] == self._truth for labels in labelings]))
