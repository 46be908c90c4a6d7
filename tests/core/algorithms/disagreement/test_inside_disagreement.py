"""The numbers in co-training's and tri-training's inside views, against learners that are trained here."""

import re

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from ssl_core import CoTraining, TriTraining, record
from ssl_core.inside import Moment
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin

VIEWS = ([0, 1], [2, 3])


def shown(log, index, point=None):
    moment = Moment(log, log[index], log.X[:, :2], log.given, point)
    return log.algorithm.inside[0].show(moment)


def test_a_pick_travels_with_both_learners_beliefs():
    scene = builtin("moons-and-bands", points=80, labeled=4)
    log = record(CoTraining(estimator=GaussianNB(), views=VIEWS, max_iter=3), scene.points, scene.labels)
    known, pending, beliefs, seen = [scene.labels.copy(), scene.labels.copy()], [], {}, set()
    for frame in log[2:]:
        plots, j = shown(log, frame.index), frame.boundaries.active
        if frame.key.startswith("train"):
            X, before = scene.points[:, VIEWS[j]], beliefs.get(j)
            beliefs[j] = GaussianNB().fit(X[known[j] >= 0], known[j][known[j] >= 0]).predict_proba(X)
            assert plots.panes[j].positions == pytest.approx(X)
            assert plots.panes[j].marks[0].scores(X) == pytest.approx(beliefs[j])
        if frame.key == "train":
            assert (plots.panes[j].labels == known[j])[known[j] >= 0].all() and plots.trips
            for point, label, _, to in plots.trips:
                assert to.plot == j and known[j][point] == label
                assert str(to.words) == f"{before[point, label]:.0%} → {beliefs[j][point, label]:.0%}"
        if frame.key == "pick":
            points = frame.focus.points
            pending.append((1 - j, points, frame.labels[points]))
            assert np.array_equal(plots.panes[1 - j].labels[points], frame.labels[points])
            assert (plots.panes[j].labels[points] < 0).all()
        if frame.key == "pick" and len(beliefs) == 2:
            least, ((point, label, (teacher,), to),) = beliefs[1 - j][points, frame.labels[points]].min(), plots.trips
            assert (teacher.plot, str(teacher.words)) == (j, f"{beliefs[j][point, label]:.0%} for {label + 1}")
            assert (to.plot, str(to.words)) == (1 - j, f"{least:.0%} for {label + 1}")
        if frame.key == "teach":
            for to, points, labels in pending:
                known[to][points] = labels
        seen.add(frame.key)
    product = beliefs[0][5] * beliefs[1][5]
    rows = [bar.lengths for bar in shown(log, -1, 5).panes[1].bars]
    assert np.array(rows) == pytest.approx(np.array([beliefs[0][5], beliefs[1][5], product / product.sum()]))
    assert seen >= {"train", "pick", "teach"}


def test_a_wrong_pick_is_called_a_mistake():
    scene = builtin("two-views", points=40)
    log = record(CoTraining("views", max_iter=1), scene.points, scene.labels)
    for truth, is_wrong in ((log[5].labels, False), (1 - log[5].labels, True), (np.full(40, -1), False)):
        pane = CoTraining.inside[0].show(Moment(log, log[5], log.X, truth))
        assert ("mistake" in str(pane.note)) == is_wrong


def test_a_learner_of_one_feature_is_its_curve_of_belief():
    scene = builtin("two-views", points=40, labeled=3)
    log = record(CoTraining("views", GaussianNB(), max_iter=1), scene.points, scene.labels)
    for axis, plot in enumerate(shown(log, 4).panes):
        X, labeled = scene.points[:, [axis]], scene.labels >= 0
        assert plot.parts[1].xs == pytest.approx(X[:, 0])
        assert plot.parts[1].ys == pytest.approx(
            GaussianNB().fit(X[labeled], scene.labels[labeled]).predict_proba(X)[:, 1]
        )


@pytest.mark.parametrize("seed", range(3))
def test_moons_and_bands_has_two_views_that_teach_each_other(seed):
    scene = builtin("moons-and-bands", seed=seed)
    log = run_to_end(scene).log
    assert (log[1].say["first"], log[1].say["second"]) == ([1, 2], [3, 4])
    first, last = ([(h.predict(log.X) == scene.truth).mean() for h in log[i].boundaries.fields] for i in (4, -1))
    assert min(first) < 0.9 and min(last) > 0.97
    assert log[-1].say["disputed"] == np.not_equal(*(h.predict(log.X) for h in log[-1].boundaries.fields)).sum()


def test_the_three_questions_give_the_verdict():
    answers = {
        "no better": ["No"],
        "too few": ["Yes", "No"],
        "accept": ["Yes", "Yes", "Yes"],
        "accept some": ["Yes", "Yes", "No"],
        "too noisy": ["Yes", "Yes", "No"],
    }
    seen = set()
    for seed, points in [(0, 17), *((seed, 80) for seed in range(10))]:
        scene = builtin("gaussians", points, noise=1.6, seed=seed, labeled=8)
        log, labeled = record(TriTraining("naive-bayes"), scene.points, scene.labels), scene.labels >= 0
        for frame in (frame for frame in log if frame.key in answers):
            pane, i = shown(log, frame.index), frame.boundaries.active
            lines = [str(line) for line in pane.panes[1].paragraphs]
            assert [line.split("? ")[1].split(":")[0] for line in lines] == answers[frame.key]
            first, second = (h.predict(log.X) for j, h in enumerate(frame.boundaries.fields) if j != i)
            error = (first != scene.labels)[labeled & (first == second)].mean()
            offered, size = (~labeled & (first == second)).sum(), frame.say["taken"]
            now, last = np.array([re.findall(r"\d+\.?\d*", line) for line in lines], float).T
            assert now == pytest.approx([error, offered, error * offered][: len(lines)], rel=0.005)
            assert len(lines) < 3 or last[2] == pytest.approx(last[0] * last[1], rel=0.01)
            if frame.key.startswith("accept"):
                labels = pane.panes[0].panes[i].labels
                taught = (labels >= 0) & ~labeled
                assert taught.sum() == size and (labels == first)[taught].all() and (labels == second)[taught].all()
            seen.add(frame.key)
    assert seen == set(answers)
