from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from ssl_core import UncertaintySampling, record
from ssl_core.estimator import FitWarning
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.solvers.learners import LEARNERS

pytestmark = pytest.mark.filterwarnings("error")
ACTIVE = Setup("active-learning", {"budget": 4})


@pytest.mark.parametrize("name", ["overlap", "blobs"])
def test_asks_about_the_point_whose_two_likeliest_classes_are_closest(name):
    scene = builtin(name)
    X, y = scene.points, scene.labels.copy()
    model = UncertaintySampling(LogisticRegression(), budget=5).fit(X, y, oracle=scene.truth)
    assert len(model.asked_) == 5
    for point in model.asked_:
        chances = np.sort(LogisticRegression().fit(X[y >= 0], y[y >= 0]).predict_proba(X))
        assert point == min(np.flatnonzero(y < 0), key=lambda row: chances[row, -1] - chances[row, -2])
        y[point] = scene.truth[point]
    guesses = LogisticRegression().fit(X[y >= 0], y[y >= 0]).predict(X)
    assert np.array_equal(model.transduction_, np.where(y < 0, guesses, y))


def test_beats_asking_at_random_on_unseen_points():
    unseen, chosen, at_random = builtin("overlap", points=2_000, seed=99), [], []
    for seed in range(20):
        scene = builtin("overlap", seed=seed)
        X, y = scene.points, scene.labels.copy()
        chosen.append(UncertaintySampling().fit(X, y, oracle=scene.truth).score(unseen.points, unseen.truth))
        asked = np.random.default_rng(seed).choice(np.flatnonzero(y < 0), 10, replace=False)
        y[asked] = scene.truth[asked]
        at_random.append(UncertaintySampling().fit(X, y).score(unseen.points, unseen.truth))
    assert np.mean(chosen) > np.mean(at_random) + 0.02


def test_the_chart_shows_the_true_accuracy_beside_that_of_random_questions():
    scene = builtin("overlap", seed=4)
    log = run_to_end(scene, ACTIVE).log
    (steps, active), (_, at_random) = log.series("active"), log.series("random")
    assert len(steps) == 5 and active == [log[step].metrics[ACCURACY] for step in steps]
    assert at_random[0] == active[0]

    hidden, random, accuracies = np.flatnonzero(scene.labels < 0), np.random.RandomState(0), []
    for _ in range(5):
        y, asked = scene.labels.copy(), random.permutation(hidden)[:4]
        y[asked] = scene.truth[asked]
        accuracies.append((UncertaintySampling().fit(scene.points, y).transduction_ == scene.truth)[hidden].mean())
    assert at_random[-1] == pytest.approx(np.mean(accuracies))


def test_a_user_who_answers_click_by_click_gets_the_run_that_the_truth_gives():
    known = builtin("overlap")
    scene, asked = Scene(known.points, labels=known.labels), []
    while (last := run_to_end(scene, ACTIVE).log[-1]).focus is not None:
        assert last.focus.asks and (last.labels >= 0).all() and "active" not in last.metrics
        asked.append(last.focus.points[0])
        scene = scene.with_answer(asked[-1], known.truth[asked[-1]])
    model = UncertaintySampling(budget=4).fit(known.points, known.labels, oracle=known.truth)
    assert asked == list(model.asked_) and model.pending_ is None
    assert np.array_equal(last.labels, model.transduction_) and "accuracy" not in last.sentence


def test_without_an_oracle_the_first_question_is_left_pending():
    model = UncertaintySampling().fit([[0], [10], [1], [6], [9]], ["cat", "dog", None, None, None])
    assert model.pending_ == 3 and len(model.asked_) == 0
    assert list(model.transduction_) == ["cat", "dog", "cat", "dog", "dog"]


@pytest.mark.parametrize(("a", "b", "unknown"), [("cat", "dog", None), (-1, 1, np.nan), (0, 1, -1)])
def test_the_oracle_speaks_in_the_names_of_y_and_the_budget_can_exceed_the_points(a, b, unknown):
    X, y = [[0], [10], [6], [9]], [a, b, unknown, unknown]
    model = UncertaintySampling().fit(X, y, oracle=[a, b, a, b])
    assert list(model.asked_) == [2, 3] and list(model.transduction_) == [a, b, a, b]
    assert UncertaintySampling().fit(X, y, oracle=[a, b, a, unknown]).pending_ == 3


def test_an_answer_of_an_unlabeled_class_is_set_aside_with_a_warning():
    scene = builtin("blobs")
    y = np.where(scene.labels == 2, -1, scene.labels)
    with pytest.warns(FitWarning, match="one point of each class"):
        log = record(UncertaintySampling(), scene.points, y, oracle=scene.truth)
    asked = [frame.say["i"] for frame in log if frame.key == "ask"]
    assert len(set(asked)) == 10 and set(log[-1].labels) == {0, 1}


def test_an_oracle_of_the_wrong_length_is_refused_before_any_step():
    with pytest.raises(ValueError, match="2 entries in oracle"):
        UncertaintySampling().iter_fit([[0], [1], [2]], [0, 1, -1], oracle=[0, 1])


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_asks_the_same_at_any_scale(learner):
    scene, setup = builtin("blobs", points=60), Setup("active-learning", {"estimator": learner, "budget": 2})
    logs = [run_to_end(replace(scene, points=scene.points * scale), setup).log for scale in (1, 1024)]
    first, second = ([frame.say["i"] for frame in log if frame.key == "ask"] for log in logs)
    assert first == second and len(first) == 2
    assert max(len(frame.sentence) for frame in logs[0]) <= 130
