"""`sslviz export`."""

import json
from dataclasses import replace

import pytest
from PIL import Image
from pptx import Presentation
from sslviz.cli.main import main
from sslviz.models.lessons import lesson_files

from ssl_core import TSVM
from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Setup


def test_size_and_steps_reach_the_file(tmp_path, capsys):
    words = "export moons --points 60 -a tsvm -a supervised --size 400x300 --steps 2:4 --no-motion -o"
    assert main([*words.split(), str(tmp_path / "a.GIF")]) == 0
    with Image.open(tmp_path / "a.GIF") as gif:
        assert (gif.size, gif.n_frames) == ((400, 300), 3)
    assert "3 steps" in capsys.readouterr().err


def test_a_lesson_asks_in_the_chosen_language_but_only_about_its_own_run(tmp_path):
    lesson, path = load_lesson(lesson_files()["tsvm-swaps"]), tmp_path / "a.pptx"
    number, scene = next((number, scene) for number, scene in enumerate(lesson.scenes, 1) if scene.questions)
    question = scene.questions[0]

    def title(*more):
        assert main([*f"export tsvm-swaps --scene {number} --steps {question.step + 1} --lang zh".split(), *more]) == 0
        return Presentation(path).slides[0].shapes.title.text

    assert title("-o", str(path)) == lesson.translations["zh"][question.prompt]
    assert title("-o", str(path), "--set", "c_labeled=2") == lesson.translations["zh"][scene.title]


@pytest.mark.parametrize(
    ("change", "fits"),
    [
        ("", True),
        ("-a tsvm --no-standardize --truth --set swaps_per_step={default}", True),
        ("--standardize", False),
        ("--set c_labeled=2", False),
        ("--labeled 3", False),
        ("-a harmonic", False),
        ("-a tsvm -a supervised", True),
    ],
)
def test_an_option_that_makes_another_run_leaves_the_questions_out_and_says_so(change, fits, tmp_path, capsys):
    scene = replace(
        builtin("moons", points=30), setups=(Setup("tsvm"),), title="Title", questions=(Question(0, "Which?"),)
    )
    save_lesson(Lesson((scene,)), tmp_path / "a.json")
    more = change.format(default=TSVM().swaps_per_step).split()
    assert main(["export", str(tmp_path / "a.json"), "--steps", "1", "-o", str(tmp_path / "a.pptx"), *more]) == 0
    assert Presentation(tmp_path / "a.pptx").slides[0].shapes.title.text == ("Which?" if fits else "Title")
    assert ("Left out: 1 stale question" in capsys.readouterr().err) != fits


@pytest.mark.parametrize("command", ["run", "export"])
@pytest.mark.parametrize(
    ("change", "message", "succeeds"),
    [
        ({"cannot_links": []}, "Did you mean 'cannot_link'", True),
        ({"points": [[-3e-200, 0], [-2e-200, 1e-200], [2e-200, 1e-200], [3e-200, 0]], "standardize": True}, "", True),
        ({"points": [[-1e308, 0], [1e308, 1], [2, 1], [3, 0]]}, "1e300", False),
        ({"new_points": [[1e300, 1e300]]}, "new point", False),
        ({"title": "\ud83d"}, "half of a character", False),
    ],
)
def test_an_odd_scene_file_gives_a_result_or_a_message(command, change, message, succeeds, tmp_path, capsys):
    scene = {"format": "sslviz-scene", "version": 1, "classes": ["A", "B"], "setups": [{"algorithm": "harmonic"}]}
    scene |= {"points": [[-3, 0], [-2, 1], [2, 1], [3, 0]], "labels": [0, None, None, 1]}
    (tmp_path / "a.json").write_text(json.dumps(scene | change))
    output = tmp_path / ("a.csv" if command == "run" else "a.png")
    assert (main([command, str(tmp_path / "a.json"), "-o", str(output)]) == 0) == succeeds == output.exists()
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o a.doc", "End its name with one of: .gif"),
        ("-o nowhere/a.gif", "no folder"),
        ("-o a.gif --size big", "960x540"),
        ("-o a.gif --size 20x20", "between 160x90"),
        ("-o a.gif --steps 9:3", "the first before the last"),
        ("-o a.gif --steps 9999:", "The steps must lie between 1 and"),
        ("-o a.gif --steps x", "5:20"),
        ("-o a.gif" + " -a tsvm" * 5, "At most 4"),
    ],
)
def test_a_mistake_is_one_message_and_no_file(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "separated", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and list(tmp_path.iterdir()) == []
