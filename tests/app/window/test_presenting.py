"""Side trips, going to a page, and the pen, the spotlight and the blank screen."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from sslviz.export.film import rgb_of
from sslviz.window.commands import COMMANDS, keys_of

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson
from tests.app.drawing.picture import rgb
from tests.app.window.test_lecturing import EXAMPLE, heading, place
from tests.app.window.user import LEFT

PAGE = replace(EXAMPLE, slide="HEN\n. . .\nHELM", questions=(Question(5, "Which next?", "These."),)).with_stops([5, 9])
LESSON = Lesson((PAGE, Scene(slide="END")))
SLIDES = Lesson(tuple(Scene(slide=f"Slide {number}") for number in range(1, 13)))


def seen(user):
    return rgb_of(user.window.grab().toImage())


def is_tagged(user):
    corner = rgb_of(user.canvas.grab().toImage())[4, -4]
    return (corner == rgb(user.canvas.look.theme.accent)).all()


def reach_the_question(user):
    user.open(LESSON)
    user.press("F5", "PgDown", *["Right"] * 5)
    user.wait(lambda: user.canvas.width() == user.window.width() and user.player.before is None)
    assert place(user) == (0, 1, 5)


def drag_a_point(user):
    start = user.scene.points[0]
    user.drag(start, start + 0.2)
    user.wait_for_run()
    assert (user.scene.points[0] != start).all()


def stroke(user, *places):
    """Through the window, which decides what widget is under the pointer."""
    handle, places = user.window.windowHandle(), [user.canvas.mapTo(user.window, at) for at in places]
    QTest.mousePress(handle, LEFT, pos=places[0])
    for at in places[1:]:
        QTest.mouseMove(handle, at)
    QTest.mouseRelease(handle, LEFT, pos=places[-1])


@pytest.mark.parametrize("keys", [["Esc"], ["PgDown"], ["PgUp"], ["Ctrl+Z"] * 3])
def test_a_what_if_leaves_the_lesson_alone_and_one_key_returns_to_the_very_step(user, keys):
    reach_the_question(user)
    drag_a_point(user)
    drag_a_point(user)
    assert is_tagged(user) and "*" not in user.window.windowTitle()
    assert not user.document.has_unsaved_work and user.document.with_draft() == (LESSON, 0)
    user.press(*keys)
    assert user.canvas.is_presenting and user.scene is PAGE and not is_tagged(user)
    assert place(user) == (0, 1, 5) and heading(user) == "Which next?" and user.session.is_complete
    user.press("PgDown")
    user.wait(lambda: heading(user) == "These.")


def test_a_what_if_joins_the_lesson_only_when_it_is_kept(user, tmp_path):
    reach_the_question(user)
    drag_a_point(user)
    user.document.save(tmp_path / "a.json")
    np.testing.assert_array_equal(load_lesson(tmp_path / "a.json").scenes[0].points, PAGE.points)
    user.press("Ctrl+PgDown", "Ctrl+PgUp")
    assert user.scene is PAGE
    user.wait_for_run()
    drag_a_point(user)
    user.press("F5")
    assert user.scene is PAGE and not user.document.is_modified
    user.press("F5")
    user.wait_for_run()
    drag_a_point(user)
    moved = user.scene
    user.press("Esc", "Ctrl+Y")
    user.push(user.panels.pane_bar.presenter.keep)
    user.press("Esc")
    assert user.scene is moved and user.document.is_modified and not user.canvas.is_presenting
    user.press("Ctrl+Z")
    assert user.scene is PAGE and not user.document.is_modified


def test_undo_takes_back_keep_while_presenting_but_nothing_from_before(user):
    user.open(replace(PAGE, title="Draft"))
    user.document.write(PAGE)
    user.press("F5", "PgDown", *["Right"] * 5)
    user.wait(lambda: user.canvas.width() == user.window.width() and user.player.before is None)
    drag_a_point(user)
    user.push(user.panels.pane_bar.presenter.keep)
    kept = user.scene
    user.press("G", "Ctrl+Z")
    assert user.scene is kept
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait_for_run()
    assert user.document.kept_lesson.scenes[0] is user.scene is PAGE and not user.document.can_undo
    assert user.canvas.is_presenting and heading(user) == "Which next?"
    user.press("Ctrl+Y")
    assert user.document.kept_lesson.scenes[0] is kept and not is_tagged(user) and not user.document.can_redo


def test_a_pane_and_an_answer_are_no_side_trip(user):
    points = np.column_stack([np.linspace(-4, 4, 12), np.arange(12) % 3])
    scene = Scene(points, labels=np.array([0, *[-1] * 10, 1]), setups=(Setup("active-learning"),))
    user.open(scene)
    user.press("F5", "G", "End")
    asked = user.session.asked_point
    user.press("2")
    assert user.scene.answers[asked] == 1 and user.canvas.look.charts and not is_tagged(user)
    user.press("Esc")
    assert user.scene is scene and not user.document.is_modified


def test_undo_keeps_the_place_while_editing_too(user):
    user.open(PAGE)
    user.press(*["Right"] * 5)
    drag_a_point(user)
    steps = []
    user.canvas.painted.connect(note := lambda: steps.append(user.player.index))
    user.press("Ctrl+Z")
    user.wait_for_run()
    user.canvas.repaint()
    user.canvas.painted.disconnect(note)
    assert max(steps) == steps[-1] == 5 and heading(user) == "Which next?"


def test_a_page_is_reached_by_its_number_or_from_the_overview(user):
    user.open(SLIDES)
    user.press("F5", "1", "3", "Backspace", "1")
    assert user.window.pointing.notice == "Enter goes to page 11" and user.document.index == 0
    user.press("Return")
    assert user.document.index == 10
    user.press("9", "9", "Return")
    assert user.document.index == 10 and "no page 99" in user.window.pointing.notice
    user.press("4", "Esc", "Return")
    assert user.document.index == 10 and user.canvas.is_presenting

    def click(dialog):
        user.push(dialog.pages.viewport(), dialog.pages.visualItemRect(dialog.pages.item(7)).center())

    with user.answering(click):
        user.push(user.panels.pane_bar.presenter.page)
    assert user.document.index == 7
    with user.answering(lambda dialog: QTest.keyClicks(dialog.pages, "12\r")):
        user.press("F3")
    assert user.document.index == 11


@pytest.mark.parametrize("count", [2, 12])
def test_the_overview_uses_its_room_and_shows_every_page(user, count):
    user.open(Lesson(SLIDES.scenes[:count]))
    user.press("F5")

    def look(dialog):
        room, last = dialog.pages.viewport().rect(), dialog.pages.visualItemRect(dialog.pages.item(count - 1))
        assert room.contains(last) and count * last.width() * last.height() > room.width() * room.height() / 4
        dialog.reject()

    with user.answering(look):
        user.press("F3")


def test_the_overview_does_not_show_how_a_run_ends(user):
    scene, colored = builtin("moons"), []
    user.open(Lesson((SLIDES.scenes[0], scene)))
    user.press("F5")

    def look(dialog):
        pictures = dialog.thumbnails
        user.wait(lambda: pictures.picture(user.document.lesson, scene) and not pictures.is_busy)
        colored.append((np.ptp(rgb_of(pictures.picture(user.document.lesson, scene)), axis=-1) > 12).mean())
        dialog.reject()

    with user.answering(look):
        user.press("F3")
    assert 0 < colored[0] < 0.1


@pytest.mark.parametrize("key, shade", [("B", 0), (".", 0), ("W", 255), (",", 255)])
def test_a_blank_screen_hides_everything_and_the_next_click_only_brings_it_back(user, key, shade):
    user.open(SLIDES)
    user.press("F5", key)
    assert (seen(user) == shade).all()
    user.press("PgDown")
    assert len(np.unique(seen(user))) > 2 and user.document.index == 0


def test_the_pen_writes_over_the_points_and_the_spotlight_follows_the_pointer(user):
    reach_the_question(user)
    clean, start = seen(user), user.pixel(PAGE.points[0])
    user.press("Ctrl+P")
    stroke(user, start, start + QPoint(60, 0))
    assert (seen(user)[start.y(), start.x() : start.x() + 60] == rgb(user.canvas.look.theme.alert)).all()
    assert user.scene is PAGE
    user.press("E", "Ctrl+L")
    QTest.mouseMove(user.window.windowHandle(), QPoint(600, 300))
    lit = seen(user)
    assert (lit[280:320, 580:620] == clean[280:320, 580:620]).all() and lit[:100].max() < 160
    stroke(user, start, start + QPoint(20, 0), start + QPoint(40, 0))
    assert user.scene is not PAGE
    user.press("Esc", "Esc")
    assert user.canvas.is_presenting and user.scene is PAGE and not user.window.presenter.glass.isVisible()


@pytest.mark.parametrize("presenting", [False, True])
def test_no_key_has_two_meanings_and_no_command_loses_its_last_key(presenting):
    assert max(Counter(key for name in COMMANDS for key in keys_of(name, presenting)).values()) == 1
    lost = [name for name in COMMANDS if COMMANDS[name].keys and not keys_of(name, presenting)]
    assert lost == ["list_pages"] * presenting  # F3 shows the overview in its place.
