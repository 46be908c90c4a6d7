"""The log gives back exactly what was yielded, and its words keep values as text."""

import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from ssl_core import TSVM, record
from ssl_core.estimator import Classifier
from ssl_core.fields import KernelField, LinearField, ModelField
from ssl_core.recording.changes import Track, TrackWriter
from ssl_core.recording.copies import owned
from ssl_core.scenes.builtin import builtin
from ssl_core.steps import CLEAR, Boundaries, Centers, Edges, Facts, Focus, Step
from ssl_core.text import InputError, Text, short_number


@pytest.mark.parametrize("seed", range(5))
def test_a_track_equals_a_copy_per_step(seed):
    random = np.random.default_rng(seed)
    values = random.integers(-1, 3, 200).astype(np.int16)
    first, copies, track, writer = values.copy(), [], Track(values.copy()), TrackWriter()
    for step in range(300):
        rows = random.choice(200, random.choice([0, 1, 3, 150], p=[0.2, 0.5, 0.29, 0.01]))
        values[rows] = random.integers(-1, 3, len(rows))
        copies.append(values.copy())
        if change := writer.change(values.copy()):
            track.append(step, change)
    for step in random.permutation(300):
        np.testing.assert_array_equal(track.at(step), copies[step])
    column = [first[7], *(copy[7] for copy in copies)]
    assert track.history(7) == [(step, now) for step, now in enumerate(column[1:]) if now != column[step]]


def test_frames_hold_what_each_step_said_and_marks_persist():
    scene = builtin("overlap", seed=1)
    log, labels, field = record(TSVM(), scene.points, scene.labels), scene.labels, None
    for frame, step in zip(log, TSVM().iter_fit(scene.points, scene.labels), strict=True):
        labels = labels if step.labels is None else step.labels.copy()
        field = step.field or field
        assert frame.key == step.key and (frame.focus is None) == (step.focus is None)
        np.testing.assert_array_equal(frame.labels, labels)
        if field is not None:
            np.testing.assert_array_equal(frame.field.scores(scene.points), field.scores(scene.points))
    assert log[-1].index == len(log) - 1
    assert [frame.index for frame in log[1:6:2]] == [1, 3, 5]
    with pytest.raises(IndexError):
        log[len(log)]


def test_changing_a_frame_leaves_the_log_alone():
    scene = builtin("separated")
    log = record(TSVM(), scene.points, scene.labels)
    log[-1].labels[:] = 9
    np.testing.assert_array_equal(log[-1].labels, scene.truth)


def test_bad_input_is_refused_before_the_first_step():
    with pytest.raises(ValueError, match="c_labeled"):
        TSVM(c_labeled=-1).iter_fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="object is not an algorithm"):
        record(object(), [[0], [1]], [0, 1])


@pytest.mark.parametrize(
    ("value", "words"), [(0.12345, "0.123"), (-2.0, "−2"), (1234.5, "1,234"), (1e-5, "1e−5"), (-0.0, "0"), (3e8, "3e8")]
)
def test_numbers_are_short(value, words):
    assert short_number(value) == words


def test_values_are_never_template_or_markup():
    text = Text("{i:point} is {c:class}, C~u~ = {n} {n:swap|swaps}", i=0, c=1, n=2)
    names = ("A", "<b>{0}~x~</b>")
    assert text.render(class_names=names) == "x1 is <b>{0}~x~</b>, Cu = 2 swaps"
    assert text.render(class_names=names, rich=True) == "x1 is &lt;b&gt;{0}~x~&lt;/b&gt;, C<sub>u</sub> = 2 swaps"


def test_an_error_crosses_to_another_process_whole():
    assert str(pickle.loads(pickle.dumps(InputError("No {name}.", name="{x}")))) == "No {x}."


@dataclass(frozen=True, eq=False)
class Totals(Facts):
    values: np.ndarray


class Careless(Classifier):
    """Changes everything in place, after it has told it."""

    guide = replace(TSVM.guide, params=())

    def _steps(self, X, codes):
        weights, pairs, model, points = np.zeros(2), np.array([[0, 1]]), GaussianNB(), [0]
        for turn in range(3):
            weights += 1
            points[0] = pairs[0, 0] = turn
            model.fit(X + turn, [0, 0, 1, 1])
            yield Step(
                "cycle",
                {"weights": weights},
                field=LinearField(weights, 0.0),
                centers=Centers(weights[None], [0]),
                edges=Edges(pairs, weights[:1]),
                boundaries=Boundaries([ModelField(model), KernelField(X, X[:, 0], 0.0, 1.0)], []),
                focus=Focus(points),
                facts=Totals(weights),
            )
        yield Step("cycle", centers=CLEAR)
        return codes.clip(0)


@pytest.fixture
def careless():
    X = np.array([[0.0, 0], [1, 2], [5, 5], [6, 7]])
    return X, record(Careless(), X, [0, -1, -1, 1])


def test_the_algorithms_later_work_does_not_rewrite_the_past(careless):
    for turn, frame in enumerate(careless[1][:3]):
        arrays = [frame.field.weights, frame.centers.positions[0], frame.get(Totals).values, frame.say["weights"]]
        assert [array.tolist() for array in arrays] == [[turn + 1] * 2] * 4
        assert frame.edges.pairs.tolist() == [[turn, 1]] and frame.focus.points == [turn]
        assert frame.boundaries.fields[0].model.theta_[0, 0] == 0.5 + turn


def test_a_reader_cannot_rewrite_the_past(careless):
    X, log = careless
    X[:] = 9
    assert log.X[1].tolist() == [1, 2]
    for array in (log.X, log.given, log[0].centers.positions, log[0].field.weights, log[0].edges.pairs):
        with pytest.raises(ValueError, match="read-only"):
            array[:] = 0
    log[0].say.clear()
    assert "weights" in log[0].say


def test_what_stays_the_same_is_stored_once(careless):
    log = careless[1]
    assert log[0].boundaries.fields[1] is log[2].boundaries.fields[1]


def test_marks_last_until_they_are_cleared_and_the_focus_for_one_step(careless):
    log = careless[1]
    assert log[3].centers is None and log[3].focus is None and log[3].gaussians is None
    assert log[3].field is log[2].field and log[3].get(Totals) is log[2].get(Totals)
    assert [(step, facts.values[0]) for step, facts in log.stated(Totals, until=1)] == [(0, 1), (1, 2)]


@pytest.mark.parametrize("search", ["kd_tree", "ball_tree", "brute"])
def test_a_copied_model_has_its_own_search_tree_and_not_the_earlier_one(search):
    X, y = np.arange(8.0)[:, None], np.arange(8) % 2
    first = owned(KNeighborsClassifier(1, algorithm=search).fit(X[:2], y[:2]))
    second = owned(KNeighborsClassifier(1, algorithm=search).fit(X, y), first)
    assert second.predict(X).tolist() == y.tolist()


def test_a_model_is_unfitted_until_its_first_step_is_taken():
    X, y = [[0.0], [1.0], [4.0], [5.0]], [0, -1, -1, 1]
    for model in (TSVM(), TSVM().fit(X, y)):
        steps = model.iter_fit(X, y)
        with pytest.raises(NotFittedError):
            model.predict(X)
        list(steps)
        assert model.predict(X).tolist() == [0, 0, 1, 1]
