"""Tri-training (Zhou and Li 2005b)."""

from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state

from ssl_core.algorithms.disagreement.committee import NAMES, CommitteeClassifier, Member, Vote, opinions
from ssl_core.algorithms.disagreement.tri_training_guide import GUIDE
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.recording import Recording
from ssl_core.solvers.learners import fit_learner, make_learner
from ssl_core.steps import CLEAR, UNDECIDED, Boundaries, Focus, Ring, Step, Steps
from ssl_core.text import Text

_CHANCE = Fraction(1, 2)


class Verdict(NamedTuple):
    key: str
    """The step that tells it."""
    taken: int
    last_size: int
    """l′, which the rule sets when it first meets a better error."""


def judge(error: Fraction, offered: int, last_error: Fraction, last_size: int) -> Verdict:
    """How many offered points a learner takes: more than last time, yet with fewer expected mistakes, e|L| < e′l′.

    The errors are exact, because the rule rounds quotients that are often whole numbers.
    """
    if error >= last_error:
        return Verdict("no better", 0, last_size)
    break_even = error / (last_error - error)
    last_size = last_size or floor(break_even + 1)
    if offered <= last_size:
        return Verdict("too few", 0, last_size)
    if error * offered < last_error * last_size:
        return Verdict("accept", offered, last_size)
    if last_size > break_even:
        return Verdict("accept some", ceil(last_error * last_size / error - 1), last_size)
    return Verdict("too noisy", 0, last_size)


def joint_error(first: Ints, second: Ints, truth: Ints) -> Fraction:
    """How often two learners are wrong where they agree. If they never do, they are no better than chance."""
    agree = first == second
    return Fraction(int((agree & (first != truth)).sum()), int(agree.sum())) if agree.any() else _CHANCE


def bootstrap(codes: Ints, random: np.random.RandomState) -> Ints:
    """As many labeled rows as there are, drawn with replacement; the first draws are one from each class."""
    labeled = np.flatnonzero(codes >= 0)
    firsts = [random.choice(labeled[codes[labeled] == c]) for c in range(codes.max() + 1)]
    return np.concatenate([firsts, random.choice(labeled, len(labeled) - len(firsts))])


def _bootstrap_step(i: int, sample: Ints, boundaries: Boundaries) -> Step:
    rows, counts = np.unique(sample, return_counts=True)
    focus = Focus(rows, [Text("× {n}", n=n) for n in counts])
    say = {"h": NAMES[i], "labeled": len(sample), "distinct": len(rows)}
    return Step("bootstrap", say, boundaries=boundaries, focus=focus)


class TriTraining(CommitteeClassifier):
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

    guide = GUIDE

    def __init__(self, estimator: Any = "logistic", max_iter: int = 30, random_state: Any = 0) -> None:
        self.estimator = estimator
        self.max_iter = max_iter
        self.random_state = random_state

    def counterpart(self) -> Any:
        return make_learner(self.estimator)

    def _check(self, X: Floats, codes: Ints) -> None:
        self._refuse_slow([self.estimator], X)

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        random = check_random_state(self.random_state)
        labeled, unlabeled = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
        learners = [make_learner(self.estimator, random.randint(2**31 - 1)) for _ in range(3)]
        members: dict[int, Member] = {}
        votes = np.zeros((3, len(X)), dtype=int)

        def train(i: int, rows: Ints, labels: Ints) -> None:
            members[i] = Member(fit_learner(clone(learners[i]), X[rows], labels))
            votes[i] = members[i].predict(X)

        def boundaries(active: int | None = None) -> Boundaries:
            return Boundaries(list(members.values()), NAMES[: len(members)], active, True)

        def standing(key: str, **say: Any) -> Step:
            """The points on which all three agree take that class; the others are in dispute."""
            disputed = (votes != votes[0]).any(axis=0) & (codes < 0)
            labels = np.where(codes >= 0, codes, np.where(disputed, UNDECIDED, votes[0]))
            metrics = {"disputed": disputed.sum()}
            return Step(key, say | metrics, labels=labels, boundaries=boundaries(), ring=CLEAR, metrics=metrics)

        def offer(i: int, j: int, k: int, say: dict[str, Any]) -> Step:
            labels = np.where(codes >= 0, codes, np.where(votes[j] == votes[k], votes[j], UNDECIDED))
            outvoted = (codes < 0) & (labels >= 0) & (labels != votes[i])
            return Step(
                "offer",
                say | {"j": j + 1, "k": k + 1, "first": NAMES[j], "second": NAMES[k], "outvoted": outvoted.sum()},
                labels=labels,
                boundaries=boundaries(i),
                ring=Ring(Text("two outvote one"), outvoted),
                metrics={f"error {i + 1}": say["error"]},
            )

        for i in range(3):
            sample = bootstrap(codes, random)
            train(i, sample, codes[sample])
            yield lambda: _bootstrap_step(i, sample, boundaries(i))
        yield lambda: standing("start" if len(labeled) > len(self.classes_) else "start alike")

        last_errors, last_sizes, self.n_accepted_ = [_CHANCE] * 3, [0] * 3, np.zeros(3, dtype=int)
        for number in range(1, self.max_iter + 1):
            lessons = {}
            for i, (j, k) in enumerate(((1, 2), (0, 2), (0, 1))):
                error = joint_error(votes[j, labeled], votes[k, labeled], codes[labeled])
                offered = unlabeled[votes[j, unlabeled] == votes[k, unlabeled]]
                say = {"h": NAMES[i], "error": float(error), "offered": len(offered)}
                yield lambda: offer(i, j, k, say | {"round": number})
                verdict = judge(error, len(offered), last_errors[i], last_sizes[i])
                taken = offered if verdict.taken == len(offered) else random.permutation(offered)[: verdict.taken]
                last_sizes[i] = verdict.last_size
                noise, limit = error * len(taken), last_errors[i] * last_sizes[i]
                yield lambda: Step(
                    verdict.key,
                    say
                    | {"last_error": float(last_errors[i]), "last_size": last_sizes[i], "taken": len(taken)}
                    | {"noise": float(noise), "limit": float(limit), "spare": float(limit - noise)},
                    focus=Focus(taken) if verdict.key == "accept some" else None,
                )
                if len(taken):
                    lessons[i] = taken, votes[j, taken]
                    last_errors[i], last_sizes[i], self.n_accepted_[i] = error, len(taken), len(taken)
            if not lessons:
                break
            for i, (rows, labels) in lessons.items():
                train(i, np.concatenate([labeled, rows]), np.concatenate([codes[labeled], labels]))
            yield lambda: standing("retrain", round=number, learners=[NAMES[i] for i in lessons])
        else:
            self.converged_ = False
            self._warn(Text("A learner was still changing in round {n}. Raise max_iter.", n=self.max_iter))

        self._field = Vote(list(members.values()))
        self.estimators_, self.n_iter_ = [member.model for member in members.values()], number
        scores = self._field.scores(X)
        result = np.where(codes >= 0, codes, scores.argmax(axis=1))
        yield lambda: Step(
            "vote" if self.converged_ else "stopped",
            {"round": number, "split": (votes != votes[0])[:, unlabeled].any(axis=0).sum()},
            labels=result,
            confidence=lead(scores),
            field=self._field,
            boundaries=Boundaries(list(members.values()), NAMES),
            ring=CLEAR,
        )
        return result

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        frame, x = log[index], log.X[[point]]
        assert frame.boundaries is not None
        reasons = [opinions(frame.boundaries, x)]
        votes = [int(field.scores(x).argmax()) for field in frame.boundaries.fields]
        if log.given[point] >= 0:
            reasons.append(Text("Its label is given. It helps to measure each pair's error e."))
        elif len(votes) == 3:
            reasons.append(_tally(votes))
        return reasons


def _tally(votes: list[int]) -> Text:
    odd = [i for i, vote in enumerate(votes) if votes.count(vote) == 1]
    if not odd:
        return Text("All three agree, so any two offer it as {c:class}.", c=votes[0])
    if len(odd) == 1:
        return Text("The other two outvote {h}, and offer it as {c:class}.", h=NAMES[odd[0]], c=votes[odd[0] - 1])
    return Text("No two agree, so it is offered to none. In a vote, confidence breaks the tie.")
