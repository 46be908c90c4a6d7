"""A user's function, class or scikit-learn estimator, in the library."""

import pickle
import textwrap
import threading
from dataclasses import replace
from functools import partial
from importlib.resources import files

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

from ssl_core import TSVM, SeededKMeans, evaluate, record, show
from ssl_core.own.files import file_setup, split_name
from ssl_core.own.loading import as_algorithm
from ssl_core.own.mistakes import MOST_STEPS, CodeError
from ssl_core.runs.running import run_to_end, setup_for, start_run
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.text import InputError

SCENE = builtin("blobs", 60, None, 0, 2)
X, Y, TRUTH = SCENE.points, SCENE.labels, SCENE.truth
MOONS = builtin("moons", 60, None, 0, 3)


def means(X, y, rounds=8):
    """Seeded {k}-means."""
    labels = y
    for _ in range(rounds):
        mu = np.array([X[labels == c].mean(axis=0) for c in range(y.max() + 1)])
        distances = ((X[:, None] - mu) ** 2).sum(axis=2)
        labels = np.where(y >= 0, y, distances.argmin(axis=1))
        show(labels, "Assign {all}.", focus=y >= 0, cost=distances.min(axis=1).sum())
    return labels


def lit(log, index):
    return [log.guide.pseudocode[line - 1].strip() for line in log[index].lines]


def written(folder, text, name="mine.py"):
    (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return str(folder / name)


def test_each_show_is_a_step_with_its_line_sentence_focus_and_chart():
    log = record(means, X, Y)
    assert len(log) == 8 and log[0].sentence == "Assign {all}."
    assert lit(log, 0)[0].startswith("show(labels")
    assert log[0].focus.points.tolist() == np.flatnonzero(Y >= 0).tolist()
    assert [chart.title for chart in log.guide.charts] == ["cost"] and len(log.series("cost")[1]) == 8
    assert (log[-1].labels == SeededKMeans().fit(X, Y).transduction_).all()
    assert len(record(partial(means, rounds=2), X, Y)) == 2


def test_show_does_nothing_outside_a_recording():
    assert show("not even labels", model=3) is None
    assert (means(X, Y) == record(means, X, Y)[-1].labels).all()


def test_an_experiment_scores_a_function_as_it_scores_the_same_built_in_algorithm():
    mine, theirs, outside = evaluate([means, SeededKMeans(), SVC()], X, TRUTH, repeats=2, n_jobs=2).as_dict()["results"]
    assert mine["unlabeled"]["accuracies"] == theirs["unlabeled"]["accuracies"]
    assert mine["test"] is None
    assert outside["test"]["accuracies"] == outside["test"]["supervised_accuracies"]


def test_keyword_defaults_become_parameters_whatever_their_names():
    def mine(X, y, C=1, objective="hinge", fit=True, gamma=None, views=(0, 1)):
        show(y, repr((C, objective, fit, gamma, views)))
        return y

    setup = replace(setup_for(mine), params={"C": 0.5, "objective": "log", "fit": False, "gamma": 2})
    log = run_to_end(SCENE, setup).log
    assert [spec.name for spec in log.guide.params] == ["C", "objective", "fit", "gamma"]
    assert log[0].sentence == "(0.5, 'log', False, 2, (0, 1))"


def test_a_function_that_names_links_gets_them_and_clusters_where_there_are_no_labels():
    def mine(X, y, must_link, cannot_link):
        return np.isin(np.arange(len(X)), must_link) + 2 * np.isin(np.arange(len(X)), cannot_link)

    linked = SCENE.with_link_toggled(0, 1, True).with_link_toggled(2, 3, False)
    run = run_to_end(replace(linked, labels=np.full(60, -1)), setup_for(mine))
    assert run.final_labels()[:5] == [1, 1, 2, 2, 0]
    assert run_to_end(linked, setup_for(mine)).log.class_names == SCENE.classes


def test_a_model_is_kept_as_it_was_and_one_that_the_user_wrote_travels_without_its_class():
    class Line:
        shift = 0.0

        def decision_function(self, X):
            return X[:, 0] - self.shift

    def mine(X, y):
        own, library = Line(), LogisticRegression()
        for own.shift in (0.0, 1.0):
            show(y, model=own)
            show(y, model=library.fit(X, X[:, 0] > own.shift))
        return y

    log = pickle.loads(pickle.dumps(record(mine, MOONS.points, MOONS.labels)))
    places = np.array([[0.37, 0.2], [5.0, -3.0]])
    for step, shift in ((0, 0.0), (2, 1.0)):
        assert log[step].field.scores(places)[:, 1] == pytest.approx(places[:, 0] - shift, abs=1e-5)
        fitted = LogisticRegression().fit(MOONS.points, MOONS.points[:, 0] > shift)
        assert log[step + 1].field.scores(places) == pytest.approx(fitted.predict_proba(places))


def test_writing_into_the_inputs_harms_nothing_and_a_moved_model_gets_a_warning():
    def mine(X, y):
        X += 5
        y[:] = 0
        show(y, model=LogisticRegression().fit(X, TRUTH))
        return y

    points, labels = X.copy(), Y.copy()
    run = run_to_end(SCENE, setup_for(mine))
    assert (points == X).all() and (labels == Y).all() and (points == run.log.X).all()
    assert "changed X in place" in str(run.outcome.warnings[0])


def test_points_may_stay_undecided():
    run = run_to_end(SCENE, setup_for(lambda X, y: y))
    assert run.final_labels().count("") == (Y < 0).sum()
    assert (as_algorithm(lambda X, y: y).fit(X, Y).transduction_ == Y).all()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("show(y[y >= 0])", "There are 60 points but 6 labels"),
        ("show(y + 5)", "Labels are whole numbers from 0 to 2"),
        ("show('Hello')", "one class number for each point"),
        ("show(y, X)", "second argument of show"),
        ("show(y, focus=[60])", "focus takes row numbers from 0 to 59"),
        ("show(y, weights=X)", "chart of 'weights'"),
        ("show(y, model=X)", "model must have"),
        ("show(y, model=SVC())", "NotFittedError"),
        ("show(y, model=SVC().fit(X, y))", "without the rows whose label is -1"),
        ("sys.exit(3)", "calls exit"),
        ("pass", "returned nothing"),
        ("return 0 * y, 0 * y + 1", "Return only the labels"),
        ("return y[1:]", "60 points but 59 labels"),
    ],
)
def test_a_mistake_is_told_at_its_line_after_the_steps_so_far(tmp_path, line, message):
    head = "import sys\nfrom sklearn.svm import SVC\nfrom ssl_core import show\ndef mine(X, y):\n    show(y)\n"
    run, entries = start_run(SCENE, setup_for(written(tmp_path, f"{head}    {line}\n")))
    with pytest.raises(CodeError, match=f"mine.py, line 6: .*{message}"):
        for entry in entries:
            run.log.append(entry)
    assert (lit(run.log, 0), lit(run.log, 1)) == (["show(y)"], [line]) and message in run.log[1].sentence


def test_a_mistake_at_an_early_return_is_told_there(tmp_path):
    file = written(tmp_path, "def mine(X, y):\n    if len(X):\n        return y[1:]\n    return y\n")
    with pytest.raises(CodeError, match="line 3: There are 60 points"):
        record(file, X, Y)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ndef mine(X, y:\n", "line 2: SyntaxError"),
        ("x = 1\nimport no_such_module\n", "line 2: ModuleNotFoundError"),
        ("import sys\nsys.exit()\n", "line 2: The code calls exit"),
        ("def mine(X, y):\n    show(y)\n", "line 2: show is not defined"),
        ("def mine(X, y, k):\n    return y\n", "line 1: The parameter k needs a default"),
        ("def mine(X, y):\n    yield y\n", "uses yield"),
        ("x = 1\n", "has no algorithm"),
        ("def a(X, y): return y\ndef b(X, y): return y\n", "several algorithms: a, b"),
    ],
)
def test_a_file_that_cannot_run_says_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        record(written(tmp_path, text), X, Y)


def test_endless_steps_are_refused_and_an_abandoned_run_leaves_no_thread():
    def mine(X, y):
        while True:
            show(y)

    with pytest.raises(CodeError, match=f"more than {MOST_STEPS:,} steps"):
        record(mine, X, Y)
    before = set(threading.enumerate())
    steps = as_algorithm(mine).iter_fit(X, Y)
    next(steps)
    (thread,) = set(threading.enumerate()) - before
    del steps
    thread.join(10)
    assert not thread.is_alive()


def test_a_helper_is_not_taken_for_the_algorithm_and_its_show_lights_the_calling_line(tmp_path):
    text = """
        from ssl_core import show
        def tell(X, y):
            show(y)
        def outer(X, y):
            tell(X, y)
            return y
        if __name__ == "__main__":
            raise SystemExit
    """
    assert lit(record(written(tmp_path, text), X, Y), 0) == ["tell(X, y)"]


def test_a_class_written_on_the_base_classes_loads_from_a_file(tmp_path):
    text = """
        from ssl_core import SeededKMeans
        class Mine(SeededKMeans):
            def _steps(self, X, codes):
                result = yield from super()._steps(X, codes)
                return result if len(X) == 60 else 1 / 0
    """
    file = written(tmp_path, text)
    assert [frame.key for frame in run_to_end(SCENE, setup_for(file)).log] == [
        f.key for f in record(SeededKMeans(), X, Y)
    ]
    with pytest.raises(CodeError, match="line 6: ZeroDivisionError"):
        run_to_end(builtin("blobs"), setup_for(file))


def test_a_class_that_never_ends_is_refused(tmp_path):
    text = """
        from ssl_core import SeededKMeans
        class Mine(SeededKMeans):
            def _steps(self, X, codes):
                first = next(super()._steps(X, codes))
                while True:
                    yield first
    """
    with pytest.raises(InputError, match="never ends"):
        run_to_end(SCENE, setup_for(written(tmp_path, text)))


class Majority(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.best_ = self.classes_[counts.argmax()]
        return self

    def predict(self, X):
        return np.full(len(X), self.best_)


def test_only_semi_supervised_estimators_get_the_unlabeled_rows():
    X, y = MOONS.points, MOONS.labels
    spreading, known = make_pipeline(StandardScaler(), LabelSpreading()), y >= 0
    cases = [
        (spreading, LabelSpreading().fit(StandardScaler().fit_transform(X), y).transduction_),
        (make_pipeline(StandardScaler(), TSVM()), TSVM().fit(StandardScaler().fit_transform(X), y).transduction_),
        (SVC(), SVC().fit(X[known], y[known]).predict(X)),
        (Majority(), np.zeros(60)),
    ]
    for estimator, expected in cases:
        start, end = record(estimator, X, y)
        assert (start.labels == y).all() and (end.labels == np.where(known, y, expected)).all()
    assert not hasattr(spreading[-1], "classes_")
    clusters = KMeans(2, random_state=0)
    assert (record(clusters, X)[-1].labels == clusters.fit_predict(X)).all()
    with pytest.raises(InputError, match="LinearRegression is not an algorithm"):
        record(LinearRegression(), X, y)


def test_the_template_labels_three_blobs(tmp_path):
    file = written(tmp_path, files("ssl_core.own").joinpath("template.txt").read_text())
    assert (record(file, X, Y)[-1].labels == TRUTH).mean() > 0.9


def test_a_saved_scene_finds_its_file_after_a_move_but_never_runs_it(tmp_path):
    (tmp_path / "a").mkdir()
    file = written(tmp_path / "a", f"open({str(tmp_path / 'trace')!r}, 'w').close()\ndef mine(X, y): return y\n")
    save_lesson(Lesson((SCENE.with_setup(file_setup(file)),)), tmp_path / "a" / "scene.json")
    (tmp_path / "a").rename(tmp_path / "b")
    (scene,) = load_lesson(tmp_path / "b" / "scene.json").scenes
    assert scene.setups == (Setup("mine.py", folder=str((tmp_path / "b").resolve())),)
    with pytest.raises(InputError, match="runs only if you allow it"):
        run_to_end(scene)
    assert not (tmp_path / "trace").exists()


def test_a_question_fits_only_its_version_of_the_file(tmp_path):
    file = written(tmp_path, "def mine(X, y): return y\n")
    scene = replace(SCENE.with_setup(file_setup(file)), questions=(Question(0, "Why?"),))
    assert scene.with_setup(replace(file_setup(file), folder="elsewhere")).fitting_questions
    written(tmp_path, "def mine(X, y): return 0 * y\n")
    assert scene.with_setup(file_setup(file)).stale_questions


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("tsvm:kernel=rbf", ("tsvm", "kernel=rbf")),
        ("mine.py:k=3,C=1", ("mine.py", "k=3,C=1")),
        (r"C:\a b\mine.py:f:k=3", (r"C:\a b\mine.py:f", "k=3")),
        ("old.py/mine.py:f", ("old.py/mine.py:f", "")),
    ],
)
def test_a_name_is_split_from_its_settings(words, parts):
    assert split_name(words) == parts
