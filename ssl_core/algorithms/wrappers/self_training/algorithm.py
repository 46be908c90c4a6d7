"""Self-training (exercise 13.8): a learner that is taught by its own guesses."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from ssl_core.algorithms.svm.sides import starves_a_class
from ssl_core.algorithms.wrappers.learner_classifier import LearnerClassifier
from ssl_core.algorithms.wrappers.narration import USE_FEWER
from ssl_core.algorithms.wrappers.self_training import inside as views
from ssl_core.algorithms.wrappers.self_training import limits, narration
from ssl_core.algorithms.wrappers.trainers import ColdTrainer, Opinion, SvmTrainer, Trainer
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO, is_auto
from ssl_core.solvers.svm import STOPPED_SHORT, default_gamma
from ssl_core.steps import Event, Steps

_Rounds = Generator[Event, None, Opinion]
"""A strategy fills in `y_hat`, and returns the last learner `h`."""


@dataclass(eq=False, repr=False)
class SelfTraining(LearnerClassifier):
    """Fit a learner on the labels, let it pseudo-label other points, fit it again, and repeat.

    Parameters
    ----------
    estimator : str or scikit-learn classifier, default="auto"
        "logistic", "linear-svm", "rbf-svm", "knn", "naive-bayes", "tree", or any classifier. "auto" is logistic
        regression for "confident" and the linear SVM otherwise. The two SVMs are those of `TSVM`: they see the
        features unscaled. A learner without `predict_proba` has the confidence 1 / (1 + exp(−2|f|)).
        With a Pipeline that starts from raw text, `X` is a list of strings.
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
    estimator_ : classifier
        The last learner, which predicts indexes into `classes_`. A linear one also gives `coef_` and `intercept_`.
    transduction_ : ndarray of shape (n_samples,)
        The given labels and the pseudo-labels. A point that was never adopted has the last learner's prediction.
    labeled_iter_ : ndarray of shape (n_samples,)
        The round that gave each point its last pseudo-label: 0 for a given label, -1 if it was never adopted.
    n_iter_ : int
        The number of rounds, each of which is one fit with pseudo-labels.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    estimator: Any = AUTO
    strategy: str = "confident"
    threshold: float = 0.75
    k_best: int | None = None
    c_labeled: float = 1.0
    c_unlabeled: float = 1e-4

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        trainer, tell, y_hat = self._trainer(X), narration.Narrator(self, codes), codes.copy()
        self.n_iter_, self.labeled_iter_ = 0, np.where(codes < 0, -1, 0)
        yield tell.start
        h = trainer.fit(y_hat)  # 1
        yield lambda: tell.fit(h)
        if (codes < 0).any():
            strategy = self._adopt_surest if self.strategy == "confident" else self._relabel_all
            h = yield from strategy(trainer, h, y_hat, tell)
        self._field, result = h.field, h.completing(y_hat)  # 9
        if not trainer.converged:
            self._warn_unconverged(STOPPED_SHORT)
        if isinstance(trainer, SvmTrainer) and starves_a_class(codes, result):
            self._warn(*narration.starved(X, self.strategy))
        yield lambda: tell.done(y_hat, result)
        return result

    def _adopt_surest(self, trainer: Trainer, h: Opinion, y_hat: Ints, tell: narration.Narrator) -> _Rounds:
        while len(Du := np.flatnonzero(y_hat < 0)):  # 2
            p = h.sureness()[Du]  # 3
            k = self.k_best
            surest = Du[p > self.threshold] if k is None else Du[np.argpartition(-p, min(k, len(Du) - 1))[:k]]
            yield lambda: tell.pick(surest)
            if len(surest) == 0:  # 7
                break
            self.n_iter_ += 1
            y_hat[surest], self.labeled_iter_[surest] = h.guesses()[surest], self.n_iter_  # 4
            yield lambda: tell.adopt(surest, y_hat)
            h = trainer.fit(y_hat)  # 6
            yield lambda: tell.refit(h)
        if self.n_iter_ == 0:
            self._warn(narration.NONE_SURE, narration.lower_threshold(p))
        return h

    def _relabel_all(self, trainer: Trainer, h: Opinion, y_hat: Ints, tell: narration.Narrator) -> _Rounds:
        Du, ramps, Cl = y_hat < 0, self.strategy == "ramp", self.c_labeled
        y_hat[Du], self.labeled_iter_[Du] = h.guesses()[Du], 1  # 3, 5
        yield lambda: tell.label_all(y_hat)
        Cu = min(self.c_unlabeled, Cl) if ramps else Cl
        seen = limits.Labelings()
        while True:  # 2
            self.n_iter_ += 1
            h = trainer.fit(y_hat, np.where(Du, Cu / Cl, 1.0) if ramps else None)  # 6
            yield lambda: tell.refit(h, cu=Cu, cl=Cl)
            guesses = h.guesses()  # 3
            if len(changed := np.flatnonzero(Du & (guesses != y_hat))):  # 7
                if seen.may_go_on(y_hat):
                    y_hat[changed], self.labeled_iter_[changed] = guesses[changed], self.n_iter_ + 1  # 5
                    yield lambda: tell.relabel(changed, y_hat)
                    continue
                self._warn_unconverged(narration.UNSETTLED)
                yield lambda: tell.unsettled(seen.rounds)
            if Cu == Cl:  # 8
                break
            Cu, seen = min(2 * Cu, Cl), limits.Labelings()
            yield lambda: tell.higher_weight(Cu)
        if len(changed) == 0:
            yield tell.settled
        return h

    def _learner(self) -> Any:
        if not is_auto(self.estimator):
            return self.estimator
        return "logistic" if self.strategy == "confident" else "linear-svm"

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        if is_auto(self.estimator):  # Not by `_choose`, since `estimator_` is the fitted learner.
            self.chosen_["estimator"] = self._learner()

    def _as_points(self, X: Any, reset: bool) -> Any:
        """A Pipeline may start from raw text, which is passed on as it is."""
        if isinstance(self.estimator, Pipeline) and _is_text(X):
            return np.array(list(X), dtype=object)
        return super()._as_points(X, reset)

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(limits.most_points(self._learner()), X, USE_FEWER)
        if self.strategy == "ramp":
            limits.require_weights(self._learner())
        elif self.strategy == "confident" and self.k_best is not None:
            limits.require_few_rounds(self.k_best, int((codes < 0).sum()))

    def _trainer(self, X: Floats) -> Trainer:
        learner = self._learner()
        if learner in ("linear-svm", "rbf-svm"):
            return SvmTrainer(X, len(self.classes_), self.c_labeled, default_gamma(X) if learner == "rbf-svm" else None)
        return ColdTrainer(X, learner)


def _is_text(X: Any) -> bool:
    is_one_column = isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1
    return is_one_column and all(isinstance(document, str | bytes) for document in X)
