"""A TSVM that cuts across two bars says that it is stuck, and offers an algorithm that is not."""

from itertools import product

import numpy as np
import pytest
from sklearn.svm import SVC
from sslviz.cli.main import main

from ssl_core import TSVM, record
from ssl_core.algorithms import catalog
from ssl_core.algorithms.svm.tsvm.gaps import widest_gap
from ssl_core.estimator import FitWarning
from ssl_core.runs.running import mended, run_to_end
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.scene_file import Lesson, save_lesson


def tall_bars(seed):
    """A is labeled at the top left and B at the bottom right, so the first boundary cuts across both bars."""
    random = np.random.default_rng(seed)
    truth = np.repeat([0, 1], random.integers(30, 50, 2))
    X = np.column_stack([4 * truth - 2 + random.normal(0, 0.3, len(truth)), random.uniform(-4, 4, len(truth))])
    y = np.full(len(truth), -1)
    X[[0, -1]], y[[0, -1]] = [(-2, 3.8), (2, -3.8)], (0, 1)
    return Scene(points=X, labels=y, classes=("A", "B"), truth=truth)


@pytest.mark.parametrize("seed", range(5))
def test_the_widest_gap_is_that_of_a_search_over_every_split(seed):
    X = np.random.default_rng(seed).normal(size=(20, 2))
    codes, widest = np.array([0, 1, seed % 2] + [-1] * 17), 0
    for angle, split in product(np.radians(range(0, 360, 3)), range(4, 17)):
        z = X @ (np.cos(angle), np.sin(angle))
        low, high = np.sort(z)[split - 1 : split + 1]
        if z[codes == 0].max() <= low and z[codes == 1].min() >= high:
            widest = max(widest, high - low)
    assert widest_gap(X, codes)[0] == pytest.approx(widest)


@pytest.mark.parametrize("seed", range(3))
def test_a_cut_across_two_bars_is_called_stuck_and_its_remedy_mends_it(seed):
    scene = tall_bars(seed)
    run = run_to_end(scene)
    (remedy,) = run.outcome.remedies
    assert np.mean(run.log[-1].labels == scene.truth) < 0.8 and "stuck" in run.log[-1].sentence
    w = SVC(kernel="linear", C=1e4).fit(scene.points, scene.truth).coef_[0]
    assert w @ w / 2 < run.log.series("objective")[1][-1] / 2
    assert np.array_equal(run_to_end(scene, mended(run.setup, remedy)).log[-1].labels, scene.truth)


@pytest.mark.parametrize("flip", [0, 1])
def test_where_the_counts_keep_the_run_from_the_gap_it_says_so_and_the_gaps_share_mends_it(flip):
    random, truth = np.random.default_rng(0), np.repeat([flip, 1 - flip], [60, 15])
    X = random.uniform(-1, 1, (75, 2)) * np.repeat([(2, 1), (0.4, 0.4)], [60, 15], axis=0)
    X[60:, 0] += 4.5
    X[0], y = (-2, 0), np.where(np.isin(np.arange(75), [0, 60]), truth, -1)
    assert widest_gap(X, y)[1] == truth.sum()
    scene = Scene(points=X, labels=y, classes=("A", "B"), truth=truth)
    run = run_to_end(scene)
    (warning,), (remedy,) = run.outcome.warnings, run.outcome.remedies
    assert warning.values["better"] == truth.sum() - 1 != warning.values["found"]
    assert "stuck" not in str(warning) + run.log[-1].sentence
    assert np.array_equal(run_to_end(scene, mended(run.setup, remedy)).log[-1].labels, truth)


def test_a_plain_fit_warns_too():
    scene = tall_bars(0)
    with pytest.warns(FitWarning, match="stuck"):
        TSVM().fit(scene.points, scene.labels)


def test_a_run_that_finds_the_gap_or_has_none_is_not_stuck():
    bars = tall_bars(0)
    well_labeled = np.where(np.arange(len(bars)) % 5 == 0, bars.truth, -1)
    overlap = example(catalog.algorithm("tsvm").guide)
    for X, y in ((bars.points, well_labeled), (overlap.points, overlap.labels)):
        log = record(model := TSVM(), X, y)
        assert not model.warnings_ and "stuck" not in log[-1].sentence


def test_the_command_names_the_other_algorithm(tmp_path, capsys):
    save_lesson(Lesson((tall_bars(0),)), path := tmp_path / "bars.json")
    assert main(["run", str(path)]) == 0
    flags = capsys.readouterr().err.partition("run with ")[2].split()
    assert flags == ["-a", "lds"] and main(["run", str(path), *flags]) == 0
    assert "stuck" not in capsys.readouterr().err
