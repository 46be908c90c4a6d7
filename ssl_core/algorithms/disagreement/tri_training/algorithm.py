"""Tri-training (Zhou and Li 2005b)."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state

from ssl_core.algorithms.disagreement.committee import Member, Vote
from ssl_core.algorithms.disagreement.narration import MOST_POINTS_IF_SLOW, SLOW_LEARNERS, USE_FASTER
from ssl_core.algorithms.disagreement.tri_training import inside as tri_training_inside
from ssl_core.algorithms.disagreement.tri_training import narration
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.solvers.learners import fit_learner, make_learner
from ssl_core.steps import Steps

_CHANCE = Fraction(1, 2)


@dataclass(eq=False, repr=False)
class TriTraining(Classifier):
    """Three learners of one kind. Where two agree they teach the third, if their error allows. They predict by vote.

    Parameters
    ----------
    estimator : str or classifier, default="logistic"
        "logistic", "linear-svm", "rbf-svm", "knn", "naive-bayes", "tree", or any scikit-learn classifier.
    max_iter : int, default=30
        The most rounds. A learner changes only when its teachers' error falls, so a run seldom needs five.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given label, or else the vote. Confidence breaks a tie among three classes.
    estimators_ : list of three classifiers
        They predict indexes into `classes_`.
    n_accepted_ : ndarray of shape (3,)
        How many pseudo-labeled points each learner was last trained on.
    n_iter_ : int
        The rounds, with the last, in which no learner accepts anything.
    """

    guide = narration.GUIDE
    explain = staticmethod(narration.explain)
    inside = tri_training_inside.VIEWS

    estimator: Any = "logistic"
    max_iter: int = 30
    random_state: Any = 0

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        random = check_random_state(self.random_state)
        D_l, D_u = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
        learners = [make_learner(self.estimator, random.randint(2**31 - 1)) for _ in range(3)]
        h: dict[int, Member] = {}
        votes = np.zeros((3, len(codes)), dtype=int)
        tell = narration.Narrator(codes, h, votes)

        def train(i: int, rows: Ints, labels: Ints) -> None:
            h[i] = Member(fit_learner(clone(learners[i]), X[rows], labels))
            votes[i] = h[i].predict(X)

        for i in range(3):  # 1
            sample = bootstrap(codes, random)
            train(i, sample, codes[sample])
            yield lambda: tell.bootstrap(i, sample)
        last_e, last_l, self.n_accepted_ = [_CHANCE] * 3, [0] * 3, np.zeros(3, dtype=int)  # 2: e′ and l′
        yield tell.start
        for t in range(1, self.max_iter + 1):  # 3
            accepted = {}
            for i, j, k in ((0, 1, 2), (1, 0, 2), (2, 0, 1)):  # 4
                L = D_u[votes[j, D_u] == votes[k, D_u]]  # 5
                e = joint_error(votes[j, D_l], votes[k, D_l], codes[D_l])  # 6
                yield lambda: tell.offer(t, i, e, L)
                verdict, n, last_l[i] = judge(e, len(L), last_e[i], last_l[i])  # 7-13
                taken = L if n == len(L) else random.permutation(L)[:n]
                yield lambda: tell.verdict(verdict, i, e, L, taken, last_e[i], last_l[i])
                if n:
                    accepted[i] = np.concatenate([D_l, taken]), np.concatenate([codes[D_l], votes[j, taken]])
                    last_e[i], last_l[i], self.n_accepted_[i] = e, n, n  # 16
            if not accepted:  # 17
                break
            for i, (rows, labels) in accepted.items():  # 14
                train(i, rows, labels)  # 15
            yield lambda: tell.retrain(t, list(accepted))
        else:
            self._warn_unconverged(*narration.still_changing(t))
        self._field = Vote(list(h.values()))  # 18
        self.estimators_, self.n_iter_ = [member.model for member in h.values()], t
        scores = self._field.scores(X)
        y_hat = np.where(codes >= 0, codes, scores.argmax(axis=1))
        yield lambda: tell.vote(t, self._field, scores, y_hat, self.converged_)
        return y_hat

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the three votes."""
        X = self._check_new(X)
        shares = self._field.scores(X)
        return shares / shares.sum(axis=1, keepdims=True)

    def _takes_sparse(self) -> bool:
        return True

    def counterpart(self) -> Any:
        return make_learner(self.estimator)

    def _check(self, X: Floats, codes: Ints) -> None:
        if self.estimator in SLOW_LEARNERS:
            self._refuse_above(MOST_POINTS_IF_SLOW, X, USE_FASTER)


def judge(e: Fraction, offered: int, last_e: Fraction, last_l: int) -> tuple[str, int, int]:
    """The verdict, how many offered points to take, and l′. Fractions keep floor and ceil exact."""
    if e >= last_e:  # 7
        return "no better", 0, last_l
    last_l = last_l or floor(e / (last_e - e) + 1)  # 8
    if offered <= last_l:  # 9
        return "too few", 0, last_l
    if e * offered < last_e * last_l:  # 10
        return "accept", offered, last_l
    if last_l > e / (last_e - e):  # 11
        return "accept some", ceil(last_e * last_l / e - 1), last_l  # 12
    return "too noisy", 0, last_l  # 13


def joint_error(first: Ints, second: Ints, truth: Ints) -> Fraction:
    """How often two learners are wrong where they agree. If they never do, they are no better than chance."""
    agree = first == second
    return Fraction(int((agree & (first != truth)).sum()), int(agree.sum())) if agree.any() else _CHANCE


def bootstrap(codes: Ints, random: np.random.RandomState) -> Ints:
    """As many labeled rows as there are, drawn with replacement; the first draws are one from each class."""
    labeled = np.flatnonzero(codes >= 0)
    firsts = [random.choice(labeled[codes[labeled] == c]) for c in range(codes.max() + 1)]
    return np.concatenate([firsts, random.choice(labeled, len(labeled) - len(firsts))])
