"""Every number that self-training and active learning show comes out of the formula beside it."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from ssl_core import SelfTraining, UncertaintySampling
from tests.core.formulas.audit import Audit, Run, assert_says, each_run, kernel, svm_objective


class Contrary(ClassifierMixin, BaseEstimator):
    """Gives every point the rarer class, so its pseudo-labels never settle."""

    def fit(self, X, y):
        self.classes_, self.counts_ = np.unique(y, return_counts=True)
        return self

    def predict_proba(self, X):
        return np.tile(softmax(-self.counts_ / 10), (len(X), 1))


def has_margin(run):
    return run.model.estimator in ("auto", "linear-svm")


def p(run, frame):
    """p(y | x) of the drawn learner."""
    scores = frame.field.scores(run.X)
    return np.exp(2 * scores) / np.exp(2 * scores).sum(axis=1, keepdims=True) if has_margin(run) else scores


def assert_fitted(run, frame, labels, costs):
    """The drawn learner is the one that scikit-learn fits to these labels. A cost of 0 leaves a point out."""
    scores, used = frame.field.scores(run.X), costs > 0
    if has_margin(run):
        for c in [1] if run.classes == 2 else range(run.classes):
            svm_objective(scores[:, c], kernel(run.X), np.where(labels == c, 1.0, -1.0), costs)
    else:
        learner = clone(run.model.estimator).fit(run.X[used], labels[used])
        assert scores == pytest.approx(learner.predict_proba(run.X))


def mean_confidence(run, frame):
    return p(run, frame)[run.unlabeled].max(axis=1).mean()


def counts(run):
    return {"labeled": run.labeled.sum(), "unlabeled": run.unlabeled.sum()}


def confidences_in_why(run, frame, point):
    ranked = sorted(p(run, frame)[point], reverse=True)
    return [*ranked, 2, *sorted(frame.field.scores(run.X)[point], reverse=True)] if has_margin(run) else ranked


# Self-training

self_training = Audit(
    SelfTraining,
    confident=lambda: Run(SelfTraining(LogisticRegression(), threshold=0.9)),
    best=lambda: Run(SelfTraining(LinearDiscriminantAnalysis(), k_best=8), classes=3),
    margin=lambda: Run(SelfTraining("linear-svm", c_labeled=0.5), classes=3),
    all=lambda: Run(SelfTraining(strategy="all"), seed=1),
    ramp=lambda: Run(SelfTraining(strategy="ramp", c_labeled=2.0, c_unlabeled=0.01), seed=1),
    unsettled=lambda: Run(SelfTraining(Contrary(), "all")),
)


def c_unlabeled(run, frame):
    return min(run.model.c_unlabeled * 2 ** len(run.so_far(frame, "double", "reach")), run.model.c_labeled)


def rounds(run, frame):
    return len(run.so_far(frame, "refit", "refit weighted"))


def disagreeing(run, frame):
    return run.unlabeled & (frame.labels != p(run, frame).argmax(axis=1))


@self_training.step("start")
def _(run, frame):
    return counts(run)


@self_training.step("fit", "refit")
def _(run, frame):
    assert_fitted(run, frame, frame.labels, run.model.c_labeled * (frame.labels >= 0))
    pseudo = (run.unlabeled & (frame.labels >= 0)).sum()
    return counts(run) | {"pseudo": pseudo, "confidence": mean_confidence(run, frame)}


@self_training.step("refit weighted")
def _(run, frame):
    cu, cl = c_unlabeled(run, frame), run.model.c_labeled
    assert_fitted(run, frame, frame.labels, np.where(run.labeled, cl, cu))
    return {"cu": cu, "cl": cl, "confidence": mean_confidence(run, frame)}


@self_training.step("pick", "pick best", "none sure")
def _(run, frame):
    waiting, sureness, k = frame.labels < 0, p(run, frame).max(axis=1), run.model.k_best
    sure = waiting & (sureness >= np.sort(sureness[waiting])[-k:][0] if k else sureness > run.model.threshold)
    assert sorted(frame.focus.points if frame.focus else []) == np.flatnonzero(sure).tolist()
    return {"n": sure.sum(), "changed": 0, "round": rounds(run, frame) + 1, "percent": 100 * run.model.threshold}


@self_training.step("adopt", "label all", formula=r"\hat{y} = \arg\max_y\ p(y \mid x)")
@self_training.step("relabel")
def _(run, frame):
    before = run.before(frame)
    changed = np.flatnonzero(frame.labels != before.labels)
    due = before.focus.points if frame.key == "adopt" else np.flatnonzero(disagreeing(run, before))
    assert changed.tolist() == sorted(due)
    assert np.array_equal(frame.labels[changed], p(run, frame)[changed].argmax(axis=1))
    return {"n": len(changed), "changed": len(changed)}


@self_training.step("double", "reach", formula=r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu")
@self_training.step("settled")
def _(run, frame):
    if frame.key != "settled":
        assert (frame.key == "double") == (c_unlabeled(run, frame) < run.model.c_labeled)
    assert not disagreeing(run, frame).any()
    return {"cu": c_unlabeled(run, frame), "changed": 0}


@self_training.step("unsettled")
def _(run, frame):
    assert disagreeing(run, frame).any()
    return {"rounds": rounds(run, frame)}


@self_training.step("done", "done with leftovers")
def _(run, frame):
    left = run.before(frame).labels < 0
    assert np.array_equal(frame.labels[left], p(run, frame)[left].argmax(axis=1))
    assert left.any() == (frame.key != "done")
    return {"left": left.sum()}


def why_self_training(run, frame, point):
    numbers = confidences_in_why(run, frame, point)
    changes = [each for each in run.frames[1 : frame.index + 1] if each.labels[point] != run.before(each).labels[point]]
    if changes and changes[-1].key != "done with leftovers":
        numbers += [changes[-1].index + 1, p(run, changes[-1])[point].max()]
    return numbers


# Active learning


def strangers(truth):
    return np.where(np.arange(len(truth)) % 2, "Z", truth)


active = Audit(
    UncertaintySampling,
    svm=lambda: Run(UncertaintySampling(budget=5), knows=list),
    three=lambda: Run(UncertaintySampling(LinearDiscriminantAnalysis(), 6), classes=3, knows=list),
    few=lambda: Run(UncertaintySampling(budget=5), each=4, knows=list),
    unanswered=lambda: Run(UncertaintySampling()),
    strangers=lambda: Run(UncertaintySampling(budget=2), each=4, knows=strangers),
)
_QUESTIONS = ("ask", "wait")


def known(run, frame):
    mask = run.labeled.copy()
    mask[[each.focus.points[0] for each in run.so_far(frame, "confirm", "correct")]] = True
    return mask


def accuracy_at_random(run, answers):
    """The mean of five runs that ask in a seeded random order."""
    random, accuracies = np.random.RandomState(run.model.random_state), []
    for _ in range(5):
        used = run.labeled.copy()
        used[random.permutation(np.flatnonzero(run.unlabeled))[:answers]] = True
        learner = SVC(kernel="linear", C=svm_cost(run), tol=1e-7) if has_margin(run) else clone(run.model.estimator)
        guesses = learner.fit(run.X[used], run.truth[used]).predict(run.X)
        accuracies.append(np.mean((used | (guesses == run.truth))[run.unlabeled]))
    return np.mean(accuracies)


def svm_cost(run):
    """10 for points whose mean variance is 1."""
    return 10 / run.X.var(axis=0).mean()


@active.step("start")
def _(run, frame):
    return {"budget": min(run.model.budget, run.unlabeled.sum())}


@active.step("fit", "refit", "refit and compare", "done", "done and compare")
def _(run, frame):
    used = known(run, frame)
    assert_fitted(run, frame, run.truth, svm_cost(run) * used)
    assert np.array_equal(frame.labels, np.where(used, run.truth, p(run, frame).argmax(axis=1)))
    answers = (used & run.unlabeled).sum()
    return {
        "labeled": used.sum(),
        "answers": answers,
        "confidence": mean_confidence(run, frame),
        "active": np.mean((frame.labels == run.truth)[run.unlabeled]),
        "random": accuracy_at_random(run, answers),
    }


@active.step(*_QUESTIONS, formula=r"x^* = \arg\min_x\ [\, p(y_1 \mid x) - p(y_2 \mid x) \,]")
def _(run, frame):
    *earlier, _ = run.so_far(frame, *_QUESTIONS)
    ranked = np.sort(p(run, frame))
    leads = np.where(run.unlabeled, ranked[:, -1] - ranked[:, -2], np.inf)
    leads[[each.focus.points[0] for each in earlier]] = np.inf
    i = leads.argmin()
    place = {"number": len(earlier) + 1, "budget": min(run.model.budget, run.unlabeled.sum())}
    assert list(frame.focus.points) == [i]
    return place | {"i": i}


@active.step("confirm", "correct", "new class")
def _(run, frame):
    (i,) = run.before(frame).focus.points
    guess = p(run, frame)[i].argmax()
    assert frame.key in ("new class", "confirm" if guess == run.truth[i] else "correct")
    assert frame.key == "new class" or frame.focus.notes[0].values == {"c": run.truth[i]}
    return {"i": i}


def why_active(run, frame, point):
    numbers = confidences_in_why(run, frame, point)
    for number, question in enumerate(run.so_far(frame, *_QUESTIONS), start=1):
        if question.focus.points[0] == point:
            numbers += [question.index + 1, number]
    return numbers


WHY = {self_training: why_self_training, active: why_active}


@each_run(*WHY)
def test_every_number_comes_out_of_its_formula(audit, name):
    audit.assert_true(name)


@pytest.mark.parametrize("audit", WHY, ids=lambda audit: audit.guide.name)
def test_no_formula_or_number_lacks_a_check(audit):
    audit.assert_complete()


@each_run(*WHY)
def test_the_numbers_of_why(audit, name):
    run = audit.run(name)
    last_of_each_kind = {frame.key: frame for frame in run.frames if frame.field is not None}
    for frame in last_of_each_kind.values():
        for point in {*range(0, len(run.X), 5), *(frame.focus.points[:1] if frame.focus else [])}:
            assert_says(run.why(frame, point), WHY[audit](run, frame, point))
