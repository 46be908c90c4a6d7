"""Right versions pass whatever valid choices they make, and each subtle slip is caught."""

import numpy as np
import pytest

from ssl_core.checking import time_limit
from ssl_core.checking.examination import Examination
from ssl_core.own.files import file_setup
from ssl_core.runs.running import run_to_end
from ssl_core.text import InputError
from tests.core.checking.versions import HEAD, RIGHT, WRONG, source

pytestmark = pytest.mark.filterwarnings("ignore")  # The versions are a student's, and some divide by zero.


@pytest.fixture
def verdict_on(tmp_path):
    def verdict(text, against, every=1):
        (path := tmp_path / "mine.py").write_text(text)
        examination = Examination(file_setup(str(path)), against)
        scenes = examination._figure.scenes()[::every]
        examination._figure.scenes = lambda: scenes
        return examination.verdict()

    return verdict


def each(table):
    return [pytest.param(name, row, id=f"{name}: {title}") for name in table for title, row in table[name].items()]


@pytest.mark.parametrize(("against", "changes"), each(RIGHT))
def test_a_right_version_agrees(verdict_on, against, changes):
    verdict = verdict_on(source(against, changes), against, every=2)
    assert verdict.smallest is None
    assert verdict.agree == verdict.scenes > 30


@pytest.mark.parametrize(("against", "changes"), each(WRONG))
def test_a_slip_is_caught(verdict_on, against, changes, monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", 1)
    verdict = verdict_on(source(against, changes), against, every=3 if against in ("tsvm", "self-training") else 1)
    assert verdict.smallest is not None
    assert verdict.agree < verdict.scenes


@pytest.mark.parametrize(
    ("against", "estimator"),
    [
        ("tsvm", "ssl_core.TSVM(swaps_per_step=3, balanced=True, start='share', last_solve=True, kernel='rbf')"),
        ("label-propagation", "ssl_core.LabelPropagation()"),
        ("label-propagation", "semi.LabelSpreading(gamma=0.5, max_iter=1000)"),
        ("self-training", "semi.SelfTrainingClassifier(GaussianNB(), max_iter=2)"),
        ("constrained-kmeans", "ssl_core.ConstrainedKMeans()"),
        ("gaussian-mixture", "ssl_core.GaussianMixtureEM()"),
    ],
)
def test_libraries_agree(verdict_on, against, estimator):
    text = f"{HEAD}import ssl_core, sklearn.semi_supervised as semi\nmine = {estimator}"
    assert verdict_on(text, against, every=3).smallest is None


def test_any_other_algorithm_is_held_to_our_result(verdict_on):
    verdict = verdict_on(source("seeded-kmeans", {}), "gaussian-mixture", every=2)
    assert 0 < verdict.agree < verdict.scenes
    assert verdict.ok is None and "held to our result" in str(verdict.doubt)


def test_the_step_and_point_are_where_the_saved_runs_part(verdict_on):
    found = verdict_on(source("seeded-kmeans", WRONG["seeded-kmeans"]["medians"]), "seeded-kmeans").smallest
    X, y = found.scene.points, found.scene.labels
    labels = y
    for frame in run_to_end(found.scene).log:
        means = np.array([X[labels == c].mean(axis=0) for c in range(y.max() + 1)])
        labels = np.where(y >= 0, y, ((X[:, None] - means) ** 2).sum(axis=2).argmin(axis=1))
        if (frame.labels != labels).any():
            break
    assert (found.parting.step, found.parting.point) == (frame.index, (frame.labels != labels).argmax())


def test_shared_defaults_are_made_alike(verdict_on):
    text = source("tsvm", {"Cl=1.0": "Cl=5.0", "xi[j] > 2": "xi[j] > 200"})
    ours = verdict_on(text, "tsvm", every=3).smallest.scene.setups[1]
    assert (ours.algorithm, ours.params) == ("tsvm", {"c_labeled": 5.0, "c_unlabeled": 0.001})


def test_an_exception_differs_only_on_its_scenes(verdict_on):
    text = source("seeded-kmeans", {"(X, y):": "(X, y):\n    assert len(X) < 9"})
    verdict = verdict_on(text, "seeded-kmeans")
    assert verdict.agree == 4 * 11  # Each size comes eleven times.
    assert (verdict.smallest.has_failed, verdict.smallest.line, len(verdict.smallest.scene)) == (
        True,
        text.splitlines().index("    assert len(X) < 9") + 1,
        9,
    )


@pytest.mark.parametrize("body", ["pass", "show(y)"])
def test_an_endless_loop_stops_the_check(verdict_on, monkeypatch, body):
    monkeypatch.setattr(time_limit, "SECONDS", 0.2)
    verdict = verdict_on(f"from ssl_core import show\ndef mine(X, y):\n    while len(X): {body}\n", "seeded-kmeans")
    assert (verdict.agree, verdict.untried, verdict.smallest.line) == (0, verdict.scenes - 1, 3)
    assert "never end" in str(verdict.smallest.parting.why)


def test_a_clustering_without_links_is_refused(verdict_on):
    with pytest.raises(InputError, match="needs links"):
        verdict_on(source("seeded-kmeans", {}), "constrained-kmeans")
