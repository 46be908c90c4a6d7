"""What has been released keeps working. The JSON files hold the names that its manual shows, and its steps."""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sslviz.cli.main import main

import ssl_core
from ssl_core import record
from ssl_core.algorithms import catalog
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin, example
from tests.released.moving_means import MovingMeans

HERE = Path(__file__).parent
INTERFACE = json.loads((HERE / "interface.json").read_bytes())
STEP_KEYS = json.loads((HERE / "step-keys.json").read_bytes())


@pytest.mark.parametrize(("name", "parameters"), INTERFACE["names"].items(), ids=INTERFACE["names"])
def test_a_name_keeps_its_parameters_in_their_order(name, parameters):
    module, _, attribute = name.rpartition(".")
    found = getattr(import_module(module), attribute)
    if parameters:
        now = inspect.signature(found).parameters
        by_place = [name for name, each in now.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
        released_by_place = [name for name in parameters if name in by_place]
        assert set(parameters) <= set(now) and by_place[: len(released_by_place)] == released_by_place
        added = [each for name, each in now.items() if name not in parameters and each.kind is not each.VAR_KEYWORD]
        assert [each.name for each in added if each.default is each.empty] == []


@pytest.mark.parametrize("name", INTERFACE["defaults"])
def test_an_estimator_keeps_its_defaults(name):
    assert INTERFACE["defaults"][name].items() <= getattr(ssl_core, name)().get_params(deep=False).items()


@pytest.mark.parametrize("command", INTERFACE["flags"])
def test_a_command_keeps_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        main(["--help"] if command == "window" else [command, "--help"])
    assert set(INTERFACE["flags"][command]) <= set(re.findall(r"--?[a-z][a-z-]*", capsys.readouterr().out))


def test_an_outside_algorithm_runs_and_its_frames_keep_their_attributes():
    scene = builtin("blobs")
    log = record(MovingMeans(rounds=2), scene.points, scene.labels)
    frame = log[0]
    assert (frame.index, frame.key, frame.lines, frame.level) == (0, "round", (2, 3), 1)
    assert frame.sentence == "Round 1: 144 labels changed." and frame.say == {"t": 1, "moved": 144}
    assert frame.metrics == {"moved": 144} and log.series("moved")[0] == [0, 1]
    assert (frame.confidence == 1).all() and not frame.unreached.any()
    free = scene.labels < 0
    np.testing.assert_array_equal(frame.field.scores(scene.points).argmax(axis=1)[free], frame.labels[free])
    assert log.history(free.argmax())[0] == (0, frame.labels[free.argmax()])
    assert frame.centers.positions.shape == (3, 2)
    for name in ("focus", "ring", "boundaries", "edges", "gaussians", "cells", "new_points"):
        assert getattr(frame, name) is None


@pytest.mark.parametrize("name", STEP_KEYS)
def test_an_example_keeps_its_steps(name):
    """Saved questions and `--steps` count them."""
    log = run_to_end(example(catalog.algorithm(name).guide)).log
    assert [entry.key for entry in log.entries] == STEP_KEYS[name]
