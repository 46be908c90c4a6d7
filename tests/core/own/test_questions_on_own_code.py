"""Questions and stops on a scene whose algorithm is the user's own file."""

import json
from dataclasses import replace

import numpy as np
import pytest

from ssl_core.own.files import approved
from ssl_core.scenes.scene import Lesson, Question, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson

CODE = "def mine(X, y):\n    return y\n"
KEYS_OF_FORMAT_2 = {
    "alone": "273902e806669069",
    "first": "273902e806669069 e79160a0",
    "second": "767a07f83e8df523 101b85fd",
}
"""As the release gave them to these scenes, with the code trusted."""
OWN, OURS = {"algorithm": "mine.py"}, {"algorithm": "label-propagation"}
SETUPS = {"alone": [OWN], "first": [OWN, OURS], "second": [OURS, OWN]}


def opened(folder, place, key):
    (folder / "mine.py").write_text(CODE)
    content = {"format": "sslviz-scene", "version": 2, "classes": ["A", "B"], "setups": SETUPS[place]}
    content |= {"points": [[0, 0], [1, 0], [2, 1]], "labels": [0, None, 1], "stops": [1], "stops_run": key}
    (folder / "a.json").write_text(json.dumps(content | {"questions": [{"step": 1, "prompt": "Why?", "run": key}]}))
    return load_lesson(folder / "a.json").scenes[0]


def trusted(scene):
    return replace(scene, setups=tuple(approved(setup) if setup.is_file else setup for setup in scene.setups))


def holds(scene):
    return [question.step for question in scene.fitting_questions] == list(scene.fitting_stops) == [1]


@pytest.mark.parametrize("place", SETUPS)
@pytest.mark.parametrize("is_by_hand", [False, True])
def test_they_hold_before_and_after_trust_and_when_saved_again(tmp_path, place, is_by_hand):
    scene = opened(tmp_path, place, "" if is_by_hand else KEYS_OF_FORMAT_2[place])
    for each in (scene, trusted(scene)):
        save_lesson(Lesson((each,)), tmp_path / "b.json")
        again = load_lesson(tmp_path / "b.json").scenes[0]
        assert holds(each) and holds(again) and holds(trusted(again))
        assert trusted(each).with_labels(np.array([1]), 0).stale_questions


@pytest.mark.parametrize("place", SETUPS)
def test_a_question_that_was_written_on_other_code_is_stale(tmp_path, place):
    scene = opened(tmp_path, place, KEYS_OF_FORMAT_2[place])
    (tmp_path / "mine.py").write_text(CODE.replace("return y", "return 1 - y"))
    assert trusted(scene).stale_questions


def test_a_rival_that_waits_for_trust_does_not_hide_that_the_points_have_changed(tmp_path):
    scene = replace(opened(tmp_path, "second", ""), setups=(Setup(), Setup("mine.py")), questions=(Question(0, "?"),))
    assert scene.with_labels(np.array([1]), 0).stale_questions
