"""A lesson's pages: the marks in their words, their stops, and questions that ask for points."""

import json
from dataclasses import replace

import numpy as np
import pytest

from ssl_core.algorithms import catalog
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import example
from ssl_core.scenes.markup import as_plain, escaped, has_formula, pieces
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.teaching.practice import is_right, practice_questions, right_points
from ssl_core.teaching.stops import Stop, good_stops, page_stops
from ssl_core.text import InputError

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\4IDATrest...."


def run_of(name, **params):
    scene = example(catalog.algorithm(name).guide)
    scene = scene.with_setup(Setup(name, {**scene.setups[0].params, **params}))
    return scene, run_to_end(scene).log


@pytest.mark.parametrize(
    ("words", "formulas"),
    [
        ("so $x_i$ and $$a b$$.", ["x_i", "a b"]),
        ("from $5 to $6", []),
        ("$5,$6", []),
        ("a $ b $ c", []),
        (r"\$x\$ but $\$y$", [r"\$y"]),
        ("样本$x$与$y$", ["x", "y"]),
    ],
)
def test_formulas_stand_between_dollar_signs(words, formulas):
    assert [piece.source for piece in pieces(words) if piece.is_formula] == formulas


@pytest.mark.parametrize("seed", range(3))
def test_escaped_words_show_as_they_were(seed):
    for letters in np.random.default_rng(seed).choice(list("$$\\a 1\n*_[]()`&<="), (300, 9)):
        plain = "".join(letters)
        assert as_plain(escaped(plain)) == plain and not has_formula(escaped(plain))


def test_text_of_version_1_stays_plain(tmp_path):
    words = r"Is $x$ worth \$3?"
    scene = {"points": [], "title": words, "notes": words, "questions": [{"step": 0, "prompt": words, "answer": words}]}
    content = {"format": "sslviz-lesson", "version": 1, "title": words, "scenes": [scene]}
    (tmp_path / "old.json").write_text(json.dumps(content | {"translations": {"zh": {words: "$y$"}}}))
    save_lesson(load_lesson(tmp_path / "old.json"), tmp_path / "new.json")
    for lesson in map(load_lesson, tmp_path.iterdir()):
        (scene,) = lesson.scenes
        for text in (lesson.title, scene.title, scene.notes, scene.questions[0].prompt, scene.questions[0].answer):
            assert pieces(text) == [(words, False)]
            assert pieces(lesson.in_language(text, "zh")) == [("$y$", False)]


def test_a_page_is_saved_whole(tmp_path):
    scene = replace(run_of("tsvm")[0], slide="![](a)", images={"a": PNG}, questions=(Question(4, "Which?", points=2),))
    save_lesson(Lesson((scene.with_stops([9, 3]),)), tmp_path / "a.json")
    (read,) = load_lesson(tmp_path / "a.json").scenes
    assert (read.slide, read.images, read.fitting_stops) == ("![](a)", {"a": PNG}, (3, 9))
    assert read.questions[0].points == 2


@pytest.mark.parametrize("data", ["not base64", "PGh0bWwvPg==", "PHN2Zz4=", 3])
def test_only_png_jpeg_and_svg_are_pictures(data, tmp_path):
    content = {"format": "sslviz-scene", "version": 2, "points": [], "images": {"a": data}}
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match="'images' is not valid.*PNG, JPEG or SVG"):
        load_lesson(tmp_path / "a.json")


def test_a_students_copy_has_no_note_or_answer_in_any_language(tmp_path):
    scene = Scene(title="title", slide="slide", notes="secret 1", questions=(Question(0, "prompt", "secret 2"),))
    book = {words: f"zh {words}" for words in ("title", "slide", "prompt", "secret 1", "secret 2", "an old secret")}
    save_lesson(Lesson((scene,), translations={"zh": book}).for_students(), tmp_path / "a.json")
    saved = (tmp_path / "a.json").read_text()
    assert "secret" not in saved and all(f"zh {words}" in saved for words in ("title", "slide", "prompt"))


def test_a_page_stops_at_its_lines_then_at_its_steps_and_questions():
    scene, log = run_of("tsvm")
    scene = replace(scene.with_stops([30, 5, 9999]), questions=(Question(10, "Why?"),))
    assert page_stops(scene, 1, [log]) == [(0, 0), (1, 0), (1, 5), (1, 10), (1, 11), (1, 30)]
    assert page_stops(Scene(), 1, []) == [Stop(0, 0), Stop(1, 0)]


def test_stops_belong_to_their_run():
    scene = run_of("tsvm")[0].with_stops([5])
    assert replace(scene, standardize=True).fitting_stops == () and replace(scene, title="New").fitting_stops == (5,)


@pytest.mark.parametrize(
    ("name", "key"), [("tsvm", "swap"), ("constrained-kmeans", "refuse"), ("self-training", "pick")]
)
def test_good_stops_are_few_and_show_the_start_the_idea_and_the_end(name, key):
    log = run_of(name)[1]
    stops = good_stops([log])
    assert len(stops) <= 10 and (stops[0], stops[-1]) == (0, len(log) - 1) and key in {log[stop].key for stop in stops}


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("seeded-kmeans", {"place", "move"}),
        ("constrained-kmeans", {"place", "move"}),
        ("gaussian-mixture", {"expect first", "maximize"}),
        ("co-training", {"pick", "teach"}),
        ("coreg", {"pick", "teach"}),
    ],
)
def test_good_stops_show_both_halves_of_the_loop_and_one_placed_point_at_most(name, keys):
    log = run_of(name)[1]
    shown = [log[stop].key for stop in good_stops([log])]
    assert keys <= set(shown) and shown.count("place") <= 1


def test_good_stops_show_the_boundary_turning_a_little_at_a_time():
    log = run_of("tsvm")[1]
    stops = good_stops([log])
    normals = [np.diff(log[stop].field.scores(np.array([[1, 0], [0, 1], [0, 0.0]])))[:, 0] for stop in stops[2:]]
    turns = np.abs(np.diff(np.unwrap([np.arctan2(y - zero, x - zero) for x, y, zero in normals])))
    assert turns.max() < turns.sum() / 2 and np.diff(stops).max() < len(log) / 4 and not {3, 4, 5} & set(stops)


def test_a_stop_at_which_an_active_learner_asks_is_followed_by_its_answer():
    scene, log = run_of("active-learning")
    scene = replace(scene.with_stops([17]), questions=(Question(1, "Which?"),))
    assert [stop.step for stop in page_stops(scene, 0, [log])] == [0, 1, 2, 3, 17, 18]
    assert log.kind(3).name == log.kind(18).name == "the answer"


def test_the_pair_to_click_is_the_pair_whose_labels_swap():
    log = run_of("tsvm")[1]
    questions = practice_questions(log)
    assert len(questions) == 6
    for step, _, count in questions:
        swapped = np.flatnonzero(log[step + 2].labels != log[step].labels).tolist()
        assert right_points(log, step) == swapped and is_right(swapped, right_points(log, step), count)
        assert not is_right(swapped[:1], swapped, count) and not is_right([swapped[0], -1], swapped, count)


@pytest.mark.parametrize("strategy", ["confident", "all", "ramp"])
def test_the_point_to_click_in_self_training_gets_a_new_label(strategy):
    log = run_of("self-training", strategy=strategy)[1]
    assert practice_questions(log)
    for step, _, _ in practice_questions(log):
        assert right_points(log, step) == np.flatnonzero(log[step + 2].labels != log[step].labels).tolist()


@pytest.mark.parametrize(("name", "counts"), [("constrained-kmeans", [4, 3, 1]), ("seeded-kmeans", [1, 1])])
def test_the_point_to_click_in_k_means_changes_cluster(name, counts):
    log = run_of(name)[1]
    assert [len(right_points(log, question.step)) for question in practice_questions(log)] == counts


def test_other_algorithms_have_no_practice():
    assert practice_questions(run_of("label-propagation")[1]) == []
