"""A scene that format 2 saved with default parameters, against the run that the release of that format gave."""

import json
from itertools import groupby
from pathlib import Path

import pytest

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene_file import load_lesson, save_lesson

SAVED = Path(__file__).parent / "saved"
RUNS = json.loads((SAVED / "defaults-v2-runs.json").read_bytes())


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    again = tmp_path_factory.mktemp("migrated") / "again.json"
    save_lesson(load_lesson(SAVED / "defaults-v2.json"), again)
    return load_lesson(again).scenes


@pytest.mark.parametrize(("page", "released"), list(enumerate(RUNS)), ids=[run["algorithm"] for run in RUNS])
def test_a_scene_keeps_its_run_and_the_places_of_its_questions_and_stops(scenes, page, released):
    scene = scenes[page]
    log = run_to_end(scene).log
    keys = " ".join(f"{key}*{len(list(same))}" for key, same in groupby(entry.key for entry in log.entries))
    assert keys == released["keys"] and "".join(map(str, log[-1].labels.tolist())) == released["labels"]
    assert {name: log[-1].metrics[name] for name in released["metrics"]} == pytest.approx(
        released["metrics"], 1e-3, 1e-6
    )
    assert [question.step for question in scene.fitting_questions] == [1] and scene.fitting_stops == (1,)


def test_a_value_that_the_user_set_and_a_stale_question_stay_as_they_are(tmp_path):
    content = json.loads((SAVED / "defaults-v2.json").read_bytes())
    scene = next(scene for scene in content["scenes"] if scene["setups"][0]["algorithm"] == "label-propagation")
    scene["setups"][0]["params"] = {"alpha": 0.5}
    (tmp_path / "set.json").write_text(json.dumps(content | {"scenes": [scene]}))
    opened = load_lesson(tmp_path / "set.json").scenes[0]
    assert [setup.params["alpha"] for setup in opened.setups] == [0.5, 0.99] and len(opened.stale_questions) == 1
