"""A lecturer's own sentence for a stop, from the dialog to every export."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from sslviz.export.deck import make_deck
from sslviz.export.film import rgb_of
from sslviz.export.formats import export_deck
from sslviz.export.making import make_film

from ssl_core.guide import Level
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.editing import with_pages_from
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from tests.app.export.lessons import all_words

PLAIN = replace(builtin("moons", 30), setups=(Setup("self-training"),))
WORDS = "Behold {this} <b>, as $C_u$ grows."
LESSON = Lesson((PLAIN.with_sentence(2, WORDS),), translations={"zh": {WORDS: "请看这里。"}})


def write(user, words):
    def type_them(dialog):
        assert dialog.height() < 200
        dialog.words.clear()
        QTest.keyClicks(dialog.focusWidget(), words + "\r")

    with user.answering(type_them):
        user.press("Shift+F2")


def test_a_sentence_is_written_at_a_stop_and_belongs_to_its_run(user):
    user.open(PLAIN)
    user.press("Right", "Right")
    usual = user.sentence
    write(user, WORDS)
    assert user.sentence == "Behold {this} <b>, as Cu grows." and user.scene.fitting_stops == (2,)
    user.drag(PLAIN.points[0], PLAIN.points[0] + 0.1)
    user.wait_for_run()
    user.press("Home", "Right", "Right")
    assert "Behold" not in user.sentence and user.panels.transport.stops.text() == "Stale stops"
    user.pick(user.panels.transport.stops, "Use the stale stops for this run")
    assert "Behold" in user.sentence
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait_for_run()
    write(user, "")
    assert user.sentence == usual and not user.scene.sentences


def test_play_does_not_skip_a_sentence(user):
    user.open(LESSON)
    user.pick(user.panels.transport.pace, "Rounds only")
    assert user.session.run.log.kind(2).level < Level.ROUND
    user.press("Space")
    user.wait(lambda: "Behold" in user.sentence)


def test_each_language_keeps_its_own_sentence(user, tmp_path):
    user.open(LESSON)
    user.window.commands["zh"].trigger()
    user.press("Right", "Right")
    assert user.sentence == "请看这里。"
    write(user, "Kan")
    save_lesson(with_pages_from(Lesson((Scene(),)), 0, user.document.lesson, [0]).for_students(), tmp_path / "a.json")
    lesson = load_lesson(tmp_path / "a.json")
    assert lesson.scenes[0].fitting_sentences == {2: WORDS} and lesson.in_language(WORDS, "zh") == "Kan"


@pytest.mark.parametrize("suffix", [".pptx", ".pdf", ".html"])
def test_documents_have_the_sentence(user, tmp_path, suffix):
    user.open(LESSON)
    list(export_deck(make_deck(LESSON, lambda _: [user.session.run]), path := tmp_path / f"a{suffix}"))
    assert "Behold" in all_words(path)


def test_an_animation_shows_the_sentence_long_enough_and_a_stale_one_is_reported(user):
    user.open(LESSON)
    scene, runs = LESSON.scenes[0], [user.session.run]
    film, usual = (make_film(LESSON, each, runs, speed=8, level="round") for each in (scene, PLAIN))
    (beat,) = (beat for beat in film.animation if beat.step == 2)
    assert beat.seconds >= 3 and "<sub>u</sub>" in film.sentences(2, rich=True)[0]
    changed = (rgb_of(film.image(2, words=beat.words)) != rgb_of(usual.image(2))).any(axis=(1, 2))
    assert changed[-80:].any() and not changed[:-80].any()
    stale = make_film(LESSON, scene.with_labels([0], 1 - max(scene.labels[0], 0)), runs)
    assert "Behold" not in stale.sentences(2)[0] and "1 stale sentence" in str(next(stale.notes()))
