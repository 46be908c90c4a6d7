"""What the lesson on texts says is what its runs do."""

from dataclasses import replace

import numpy as np
from sslviz.models.lessons import lesson_files

from ssl_core.inside import Moment
from ssl_core.lessons.files import load_lesson
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.texts import count_words, words_of
from ssl_core.teaching.run_panes import inside_pane


def page(number):
    scene = load_lesson(lesson_files()["texts"]).scenes[number]
    log, alone = (run_to_end(scene, replace(scene.setups[0], supervised=on)).log for on in (False, True))
    assert all(f"{each[-1].metrics[ACCURACY]:.1%}" in scene.notes for each in (log, alone))
    assert "model-labelled" in scene.notes and (len(scene), scene.is_labeled.sum()) == (60, 4)
    return scene, log


def words_in(scene, points):
    return {word for texts in scene.texts for point in points for word in words_of(texts.cells[point])}


def test_em_learns_flour_at_once_and_mends_planet():
    scene, log = page(0)
    assert (count_words("", {texts.name: texts.cells for texts in scene.texts})[0] != scene.points).nnz == 0

    def learned(index):
        pane = inside_pane(Moment(log, log[index], scene.layout, scene.truth, None, scene), "words")
        assert ("Bold" in str(pane.note)) == any(word.is_new for words in pane.lists for word in words)
        return [{word.letters for word in words} for words in pane.lists]

    assert {"flour", "planet"} <= learned(scene.questions[0].step + 1)[0] and "planet" in learned(-1)[1]
    known = words_in(scene, np.flatnonzero(scene.is_labeled))
    assert "oven" in known and "flour" not in known
    assert any({"flour", "oven"} <= words_in(scene, [point]) for point in range(60))


def test_the_pane_does_not_answer_the_question_above_it():
    scene, log = page(0)
    pane = inside_pane(Moment(log, log[scene.questions[0].step], scene.layout, scene.truth, None, scene), "words")
    assert "in no labeled text" in repr(pane) and "learn" not in repr(pane).lower()


def test_a_familiar_title_brings_new_words_to_the_other_learner():
    scene, log = page(1)
    titles, labeled = scene.texts[0].cells, np.flatnonzero(scene.is_labeled)
    picked = titles.index("Noodle salad")
    assert titles.index("Melon salad") in labeled and picked in log[scene.questions[0].step + 1].focus.points
    assert {"boil", "sauce"} <= words_in(scene, [picked]) - words_in(scene, labeled)
