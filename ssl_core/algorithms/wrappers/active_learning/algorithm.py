"""Active learning by uncertainty sampling (section 13.1)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ssl_core.algorithms.wrappers.active_learning import inside as views
from ssl_core.algorithms.wrappers.active_learning import narration
from ssl_core.algorithms.wrappers.active_learning.oracle import NEW_CLASS, encode_answers
from ssl_core.algorithms.wrappers.learner_classifier import LearnerClassifier
from ssl_core.algorithms.wrappers.narration import USE_FEWER
from ssl_core.algorithms.wrappers.trainers import ColdTrainer, SvmTrainer, Trainer
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.learners import COST
from ssl_core.solvers.svm import STOPPED_SHORT, default_gamma
from ssl_core.steps import UNDECIDED, Steps

_MOST_POINTS = 100_000


@dataclass(eq=False, repr=False)
class UncertaintySampling(LearnerClassifier):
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
    estimator_ : classifier
        The last learner, which predicts indexes into `classes_`. A linear one also gives `coef_` and `intercept_`.
    transduction_ : ndarray of shape (n_samples,)
        The given labels, the answers, and the last learner's guesses for the other points.
    asked_ : ndarray of int
        The rows that the oracle answered, in order.
    pending_ : int or None
        The row that the oracle could not answer.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = views.VIEWS
    objective = staticmethod(views.objective)

    estimator: Any = "linear-svm"
    budget: int = 10
    random_state: Any = 0

    def fit(self, X: Any, y: Any = None, *, oracle: Any = None, **others: Any) -> Self:
        return super().fit(X, y, oracle=oracle, **others)

    def _ask(self, X: Floats, codes: Ints, oracle: Ints) -> Steps:
        trainer, y, Du = self._trainer(X), codes.copy(), codes < 0
        budget = min(self.budget, int(Du.sum()))
        tell = narration.Narrator(codes, oracle, budget, lambda: self._trainer(X), self.random_state)
        self.asked_, self.pending_ = np.empty(0, dtype=int), None
        yield tell.start
        h = trainer.fit(y)  # 1
        yield lambda: tell.fit(h, y)
        for t in range(1, budget + 1):  # 2, 7
            x = int(np.where(Du, h.lead(), np.inf).argmin())  # 3
            yield lambda: tell.ask(t, x)
            if oracle[x] == UNDECIDED:  # 4
                self.pending_ = x
                break
            Du[x], self.asked_ = False, np.append(self.asked_, x)
            if oracle[x] == NEW_CLASS:
                self._warn(narration.NEW_CLASS)
                yield lambda: tell.new_class(x)
                continue
            y[x] = oracle[x]  # 5
            yield lambda: tell.answer(x, h, y, Du)
            h = trainer.fit(y)  # 6
            yield lambda: tell.fit(h, y)
        else:
            yield lambda: tell.done(h, y)
        if not trainer.converged:
            self._warn_unconverged(STOPPED_SHORT)
        self._field = h.field
        return h.completing(y)  # 8

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_above(_MOST_POINTS, X, USE_FEWER)

    def _trainer(self, X: Floats) -> Trainer:
        if self.estimator == "linear-svm":
            # The cost follows the points' variance, so that the questions are the same at any scale.
            return SvmTrainer(X, len(self.classes_), COST * X.shape[1] * default_gamma(X))
        return ColdTrainer(X, self.estimator)

    def _steps(self, X: Floats, codes: Ints, oracle: Any = None) -> Steps:
        # Not a generator itself, so that a bad oracle is refused before the first step.
        return self._ask(X, codes, encode_answers(oracle, self.classes_, len(codes)))
