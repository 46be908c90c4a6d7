"""Co-training, tri-training and the search for two views."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.svm import LinearSVC

from ssl_core import CoTraining, TriTraining, record, split_views
from ssl_core.algorithms.disagreement.co_training.algorithm import surest
from ssl_core.algorithms.disagreement.co_training.narration import Picks
from ssl_core.algorithms.disagreement.tri_training.algorithm import bootstrap, joint_error, judge
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin, example
from ssl_core.solvers.learners import LEARNERS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


class Witness(ClassifierMixin, BaseEstimator):
    """A learner that only predicts, and remembers what it was trained on."""

    def fit(self, X, y):
        self.X_, self.y_, self.classes_ = X, y, np.unique(y)
        self.model_ = NearestCentroid().fit(np.vstack([X - 1, X + 1]), np.tile(y, 2))
        return self

    def predict(self, X):
        return self.model_.predict(X)


def planted(seed, sizes, shift=3.0, coupling=1.0, labels=10, n_points=300):
    """Two views, independent given the class, in shuffled columns; and the columns of the first."""
    random = np.random.default_rng(seed)
    truth = np.arange(n_points) % 2
    views = [
        coupling * random.normal(size=(n_points, 1)) * random.choice([-1, 1], size)
        + random.normal(size=(n_points, size))
        + shift * truth[:, None]
        for size in sizes
    ]
    order = random.permutation(sum(sizes))
    y = np.where(np.arange(n_points) < 2 * labels, truth, -1)
    return np.hstack(views)[:, order], y, truth, np.flatnonzero(order < sizes[0])


def reasons(log, index, point):
    return " ".join(text.render(class_names=log.class_names) for text in log.algorithm.explain(log, index, point))


def frames(log, *keys):
    return [frame for frame in log if frame.key in keys]


@pytest.mark.parametrize("pool_size", [1, 7, 30, 500])
def test_each_point_leaves_the_shuffled_pool_once(pool_size):
    scene = builtin("two-views", points=60, noise=0.5, labeled=2)
    model = CoTraining(max_iter=99, pool_size=pool_size, n_positive=2, n_negative=1, random_state=pool_size)
    log = record(model, scene.points, scene.labels)
    assert log[0].ring.mask.sum() == min(pool_size, 56)
    picks = frames(log, "pick")
    for pick in picks:
        before = log[pick.index - 1].ring.mask
        assert sorted(pick.focus.points) == list(np.flatnonzero(before & ~pick.ring.mask))
        assert (np.bincount(pick.labels[pick.focus.points], minlength=2) <= [1, 2]).all()
        assert (model.taught_by_[pick.focus.points] == pick.say["j"] - 1).all()
    assert sorted(np.concatenate([pick.focus.points for pick in picks])) == list(np.flatnonzero(scene.labels < 0))
    assert np.array_equal(picks[-1].labels, scene.truth) and log[-2].key == "unchanged"


def test_a_learner_trains_on_its_own_view_of_the_labels_and_of_the_others_picks():
    scene = builtin("two-views", points=50)
    model = CoTraining(estimator=Witness(), max_iter=99, n_positive=2, n_negative=2)
    taught = record(model, scene.points, scene.labels)[-2].labels
    for j, learner in enumerate(model.estimators_):
        rows = (scene.labels >= 0) | (model.taught_by_ == 1 - j)
        expected = zip(scene.points[rows, j], taught[rows], strict=True)
        assert rows.sum() > 10 and learner.X_.shape[1] == 1
        assert sorted(zip(learner.X_[:, 0], learner.y_, strict=True)) == sorted(expected)


def test_the_first_picks_are_the_surest_of_the_pool():
    scene = builtin("two-views", noise=2.5, labeled=8)
    X, y = scene.points, scene.labels
    log = record(CoTraining("views", GaussianNB(), n_positive=3, n_negative=2), X, y)
    pool = np.flatnonzero(log[0].ring.mask)
    positive = GaussianNB().fit(X[y >= 0, :1], y[y >= 0]).predict_proba(X[pool, :1])[:, 1]
    ranked, pick = pool[np.argsort(positive)], frames(log, "pick")[0]
    assert set(pick.focus.points) == {*ranked[:2], *ranked[-3:]}
    least = min(1 - np.sort(positive)[1], np.sort(positive)[-3])
    assert pick.get(Picks).sureness.min() == pytest.approx(least)


def test_no_point_is_picked_for_a_class_that_the_learner_does_not_give_it():
    beliefs = np.array([[0.6, 0.4], [0.9, 0.1], [0.7, 0.3], [0.45, 0.55]])
    assert list(surest(beliefs, [2, 3])) == [1, 2, 3]


def test_co_training_beats_its_base_learner_on_two_independent_views():
    gains = []
    for seed in range(5):
        X, y, truth, first = planted(seed, (10, 10), shift=1.0, coupling=0, labels=2)
        model = CoTraining(views=(first, np.setdiff1d(np.arange(20), first))).fit(X, y)
        alone = model.counterpart().fit(X[y >= 0], y[y >= 0]).predict(X)
        gains.append(np.mean(model.transduction_ == truth) - np.mean(alone == truth))
    assert min(gains) > 0 and np.mean(gains) > 0.1


def test_co_training_predicts_by_the_product_and_counts_the_points_in_dispute():
    scene = builtin("two-views")
    X, model = scene.points, CoTraining()
    log = record(model, X, scene.labels)
    first, second = (learner.predict_proba(X[:, [j]]) for j, learner in enumerate(model.estimators_))
    assert model.predict_proba(X) == pytest.approx(first * second / (first * second).sum(axis=1, keepdims=True))
    disputes = log.series("disputed")[1]
    assert disputes[0] > disputes[-1] == (first.argmax(axis=1) != second.argmax(axis=1)).sum()


@pytest.mark.parametrize(
    ("settings", "columns", "sentence"),
    [
        ({}, [0, 1], "h1 sees only x, and h2 only y"),
        ({"views": ([1], [0])}, [0, 1], "h1 sees feature 2; h2 sees feature 1"),
        ({}, [0], "differ by algorithm: Gaussian naive Bayes and Nearest neighbors"),
        ({"differ_by": "algorithms", "second_estimator": LinearSVC()}, [0, 1], "naive Bayes and LinearSVC"),
        ({"differ_by": "parameters"}, [0, 1], "order 1, and h2 of order 5"),
    ],
)
def test_each_way_to_differ_is_told_and_gives_two_different_learners(settings, columns, sentence):
    scene = builtin("two-views", noise=0.8, labeled=3)
    X = scene.points[:, columns]
    log = record(CoTraining(max_iter=3, **settings), X, scene.labels)
    assert sentence in log[1].sentence
    first, second = frames(log, "train second")[0].boundaries.fields
    assert np.abs(first.scores(X) - second.scores(X)).max() > 0.01
    assert np.mean(log[-1].labels == scene.truth) > 0.97


@pytest.mark.parametrize("views", [[[0]], [[0], []], [[0], [2]], [[0], [-1]], [[0.5], [1]], 7])
def test_bad_views_are_explained(views):
    with pytest.raises(ValueError, match="two lists of column numbers from 0 to 1"):
        CoTraining(views=views).iter_fit([[0, 0], [1, 1]], [0, 1])


def test_the_reason_for_a_point_says_who_taught_whom():
    scene = builtin("two-views")
    log = record(CoTraining(), scene.points, scene.labels)
    pick = frames(log, "pick")[3]
    point = pick.focus.points[0]
    assert pick.sentence.startswith("h2 labels") and pick.sentence.endswith("for h1.")
    assert "waits in the pool" in reasons(log, pick.index - 1, point)
    for index in (pick.index, -1):
        assert reasons(log, index, point).startswith("In round 2, h2 was")
        assert f"sure of {pick.labels[point]}, and labeled it for h1" in reasons(log, index, point)
    assert "Neither learner picked it" in reasons(log, -1, np.flatnonzero(log[-2].ring.mask)[0])


@pytest.mark.parametrize("sizes", [(2, 2), (2, 7), (12, 12)])
@pytest.mark.parametrize("seed", range(3))
def test_planted_views_are_recovered_from_shuffled_columns(sizes, seed):
    X, y, _, first = planted(seed, sizes, labels=2)
    found = split_views(X * np.logspace(-3, 3, X.shape[1]), y)
    assert list(first) in [list(view) for view in found]
    assert sorted(np.concatenate(found)) == list(range(X.shape[1]))


def test_the_class_is_taken_out_before_the_views_are_sought():
    # The class ties columns 0 and 2 far more tightly than anything else does.
    X, y, truth, first = planted(0, (2, 2), shift=0)
    X = X[:, np.r_[first, np.setdiff1d(np.arange(4), first)]] + np.outer(truth, [20, 0, 20, 0])
    assert [list(view) for view in split_views(X, y)] == [[0, 1], [2, 3]]


def test_a_constant_column_is_never_a_view():
    X, y, _, _ = planted(0, (2, 2))
    for varying in (X[:, :2], X):
        views = split_views(np.c_[np.ones((len(X), 2)), varying], y)
        assert all(view.max() >= 2 for view in views)
    with pytest.raises(ValueError, match="two features that vary"):
        split_views(np.c_[X[:, 0], np.ones(len(X))], y)


def test_co_training_finds_its_views_and_names_them():
    X, y, _, first = planted(1, (2, 3))
    model = CoTraining("views", max_iter=1)
    sentence = record(model, X, y)[1].sentence
    assert list(first) in [list(view) for view in model.views_]
    for j, view in enumerate(model.views_, 1):
        assert f"h{j} sees features {', '.join(map(str, view + 1))}" in sentence


@pytest.mark.parametrize(
    ("error", "offered", "last_error", "last_size", "verdict"),
    [
        ("1/2", 100, "1/2", 0, ("no better", 0, 0)),
        ("0", 100, "0", 40, ("no better", 0, 40)),
        ("0", 100, "1/2", 0, ("accept", 100, 1)),
        ("1/10", 100, "1/2", 0, ("accept some", 4, 1)),
        ("2/5", 100, "1/2", 0, ("accept some", 6, 5)),  # In floats 0.4 / (0.5 - 0.4) is not 4.
        ("2/5", 5, "1/2", 0, ("too few", 0, 5)),
        ("1/10", 59, "1/5", 30, ("accept", 59, 30)),
        ("1/10", 60, "1/5", 30, ("accept some", 59, 30)),
        ("1/5", 100, "1/4", 4, ("too noisy", 0, 4)),
    ],
)
def test_the_acceptance_rule_on_worked_cases(error, offered, last_error, last_size, verdict):
    assert judge(Fraction(error), offered, Fraction(last_error), last_size) == verdict


def test_a_learner_takes_the_most_points_that_bring_fewer_mistakes():
    errors = [Fraction(k, 12) for k in range(7)]
    for error, last_error, offered, last_size in product(errors, errors, range(0, 30, 3), range(1, 9)):
        allowed = [n for n in range(last_size + 1, offered + 1) if error * n < last_error * last_size]
        assert judge(error, offered, last_error, last_size)[1] == max(allowed, default=0)


def test_the_joint_error_counts_only_where_two_agree():
    first, second, truth = np.array([[0, 0, 1, 1, 0], [0, 0, 1, 0, 1], [0, 1, 1, 1, 1]])
    assert joint_error(first, second, truth) == Fraction(1, 3)
    assert joint_error(first, 1 - first, truth) == Fraction(1, 2)


def test_a_bootstrap_sample_holds_every_class():
    codes, random = np.array([-1] * 5 + [0] * 20 + [1, 2]), np.random.RandomState(0)
    for _ in range(20):
        sample = bootstrap(codes, random)
        assert len(set(sample)) < len(sample) == 22 and set(codes[sample]) == {0, 1, 2}


@pytest.mark.parametrize("seed", range(4))
def test_two_teach_the_third_what_they_agree_on(seed):
    scene = builtin("two-views", noise=2.2, labeled=8, seed=seed)
    X, y, model = scene.points, scene.labels, TriTraining(Witness())
    log, lessons = record(model, X, y), {}
    for offer in frames(log, "offer"):
        i, verdict = offer.boundaries.active, log[offer.index + 1]
        votes = [field.predict(X) for field in offer.boundaries.fields]
        pupil, (first, second) = votes.pop(i), votes
        agreed = first == second
        assert offer.metrics[f"error {offer.boundaries.active + 1}"] == pytest.approx(
            np.mean((first != y)[agreed & (y >= 0)])
        )
        assert np.array_equal(offer.ring.mask, agreed & (y < 0) & (pupil != first))
        if verdict.key.startswith("accept"):
            rows = np.flatnonzero(agreed & (y < 0)) if verdict.key == "accept" else verdict.focus.points
            assert (agreed & (y < 0))[rows].all()
            lessons[i] = [*zip(X[rows, 0], first[rows], strict=True), *zip(X[y >= 0, 0], y[y >= 0], strict=True)]
    assert lessons
    for i, expected in lessons.items():
        learner = model.estimators_[i]
        assert sorted(zip(learner.X_[:, 0], learner.y_, strict=True)) == sorted(expected)
        assert model.n_accepted_[i] == len(expected) - 16
    assert np.array_equal(model.predict(X), sum(learner.predict(X) for learner in model.estimators_) >= 2)


def test_the_example_shows_two_outvoting_one_and_the_three_drawing_together():
    scene = example(TriTraining.guide)
    log = record(TriTraining(), scene.points, scene.labels)
    disputes = log.series("disputed")[1]
    assert disputes[-1] < disputes[0] / 4 and frames(log, "accept") and frames(log, "accept some")
    offer = max(frames(log, "offer"), key=lambda frame: frame.ring.mask.sum())
    point = offer.ring.mask.argmax()
    told = f"The other two outvote h{offer.boundaries.active + 1}, and offer it as {offer.labels[point]}."
    assert told in reasons(log, offer.index, point)
    with pytest.warns(FitWarning, match="Raise max_iter"):
        assert record(TriTraining(max_iter=1), scene.points, scene.labels)[-1].key == "stopped"


def test_tri_training_says_when_its_learners_start_alike():
    scene = builtin("two-views", labeled=1)
    start = record(TriTraining(), scene.points, scene.labels)[3]
    assert "Label more points" in start.sentence and start.metrics["disputed"] == 0


@pytest.mark.parametrize("method", [CoTraining, TriTraining])
@pytest.mark.parametrize("learner", [*LEARNERS, GaussianNB(), RidgeClassifier(), Witness()], ids=str)
def test_any_learner_works_from_one_label_per_class(method, learner):
    scene = builtin("two-views", points=40, noise=0.4, labeled=1)
    log = record(method(estimator=learner, max_iter=3), scene.points, scene.labels)
    assert np.array_equal(log[-1].labels, scene.truth)
    assert not any("~" in frame.sentence + reasons(log, frame.index, 0) for frame in log)


def test_a_learner_without_probabilities_picks_by_its_margin():
    scene = builtin("two-views", labeled=4)
    log = record(CoTraining(estimator=LinearSVC(), n_positive=1, n_negative=1), scene.points, scene.labels)
    pool = np.flatnonzero(log[0].ring.mask)
    assert list(frames(log, "pick")[0].focus.points) == list(pool[np.argsort(scene.points[pool, 0])][[0, -1]])


@pytest.mark.parametrize(
    ("model", "shape", "alternative"),
    [
        (TriTraining("rbf-svm"), (20_001, 2), "naive Bayes"),
        (CoTraining("parameters"), (20_001, 2), "differ by views"),
        (CoTraining(), (20_001, 1), "naive Bayes"),
        (CoTraining("views"), (4, 3_001), "Give the views"),
    ],
)
def test_too_much_is_refused_and_the_alternative_named(model, shape, alternative):
    with pytest.raises(ValueError, match=alternative):
        model.fit(np.random.default_rng(0).random(shape), np.r_[0, 1, [-1] * (shape[0] - 2)])


@pytest.mark.parametrize(("model", "index"), [(CoTraining(max_iter=1), 2), (TriTraining(), 0)], ids=["co", "tri"])
def test_disagreement_is_shown_from_the_second_learner_on(model, index):
    scene = builtin("two-views", points=40)
    shown = [frame.boundaries for frame in record(model, scene.points, scene.labels)[index:-1]]
    assert not shown[0].show_disagreement and shown[-1].show_disagreement
