"""Small promises of scenes, logs and runs, each of which could break without changing a final label."""

import numpy as np
import pytest

from ssl_core import SelfTraining
from ssl_core.recording import CONFIDENCE_LEVELS, Recording
from ssl_core.runs.recorder import Recorder
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.steps import CLEAR, Ring, Step
from ssl_core.text import Text


def log_of(n_points, *marks):
    log, recorder = Recording(SelfTraining, np.zeros((n_points, 2)), np.full(n_points, -1), "AB"), Recorder()
    for mark in marks:
        log.append(recorder.entry(Step(next(iter(log.guide.steps)), **mark)))
    return log


def test_confidence_is_kept_to_the_nearest_level():
    confidence = np.linspace(0, 1, 101)
    kept = log_of(101, {"confidence": confidence})[0].confidence
    assert kept == pytest.approx(confidence, abs=0.5 / CONFIDENCE_LEVELS + 1e-9)


def test_a_ring_lasts_until_it_is_cleared():
    log = log_of(2, {"ring": Ring(Text("pool"), np.array([True, False]))}, {}, {"ring": CLEAR}, {})
    assert [frame.ring and frame.ring.mask.tolist() for frame in log] == [[True, False], [True, False], None, None]


def test_accuracy_is_the_share_of_all_unlabeled_points_that_are_right_so_far():
    scene = builtin("moons", 40)
    hidden = scene.labels < 0
    scored = [frame for frame in run_to_end(scene, Setup("self-training")).log if ACCURACY in frame.metrics]
    assert any((frame.labels < 0).any() for frame in scored)
    for frame in scored:
        assert frame.metrics[ACCURACY] == pytest.approx((frame.labels == scene.truth)[hidden].mean())


def test_first_means_stay_on_their_points_when_others_are_erased():
    scene = Scene(np.arange(10.0).reshape(5, 2), first_means=(3, 1, 2))
    left = scene.without_points(np.array([True, True, False, False, False]))
    np.testing.assert_array_equal(left.points[list(left.first_means)], scene.points[[3, 2]])


@pytest.mark.parametrize("again", [(2, 0), (0, 2)])
def test_a_link_is_the_same_from_either_end(again):
    linked = Scene(np.eye(3, 2)).with_link_toggled(2, 0, must=True)
    assert len(linked.with_link_toggled(*again, must=True).must_link) == 0
    replaced = linked.with_link_toggled(*again, must=False)
    assert len(replaced.must_link) == 0 and len(replaced.cannot_link) == 1
