"""The inside view, the objective and the remedies of both kinds of k-means."""

import warnings

import numpy as np
import pytest

from ssl_core import ConstrainedKMeans, SeededKMeans, record
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Setup
from tests.core.algorithms.graph.test_graph_inside import blobs, moment, shown

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")


def melons(algorithm):
    return run_to_end(builtin("watermelon"), Setup(algorithm)).log


def struck(pane):
    return [(bar.symbol, str(bar.words)) for bar in pane.bars if bar.is_struck]


@pytest.mark.parametrize("algorithm", ["constrained-kmeans", "seeded-kmeans"])
def test_the_bars_are_the_distances_in_order_and_the_clusters_sums(algorithm):
    log = melons(algorithm)
    for frame in log:
        means, distances = frame.centers.positions, shown(log, "distances", frame.index, 6)
        right = sorted((np.hypot(*(log.X[6] - mean)), r) for r, mean in enumerate(means))
        assert [(bar.lengths[0], bar.symbol) for bar in distances.bars] == [(pytest.approx(d), r) for d, r in right]
        assert [bar.symbol for bar in distances.bars if bar.is_lit] == [c for c in frame.labels[[6]] if c >= 0]
        costs = [((log.X[frame.labels == r] - mean) ** 2).sum() for r, mean in enumerate(means)]
        sums = shown(log, "distances", frame.index)
        assert ("squared" in str(sums.title)) == (frame.key in ("placed", "placed held", "move", "done"))
        if "squared" in str(sums.title):
            assert [bar.lengths[0] for bar in sums.bars] == pytest.approx(costs)
        value = log.algorithm.objective(moment(log, frame.index)).terms[0].value
        assert value == (pytest.approx(sum(costs)) if frame.labels.max() >= 0 else None)
        if frame.key == "move":  # Moving to the average saves |C| times the squared shift.
            shifts = ((means - log[frame.index - 1].centers.positions) ** 2).sum(axis=1)
            assert [bar.lengths[1] for bar in sums.bars] == pytest.approx(np.bincount(frame.labels) * shifts)


def test_a_refused_cluster_is_struck_out_with_its_link_until_the_means_move():
    log = melons("constrained-kmeans")
    refusal, move = (next(frame.index for frame in log if frame.key == key) for key in ("refuse", "move"))
    assert struck(shown(log, "distances", refusal - 1, 19)) == []
    assert struck(shown(log, "distances", refusal)) == [(0, "must-link to x12")]
    assert struck(shown(log, "distances", move - 1, 19)) == [(0, "must-link to x12")]
    assert struck(shown(log, "distances", move, 19)) == []


def test_a_dead_end_strikes_out_every_cluster():
    X = np.array([[0.0, 0], [10, 0], [4, 0]])
    log = record(ConstrainedKMeans(init=X[:2]), X, cannot_link=[(0, 2), (1, 2)])
    dead_end = next(frame.index for frame in log if frame.key == "dead end")
    assert struck(shown(log, "distances", dead_end)) == [(0, "cannot-link to x1"), (1, "cannot-link to x2")]


def test_a_batch_shows_a_point_that_a_link_held():
    X, _ = blobs(200)
    log = record(ConstrainedKMeans(3), X, must_link=np.arange(100).reshape(-1, 2))
    batches = [frame for frame in log if frame.key == "held batch"]
    for frame in batches:
        pane = shown(log, "distances", frame.index)
        assert frame.say["first"] <= pane.on_plot[1].points[0] <= frame.say["last"] and pane.bars[0].is_struck
    assert batches


def test_a_seed_is_kept_from_a_nearer_mean():
    log = record(SeededKMeans(), [[0, 0], [9, 0], [10, 0], [1, 0]], [0, 0, 1, -1])
    assert struck(shown(log, "distances", -1, 1)) == [(1, "it is a seed")]


@pytest.mark.parametrize(
    ("model", "X", "y"),
    [
        (ConstrainedKMeans(1), [[0, 0]], None),
        (ConstrainedKMeans(3), np.zeros((5, 2)), None),
        (ConstrainedKMeans(12, max_iter=2), np.random.default_rng(0).normal(size=(60, 5)), None),
        (ConstrainedKMeans(init=[[0, 0], [99, 99]]), blobs(9)[0], None),
        (SeededKMeans(), [[0, 0], [1, 1]], [0, 1]),
        (SeededKMeans(), *blobs(900)),
    ],
)
def test_the_view_can_be_built_at_every_step(model, X, y):
    log = record(model, X, y)
    with warnings.catch_warnings(action="error"):
        for index in range(len(log)):
            for point in (None, 0):
                bars = shown(log, "distances", index, point)
                assert 1 <= len(bars.bars) <= 8
                assert all(sum(bar.lengths) <= bars.axis.high * (1 + 1e-9) for bar in bars.bars)


@pytest.mark.parametrize(
    ("model", "X"),
    [(SeededKMeans(1), None), (ConstrainedKMeans(3, max_iter=1), None), (ConstrainedKMeans(3), np.eye(2)[[0, 1] * 30])],
)
def test_a_remedy_mends_its_warning(model, X):
    points, y = blobs(60)
    X = points if X is None else X
    assert model.fit(X, y).warnings_
    assert not model.set_params(**model._remedies[0].params).fit(X, y).warnings_
