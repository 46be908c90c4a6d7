"""A wrong TSVM is told the first step at which figure 13.4 demands something else."""

import numpy as np
import pytest
from sklearn.svm import SVC

from ssl_core.algorithms.check import Course, first_parting
from ssl_core.algorithms.check_scenes import is_crowded
from ssl_core.checking.examination import Examination
from ssl_core.own.files import file_setup
from ssl_core.runs.running import run_to_end
from tests.core.checking.versions import HEAD

MINE = """
def mine(X, y, Cl=1.0, Cu=0.001):
    U = y < 0
    svm = SVC(kernel="linear", C=Cl).fit(X[~U], y[~U])
    y[U] = svm.predict(X[U])
    show(y, model=svm)
    while Cu < Cl:
        for _ in range(3):
            svm = SVC(kernel="linear").fit(X, y, sample_weight=np.where(U, Cu, Cl))
            xi = np.maximum(0, 1 - (2 * y - 1) * svm.decision_function(X))
            show(y, model=svm, Cu=Cu)
            i, j = (np.where(U & (y == c), xi, 0).argmax() for c in (0, 1))
            if not (U[i] and U[j] and y[i] != y[j] and xi[i] > 0 and xi[j] > 0 and xi[i] + xi[j] > 2):
                break
            y[i], y[j] = y[j], y[i]
            show(y, "Swap.")
        Cu = min(2 * Cu, Cl)
    return y
"""
TOO_STRICT = {"xi[i] + xi[j] > 2": "xi[i] > 1 and xi[j] > 1"}


@pytest.fixture
def found_with(tmp_path):
    def found(changes):
        text = MINE
        for old, new in changes.items():
            text = text.replace(old, new)
        (path := tmp_path / "mine.py").write_text(HEAD + text)
        examination = Examination(file_setup(str(path)), "tsvm")
        scenes = [scene for scene in examination._figure.scenes() if len(scene) < 13]
        examination._figure.scenes = lambda: scenes
        return examination.verdict().smallest

    return found


def largest_slacks(scene, frame):
    """By scikit-learn: the unlabeled point of each class with the largest slack, and the sum of the two."""
    U, y = scene.labels < 0, frame.labels
    svm = SVC(kernel="linear", tol=1e-6).fit(scene.points, y, sample_weight=np.where(U, frame.metrics["Cu"], 1))
    xi = 1 - (2 * y - 1) * svm.decision_function(scene.points)
    pair = sorted(np.where(U & (y == c), xi, -9).argmax() for c in (0, 1))
    return pair, xi[pair].sum() * (xi[pair] > 0).all()


def test_a_missed_swap_is_named_with_its_step_cost_and_pair(found_with):
    found = found_with(TOO_STRICT)
    log = run_to_end(found.scene).log
    missed = next(
        frame
        for frame in log
        if "Cu" in frame.metrics
        and largest_slacks(found.scene, frame)[1] > 2.01
        and np.array_equal(log[min(frame.index + 1, len(log) - 1)].labels, frame.labels)
    )
    (i, j), _ = largest_slacks(found.scene, missed)
    assert (found.parting.when, found.parting.step) == ("after", missed.index)
    assert f"Cu = {missed.metrics['Cu']:g} the book swaps x{i + 1} and x{j + 1}" in str(found.finding())
    assert "cannot tell" not in str(found.finding()) and not is_crowded(found.scene)


def test_without_a_shown_cost_it_admits_that_the_step_is_not_exact(found_with):
    said = str(found_with(TOO_STRICT | {", Cu=Cu": ""}).finding())
    assert "the book swaps" in said and "cannot tell the exact step" in said


def test_exchanged_costs_show_in_the_first_model_that_uses_them(found_with):
    found = found_with({"U, Cu, Cl": "U, Cl, Cu"})
    assert (found.parting.when, found.parting.step) == ("at", 1)
    assert "Cl and Cu exchanged" in str(found.finding())


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"xi[j] > 2": "xi[j] > 1"}, "no such swap"), ({"= y[j], y[i]": "= y[j], y[j]"}, "only swap pairs")],
)
def test_a_move_that_the_figure_forbids_is_named_at_its_step(found_with, changes, words):
    found = found_with(changes)
    assert words in str(found.finding())
    assert run_to_end(found.scene).log[found.parting.step].sentence == "Swap."


def test_other_figures_tell_a_run_that_stops_early_from_one_that_shows_too_little():
    start, middle, end, other = np.array([(0, -1, -1), (0, 0, 1), (0, 1, 1), (0, 0, 0)])
    course = Course([(start, middle), (middle, end)], [end])
    early, silent = first_parting([start, middle, middle], course), first_parting([other], course)
    assert (early.when, early.step, silent.when) == ("after", 1, "by")
