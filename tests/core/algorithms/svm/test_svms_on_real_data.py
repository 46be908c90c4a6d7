"""With its defaults, no SVM or wrapper collapses on the built-in real data."""

from functools import cache

import pytest

from ssl_core.experiments.evaluation import estimators_for, run_experiment
from ssl_core.experiments.plan import Plan
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup

ALGORITHMS = ["tsvm", "means3vm", "s4vm", "lapsvm", "lds", "self-training", "active-learning"]


@cache
def data(name):
    scene = builtin(name)
    if name != "digits":
        return scene
    # A third of the digits shows the same faults in much less time.
    return Scene(scene.points[:600], truth=scene.truth[:600], classes=scene.classes, features=scene.features)


def result(setup, name, labeled, seed):
    plan = Plan(repeats=1, seed=seed, labeled=labeled)
    return run_experiment({name: data(name)}, estimators_for([setup]), plan, n_jobs=1).results[0]


@pytest.mark.parametrize("labeled", [2, 10])
@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_unlabeled_points_cost_little_at_worst(algorithm, name, labeled):
    scores = result(Setup(algorithm), name, labeled, seed=0).unlabeled
    assert scores.accuracy > max(scores.supervised_accuracy - 0.1, 0.7)


@pytest.mark.parametrize(
    ("algorithm", "settings", "name", "seed", "cause"),
    [
        ("lds", {"rho": 9, "cost": 1}, "breast-cancer", 4, "The push changed the class"),
        ("lds", {"rho": 8.5, "cost": 1}, "digits", 5, "The push changed the class"),
        ("lapsvm", {"power": 1}, "breast-cancer", 104, "a class got almost no unlabeled points"),
    ],
)
def test_where_the_planes_settings_collapse_they_say_why_and_the_defaults_do_not(
    algorithm, settings, name, seed, cause
):
    plane = result(Setup(algorithm, settings), name, 2, seed)
    assert plane.unlabeled.accuracy < 0.7 and any(cause in str(warning) for warning in plane.warnings)
    assert result(Setup(algorithm), name, 2, seed).unlabeled.accuracy > 0.85
