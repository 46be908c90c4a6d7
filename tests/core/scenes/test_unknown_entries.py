"""A file's entries that sslviz does not know are saved again, but do not reach students."""

import json

import pytest

from ssl_core.scenes.scene_file import load_lesson, save_lesson

SCENE = {
    "features": [{"name": "x", "unit": "cm"}],
    "points": [[0.0], [1.0]],
    "target": {"values": [1.0, None], "unit": "kg"},
    "projection": {
        "standardized": False,
        "kept": 1.0,
        "center": [0],
        "scale": [1],
        "axes": [[1, 0]],
        "offset": [0, 0],
        "by": None,
    },
    "setups": [{"algorithm": "coreg", "comment": "slow"}],
    "questions": [{"step": 0, "prompt": "Why?", "anwser": "Because."}],
    "note": {"deep": [["\ud800", 2]]},
}
LONE = {"format": "sslviz-scene", **SCENE}
LESSON = {"format": "sslviz-lesson", "author": "Wen", "scenes": [SCENE]}


def holds(saved, given):
    if isinstance(given, dict):
        return all(key in saved and holds(saved[key], value) for key, value in given.items())
    return len(saved) == len(given) and all(map(holds, saved, given)) if isinstance(given, list) else saved == given


def saved_again(folder, content, change=lambda lesson: lesson):
    (folder / "a.json").write_text(json.dumps(content))
    save_lesson(change(load_lesson(folder / "a.json")), folder / "b.json")
    load_lesson(folder / "b.json")
    return json.loads((folder / "b.json").read_bytes())


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("content", [LONE, LESSON])
def test_they_are_kept_at_every_level(tmp_path, content, version):
    assert holds(saved_again(tmp_path, content | {"version": version}), content)


def test_a_scene_file_that_was_pasted_into_a_lesson_does_not_set_the_version(tmp_path):
    content = {"format": "sslviz-lesson", "version": 3, "scenes": [LONE | {"version": 1}]}
    assert saved_again(tmp_path, content)["version"] == 3


def test_a_students_copy_has_none_since_one_may_be_a_misspelt_answer(tmp_path):
    words = json.dumps(saved_again(tmp_path, LESSON | {"version": 3}, lambda lesson: lesson.for_students()))
    assert [key for key in ("unit", "by", "comment", "anwser", "note", "author") if f'"{key}"' in words] == []
