"""Self-training (exercise 13.8): a learner that is taught by its own guesses."""

from collections.abc import Generator
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from ssl_core.algorithms.svm.sides import starves_a_class
from ssl_core.algorithms.wrappers.self_training_guide import GUIDE
from ssl_core.algorithms.wrappers.trainers import (
    ColdTrainer,
    Opinion,
    SvmTrainer,
    Trainer,
    confidences_at,
    describe_confidences,
)
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.solvers.learners import make_learner
from ssl_core.solvers.svm import MOST_KERNEL_POINTS, STOPPED_SHORT, default_gamma
from ssl_core.steps import Event, Focus, Step, Steps
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.recording import Recording

_MOST_POINTS = 100_000
_MOST_POINTS_FOR_NEIGHBORS = 20_000
_MOST_ROUNDS = 1_000

_Rounds = Generator[Event, None, tuple[Ints, Opinion]]
"""A strategy. It returns the labels that it gave, and the learner that was last fitted on them."""


class SelfTraining(Classifier):
    """Fit a learner on the labels, let it pseudo-label other points, fit it again, and repeat.

    Parameters
    ----------
    estimator : str or scikit-learn classifier, optional
        "logistic", "linear-svm", "rbf-svm", "knn", "naive-bayes", "tree", or any classifier. By default, logistic
        regression for "confident" and the linear SVM otherwise. The two SVMs are those of `TSVM`: they see the
        features unscaled. A learner without `predict_proba` has the confidence 1 / (1 + exp(−2|f|)).
    strategy : {"confident", "all", "ramp"}, default="confident"
        "confident" adopts the surest guesses for good, as scikit-learn's `SelfTrainingClassifier` does with
        `max_iter=None`. "all" pseudo-labels every point, and relabels after each fit until nothing changes. "ramp"
        does that at each weight of the pseudo-labels, which doubles from Cu / Cl to 1.
    threshold : float, default=0.75
        "confident" adopts the guesses whose confidence is above this.
    k_best : int, optional
        Adopt this many of the surest guesses each round, whatever their confidence.
    c_labeled : float, default=1.0
        Cl, an SVM's cost of a labeled point's slack.
    c_unlabeled : float, default=1e-4
        The first Cu of "ramp".

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given labels and the pseudo-labels. A point that was never adopted has the last learner's prediction.
    labeled_iter_ : ndarray of shape (n_samples,)
        The round that gave each point its last pseudo-label: 0 for a given label, -1 if it was never adopted.
    n_iter_ : int
        The number of rounds, each of which is one fit with pseudo-labels.
    """

    guide = GUIDE

    def __init__(
        self,
        estimator: Any = None,
        strategy: str = "confident",
        threshold: float = 0.75,
        k_best: int | None = None,
        c_labeled: float = 1.0,
        c_unlabeled: float = 1e-4,
    ) -> None:
        self.estimator = estimator
        self.strategy = strategy
        self.threshold = threshold
        self.k_best = k_best
        self.c_labeled = c_labeled
        self.c_unlabeled = c_unlabeled

    def _learner(self) -> Any:
        if self.estimator is not None:
            return self.estimator
        return "logistic" if self.strategy == "confident" else "linear-svm"

    @available_if(lambda self: hasattr(make_learner(self._learner()), "predict_proba"))
    def predict_proba(self, X: Any) -> Floats:
        """The last learner's probabilities, if it has any."""
        X = self._check_new(X)
        return self._field.scores(X)

    def _check(self, X: Floats, codes: Ints) -> None:
        learner = self._learner()
        limit = {"rbf-svm": MOST_KERNEL_POINTS, "knn": _MOST_POINTS_FOR_NEIGHBORS}.get(str(learner), _MOST_POINTS)
        self._refuse_above(limit, X, Text("Use fewer points, or label propagation."))
        takes_weights = learner != "knn" and has_fit_parameter(make_learner(learner), "sample_weight")
        if self.strategy == "ramp" and not takes_weights:
            raise InputError("This learner cannot weigh its points, as 'ramp' needs. Change the learner or strategy.")
        fewest = -(-int((codes < 0).sum()) // _MOST_ROUNDS)
        if self.strategy == "confident" and self.k_best is not None and self.k_best < fewest:
            raise InputError(
                "That would take over {rounds} rounds. Set k_best to {k} or more.", rounds=_MOST_ROUNDS, k=fewest
            )

    def _trainer(self, X: Floats) -> Trainer:
        learner = self._learner()
        if learner in ("linear-svm", "rbf-svm"):
            return SvmTrainer(X, len(self.classes_), self.c_labeled, default_gamma(X) if learner == "rbf-svm" else None)
        return ColdTrainer(X, learner)

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        trainer, unlabeled = self._trainer(X), codes < 0
        self.n_iter_, self.labeled_iter_ = 0, np.where(unlabeled, -1, 0)
        counts = {"labeled": (~unlabeled).sum(), "unlabeled": unlabeled.sum()}
        yield Step("start", counts, labels=codes)
        opinion = trainer.fit(codes)
        yield lambda: _fitted("fit", opinion, codes, **counts)
        if not unlabeled.any():
            self._field = opinion.field
            yield Step("plain")
            return codes

        strategy = self._adopt_surest if self.strategy == "confident" else self._relabel_all
        labels, opinion = yield from strategy(trainer, codes, opinion)
        left = np.flatnonzero(labels < 0)
        result = np.where(labels < 0, opinion.guesses(), labels)
        self._field = opinion.field
        self._review(trainer, codes, result)
        yield lambda: Step(
            "done with leftovers" if len(left) else "done",
            {"rounds": self.n_iter_, "left": len(left)},
            labels=result,
            focus=Focus(left),
        )
        return result

    def _adopt_surest(self, trainer: Trainer, codes: Ints, opinion: Opinion) -> _Rounds:
        labels = codes.copy()
        while len(waiting := np.flatnonzero(labels < 0)):
            sureness = opinion.sureness()[waiting]
            if self.k_best is None:
                places = np.flatnonzero(sureness > self.threshold)
            else:
                places = np.argpartition(-sureness, min(self.k_best, len(waiting) - 1))[: self.k_best]
            say = {"waiting": len(waiting), "n": len(places), "threshold": self.threshold, "round": self.n_iter_ + 1}
            if len(places) == 0:
                if self.n_iter_ == 0:
                    self._warn(
                        Text("No guess is above the threshold, so this is the plain learner. Lower the threshold.")
                    )
                yield Step("none sure", say, metrics={"changed": 0})
                break
            picked = waiting[places]
            yield Step(
                "pick" if self.k_best is None else "pick best",
                say | {"least": sureness[places].min()},
                focus=Focus(picked),
            )
            self.n_iter_ += 1
            labels[picked], self.labeled_iter_[picked] = opinion.guesses()[picked], self.n_iter_
            yield Step("adopt", say, labels=labels, focus=Focus(picked), metrics={"changed": len(picked)})
            opinion = trainer.fit(labels)
            yield lambda: _fitted("refit", opinion, codes, pseudo=(self.labeled_iter_ > 0).sum())
        return labels, opinion

    def _relabel_all(self, trainer: Trainer, codes: Ints, opinion: Opinion) -> _Rounds:
        unlabeled, ramps = codes < 0, self.strategy == "ramp"
        labels = np.where(unlabeled, opinion.guesses(), codes)
        self.labeled_iter_[unlabeled] = 1
        yield Step("label all", {"n": unlabeled.sum()}, labels=labels)
        c_unlabeled = min(self.c_unlabeled, self.c_labeled) if ramps else self.c_labeled
        while True:
            weights = np.where(unlabeled, c_unlabeled / self.c_labeled, 1.0) if ramps else None
            say = {"pseudo": unlabeled.sum(), "cu": c_unlabeled, "cl": self.c_labeled}
            seen = set()
            for round_number in count(1):
                self.n_iter_ += 1
                opinion = trainer.fit(labels, weights)
                yield lambda: _fitted("refit weighted" if ramps else "refit", opinion, codes, **say)
                guesses = opinion.guesses()
                changed = np.flatnonzero(unlabeled & (guesses != labels))
                if len(changed) == 0:
                    break
                if (labeling := hash(labels.tobytes())) in seen or round_number == _MOST_ROUNDS:
                    self.converged_ = False
                    self._warn(Text("The pseudo-labels did not settle, so the relabeling was cut short."))
                    yield Step("unsettled", {"rounds": round_number})
                    break
                seen.add(labeling)
                labels[changed], self.labeled_iter_[changed] = guesses[changed], self.n_iter_ + 1
                yield Step(
                    "relabel",
                    {"n": len(changed)},
                    labels=labels,
                    focus=Focus(changed),
                    metrics={"changed": len(changed)},
                )
            if c_unlabeled == self.c_labeled:
                if len(changed) == 0:
                    yield Step("settled", metrics={"changed": 0})
                return labels, opinion
            c_unlabeled = min(2 * c_unlabeled, self.c_labeled)
            key = "double" if c_unlabeled < self.c_labeled else "reach"
            yield Step(key, {"cu": c_unlabeled}, metrics={"changed": 0})

    def _review(self, trainer: Trainer, codes: Ints, result: Ints) -> None:
        if not trainer.converged:
            self.converged_ = False
            self._warn(STOPPED_SHORT)
        if isinstance(trainer, SvmTrainer) and starves_a_class(codes, result):
            self._warn(
                Text("A class got almost no unlabeled points. If that is wrong, standardize the features or raise Cl.")
            )

    @classmethod
    def explain(cls, log: "Recording", index: int, point: int) -> list[Text]:
        field = log[index].field
        if field is None:
            return [] if log.given[point] >= 0 else [Text("It has no pseudo-label yet: the labeled points come first.")]
        reasons = describe_confidences(field, log.X[point])
        if log.given[point] >= 0:
            return reasons
        changes = [change for change in log.history(point) if change[0] <= index]
        if not changes:
            return [*reasons, Text("It has no pseudo-label yet, so it plays no part in the fit.")]
        step, label = changes[-1]
        then = log[step]
        assert then.field is not None
        say = {"c": label, "step": step + 1, "confidence": confidences_at(then.field, log.X[point])[label]}
        if then.key == "adopt":
            reasons.append(
                Text("It was adopted for good as {c:class} at step {step}, with confidence {confidence}.", **say)
            )
        elif then.key == "done with leftovers":
            reasons.append(Text("It was never sure enough to be adopted, so it takes the last learner's guess."))
        else:
            reasons.append(Text("It became {c:class} at step {step}, with confidence {confidence}.", **say))
        return reasons


def _fitted(key: str, opinion: Opinion, codes: Ints, **say: Any) -> Step:
    sureness = opinion.sureness()[codes < 0]
    metrics = {"confidence": sureness.mean()} if len(sureness) else {}
    return Step(key, say | metrics, confidence=opinion.lead(), field=opinion.field, metrics=metrics)
