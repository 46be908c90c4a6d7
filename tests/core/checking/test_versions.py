"""Right versions pass whatever valid choices they make, and each subtle slip is caught."""

import re

import numpy as np
import pytest

from ssl_core import GaussianMixtureEM
from ssl_core.checking import time_limit
from ssl_core.checking.examination import Examination, figure_of
from ssl_core.own.files import file_setup
from ssl_core.runs.running import run_to_end
from ssl_core.text import InputError
from tests.core.checking.programs import PROGRAMS
from tests.core.checking.versions import HEAD, RIGHT, UNLISTED, WRONG, source

PLACE = r"[Ll]ines? \d+.* of (figure 13\.\d|the pseudocode)|figure 13\.\d.* lines \d|\(13\.\d+\)"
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
    return [pytest.param(name, title, id=f"{name}: {title}") for name in table for title in table[name]]


@pytest.mark.parametrize(("against", "title"), each(RIGHT) + each(PROGRAMS))
def test_a_right_program_passes(verdict_on, against, title):
    text = source(against, RIGHT[against][title]) if title in RIGHT[against] else HEAD + PROGRAMS[against][title]
    verdict = verdict_on(text, against)
    assert verdict.ok is True
    assert verdict.agree == verdict.scenes >= 10


@pytest.mark.parametrize(("against", "title"), each(WRONG))
def test_a_typical_mistake_is_named_with_its_line_and_no_other(verdict_on, against, title):
    verdict = verdict_on(source(against, WRONG[against][title]), against)
    assert verdict.ok is False
    assert verdict.smallest.mistakes == (title.partition(",")[0],)
    assert re.search("reproduces your results: .*" + f"({PLACE})", verdict.as_dict()["smallest"]["why"])


@pytest.mark.parametrize(("against", "title"), each(UNLISTED))
def test_any_other_mistake_is_caught_at_its_line_and_gets_no_name(verdict_on, against, title):
    verdict = verdict_on(source(against, UNLISTED[against][title]), against)
    assert (verdict.ok, verdict.smallest.mistakes) == (False, ())
    assert re.search(PLACE, str(verdict.smallest.finding()))


@pytest.mark.parametrize(
    ("against", "changes", "words"),
    [
        ("self-training", {"Centers().fit": "Tree(splitter='random').fit"}, "depends on chance"),
        ("self-training", {"while True": "return np.maximum(y, 0)\n    while True"}, "fits no learner"),
        ("label-propagation", {", alpha=0.9": "", "alpha * S @ F + (1 - alpha) * Y": "(S @ F + 2 * Y) / 3"}, "guess"),
        ("gaussian-mixture", {"=100": "=3", "gamma = given\n": "gamma = given + U * 9\n"}, "depends on the start"),
    ],
)
def test_where_it_cannot_judge_there_is_no_verdict(verdict_on, against, changes, words):
    verdict = verdict_on(
        "from sklearn.tree import DecisionTreeClassifier as Tree\n" + source(against, changes), against
    )
    assert verdict.as_dict()["ok"] is None
    assert "cannot judge" in str(verdict.lines()[0]) and words in str(verdict.lines()[0])


def test_a_crash_is_excused_only_if_it_comes_nowhere_but_at_dead_ends(verdict_on):
    always = "def mine(X, must_link, cannot_link, k=3):\n    return missing\n"
    assert verdict_on(always, "constrained-kmeans").agree == 0
    mostly = source("constrained-kmeans", {"k=3):": "k=3):\n    assert len(X) == 5"})
    verdict = verdict_on(mostly, "constrained-kmeans")
    assert verdict.agree == sum(len(scene) == 5 for scene in figure_of("constrained-kmeans")({}, {}).scenes()) > 0


def test_the_numbers_of_a_finding_are_those_of_the_books_equations(verdict_on):
    name = "label-propagation"
    found = verdict_on(source(name, WRONG[name]["rows normalized"]), name).smallest
    X, y = found.scene.points, found.scene.labels
    W = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 2) - np.eye(len(X))
    S = W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1)))
    F = 0.1 * np.linalg.solve(np.eye(len(X)) - 0.9 * S, y[:, None] == np.arange(y.max() + 1))
    assert "converges to {:.3g} for class 1, {:.3g} for class 2".format(*F[found.parting.point]) in str(found.finding())

    name = "gaussian-mixture"
    found = verdict_on(source(name, WRONG[name]["no mixing weights"]), name).smallest
    ours = GaussianMixtureEM(prior=0, tol=1e-9).fit(found.scene.points, found.scene.labels)
    said = [float(number) for number in re.findall(r"([\d.]+) for class", str(found.finding()))]
    books = [*ours.weights_, *ours.predict_proba(found.scene.points)[found.parting.point]]
    assert said == pytest.approx(books, abs=2e-3)


@pytest.mark.parametrize(
    ("against", "estimator"),
    [
        ("tsvm", "ssl_core.TSVM(swaps_per_step=3, balanced=True, start='share', last_solve=True, kernel='rbf')"),
        ("label-propagation", "ssl_core.LabelPropagation()"),
        ("label-propagation", "semi.LabelSpreading(gamma=0.5, max_iter=1000)"),
        ("self-training", "semi.SelfTrainingClassifier(GaussianNB(), max_iter=2)"),
        ("constrained-kmeans", "ssl_core.ConstrainedKMeans()"),
        ("gaussian-mixture", "ssl_core.GaussianMixtureEM()"),
        ("gaussian-mixture", "ssl_core.GaussianMixtureEM(prior=0)"),
        ("gaussian-mixture", "ssl_core.GaussianMixtureEM(covariance='round')"),
    ],
)
def test_libraries_agree(verdict_on, against, estimator):
    text = f"{HEAD}import ssl_core, sklearn.semi_supervised as semi\nmine = {estimator}"
    assert verdict_on(text, against).ok is True


def test_any_other_algorithm_is_held_to_our_result(verdict_on):
    verdict = verdict_on(source("seeded-kmeans", {}), "naive-bayes", every=2)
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
    assert (ours.algorithm, ours.params) == ("tsvm", {"c_labeled": 5.0, "c_unlabeled": 0.01})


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
