"""A question belongs to one run."""

import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest
from PIL import Image

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.edges import as_edges
from ssl_core.scenes.scene import Feature, Lesson, Question, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.scenes.space import plane_of
from ssl_core.scenes.texts import Texts
from ssl_core.scenes.thumbnails import as_thumbnail

ASKED = (Question(2, "Which?", "That."),)
IRIS = replace(builtin("iris"), setups=(Setup("tsvm", {"c_labeled": 2.0, "kernel": "rbf"}),), questions=ASKED)
HELD = plane_of(IRIS).projection

ANOTHER_RUN = {
    "points": np.nextafter(IRIS.points, 100),
    "labels": np.roll(IRIS.labels, 1),
    "truth": np.roll(IRIS.truth, 1),
    "answers": np.zeros(150, int),
    "must_link": np.array([(0, 1)]),
    "cannot_link": np.array([(0, 1)]),
    "first_means": (0, 1),
    "new_points": np.array([(0.0, 1.0)]),
    "setups": (Setup("tsvm", {"c_labeled": 2.5, "kernel": "rbf"}),),
    "standardize": not IRIS.standardize,
    "only_view": True,
    "edges": as_edges([(0, 1)], 150),
}
THE_SAME_RUN = {
    "slide": "# A slide",
    "images": {"a": b"\x89PNG"},
    "stops": (1,),
    "stops_run": "another",
    "classes": ("a", "b", "c"),
    "features": tuple(map(Feature, "abcd")),
    "view": (0, 1),
    "projection": HELD,
    "picture": (2, 2),
    "layout": IRIS.points[:, :2],
    "shows_truth": True,
    "marks": {"margin": False},
    "panes": ("inside:landscape", "charts"),
    "title": "Title",
    "title_page": True,
    "names": ("node",) * 150,
    "files": ("a.png",) * 150,
    "thumbnails": (as_thumbnail(Image.new("RGB", (2, 2))),) * 150,
    "texts": (Texts("remark", ("not counted",) * 150),),
    "notes": "Notes",
    "unknown": {"author": "Wen"},
    "setups": (Setup("tsvm", {"kernel": "rbf", "c_labeled": 2}),),
}


def reopened(scene, folder):
    save_lesson(Lesson((scene,)), folder / "scene.json")
    return load_lesson(folder / "scene.json").scenes[0]


def test_every_field_of_a_scene_is_known_to_change_the_run_or_not():
    assert {field.name for field in fields(Scene)} == {*ANOTHER_RUN, *THE_SAME_RUN, "questions", "sentences", "target"}


def test_a_targets_numbers_change_the_run_and_its_name_and_floor_do_not(tmp_path):
    scene = replace(builtin("sinc"), questions=ASKED)

    def questions_after(**change):
        return reopened(replace(scene, target=replace(scene.target, **change)), tmp_path).fitting_questions

    assert questions_after(values=scene.target.values + 1) == questions_after(truth=scene.target.truth + 1) == ()
    assert questions_after(name="height", floor=-9.0) == scene.questions != ()


@pytest.mark.parametrize("name", ANOTHER_RUN)
def test_a_question_stays_stale_in_a_file_until_the_change_is_taken_back(name, tmp_path):
    changed = reopened(replace(IRIS, **{name: ANOTHER_RUN[name]}), tmp_path)
    assert (changed.fitting_questions, changed.stale_questions) == ((), IRIS.questions)
    assert replace(changed, **{name: getattr(IRIS, name)}).fitting_questions == IRIS.questions


@pytest.mark.parametrize("name", THE_SAME_RUN)
def test_names_words_and_the_view_leave_a_question_in_force(name, tmp_path):
    assert reopened(replace(IRIS, **{name: THE_SAME_RUN[name]}), tmp_path).fitting_questions == IRIS.questions


@pytest.mark.parametrize("name", ["view", "projection"])
def test_the_view_counts_once_the_algorithm_sees_nothing_else(name):
    scene = replace(IRIS, only_view=True, questions=ASKED)
    assert scene.fitting_questions and not replace(scene, **{name: THE_SAME_RUN[name]}).fitting_questions


def test_each_kind_of_link_makes_its_own_run():
    assert IRIS.with_link_toggled(0, 1, True).run_key != IRIS.with_link_toggled(0, 1, False).run_key


def test_answering_an_active_learner_continues_the_run_but_another_answer_makes_another():
    moons = builtin("moons", points=30)
    start = Scene(moons.points, moons.labels, setups=(Setup("active-learning"),), questions=ASKED)
    waiting = run_to_end(start).log
    point = waiting[-1].focus.points[0]
    answered = start.with_answer(point, 0)
    assert answered.fitting_questions == start.questions
    going_on = run_to_end(answered).log
    assert len(going_on) > len(waiting) and going_on[len(waiting) - 1].focus.points[0] == point
    later = answered.with_question_attached(0, len(waiting))
    assert later.fitting_questions and later.with_answer(point, 1).stale_questions
    assert replace(later, answers=start.answers).stale_questions


def test_telling_which_questions_fit_does_not_load_scikit_learn():
    program = (
        "import sys; from ssl_core.scenes.scene import Question, Scene;"
        "assert Scene(questions=(Question(0, '?'),)).fitting_questions and 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_rival_leaves_questions_in_force_unless_they_were_written_beside_another():
    compared = replace(IRIS, setups=(*IRIS.setups, Setup("harmonic")))
    assert compared.fitting_questions == IRIS.questions
    assert not IRIS.has_run(compared.run_key) and not compared.with_setup(Setup("lds"), 1).has_run(compared.run_key)
