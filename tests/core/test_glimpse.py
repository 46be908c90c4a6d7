"""A glimpse ends in the very frame that the full run ends in."""

import math
from dataclasses import is_dataclass, replace

import numpy as np
import pytest

from ssl_core.algorithms import catalog
from ssl_core.fields import Field
from ssl_core.runs.glimpse import glimpse
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Setup


def plain(value, X):
    if isinstance(value, Field):
        return value.scores(X)
    if isinstance(value, dict):
        return {name: plain(part, X) for name, part in value.items() if part is not None}
    if isinstance(value, list | tuple):
        return [plain(part, X) for part in value]
    if is_dataclass(value):
        return plain(vars(value), X)
    return value if isinstance(value, np.ndarray | np.generic | str | float | int) else type(value)


SCENES = {name: example(algorithm.guide) for name, algorithm in catalog.algorithms().items()}
SCENES["three classes"] = replace(builtin("blobs", 60), setups=(Setup("tsvm"),))
SCENES["labels only"] = replace(builtin("moons"), setups=(Setup("tsvm", supervised=True),))
SCENES["new points"] = replace(SCENES["label-propagation"], new_points=np.array([[0.0, 0.5], [1, 0]]))
SCENES["ramp"] = replace(SCENES["tsvm"], setups=(Setup("self-training", {"strategy": "ramp"}),))


@pytest.mark.parametrize("name", SCENES)
def test_a_glimpse_ends_as_the_run_does(name):
    scene = SCENES[name]
    quick, full = glimpse(scene, scene.setups[0], math.inf).log, run_to_end(scene).log
    assert len(quick) == 1
    assert quick[-1].sentence == full[-1].sentence
    np.testing.assert_equal(plain(replace(quick[-1], index=len(full) - 1), full.X), plain(full[-1], full.X))


def test_a_glimpse_can_keep_every_step():
    scene = SCENES["seeded-kmeans"]
    quick, full = glimpse(scene, scene.setups[0], math.inf, only_end=False).log, run_to_end(scene).log
    np.testing.assert_equal(plain(quick[:], full.X), plain(full[:], full.X))


@pytest.mark.parametrize("only_end", [True, False])
def test_a_glimpse_gives_up_at_its_deadline(only_end):
    with pytest.raises(TimeoutError):
        glimpse(SCENES["tsvm"], Setup("tsvm"), -1, only_end)
