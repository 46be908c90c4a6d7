"""Pacing by clicker, questions that ask for points, and practice."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox
from sslviz.canvas.shots import heading_of
from sslviz.drawing.theme import LIGHT
from sslviz.export.film import rgb_of

from ssl_core import TSVM
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from tests.app.drawing.picture import rgb
from tests.app.drawing.test_slides import ink, runs

EXAMPLE = example(TSVM.guide)
PACED = replace(
    EXAMPLE, slide="HEN\n. . .\nHELM", notes="Go slowly.", questions=(Question(12, "Why?", "So."),)
).with_stops([0, 9])
LESSON = Lesson((Scene(slide="HEN\n. . .\nHELM\n. . .\nTHEME"), PACED, Scene(slide="END")))


def place(user):
    return user.document.index, user.player.revealed, user.player.index


def heading(user):
    return heading_of(user.session, quiz=user.canvas.quiz).words


def having(widget, color):
    return (rgb_of(widget.grab().toImage()) == rgb(color)).all(axis=-1)


def ringed(user):
    """The points that have green all around them."""
    rows, columns = np.nonzero(having(user.canvas, LIGHT.right))
    found = set()
    for point, position in enumerate(user.session.plane.positions):
        offsets = np.column_stack([columns, rows]) - user.pixel(position).toTuple()
        on_ring = offsets[np.abs(np.hypot(*offsets.T) - 12 * user.canvas.scale) < 2]
        if len(np.unique(np.floor(np.arctan2(*on_ring.T) * 6 / np.pi))) >= 11:
            found.add(point)
    return found


def next_change(log, step):
    """The points whose labels differ next, found without the module that asks."""
    now = log[step].labels
    later = (log[index].labels for index in range(step + 1, len(log)))
    return next(
        np.flatnonzero(labels != now) for labels in later if (labels != now).any() and (labels[now >= 0] >= 0).all()
    )


def choose_stops(user, text):
    button = user.panels.transport.stops
    menu = button.menu()
    (action,) = [action for action in menu.actions() if action.text() == text]
    menu.popup(button.mapToGlobal(QPoint()))
    user.push(menu, menu.actionGeometry(action).center())


def test_a_clicker_reveals_lines_plays_to_stops_and_turns_pages_and_back_undoes_each(user):
    user.open(LESSON)
    user.press("F5")
    seen, lines = [place(user)], []
    for _ in range(9):
        lines.append(len(runs(ink(rgb_of(user.canvas.picture)).any(axis=1))))
        user.press("PgDown")
        user.wait(lambda: not user.session.is_busy and user.player.destination is None)
        seen.append(place(user))
    pages = [(0, 0, 0), (0, 1, 0), (0, 2, 0), (1, 0, 0), (1, 1, 0), (1, 1, 9), (1, 1, 12), (1, 1, 13), (2, 0, 0)]
    assert seen == [*pages, pages[-1]] and lines[:3] == [1, 2, 3]
    for earlier in [*pages[-2::-1], pages[0]]:
        user.press("PgUp")
        user.wait_for_run()
        assert place(user) == earlier
    user.press("Esc")
    assert len(runs(ink(rgb_of(user.canvas.picture)).any(axis=1))) == 3 and not user.document.is_modified


def test_a_second_click_jumps_to_the_stop_and_arrows_still_go_step_by_step(user):
    user.open(EXAMPLE.with_stops([20, 40]))
    user.press("F5", "PgDown")
    assert 0 < user.player.index < 20
    user.press("PgDown")
    assert user.player.index == 20 and user.player.destination is None
    user.press("Right", "Right", "Left")
    assert user.player.index == 21
    user.press("PgDown", "PgUp")
    assert user.player.index == 20 and user.player.destination is None


def test_a_click_that_comes_before_the_run_waits_for_it(user):
    user.open(Lesson((Scene(slide="a"), EXAMPLE.with_stops([3]), Scene(slide="b"))))
    user.press("F5", "PgDown", "PgDown")
    user.wait(lambda: user.player.index == 3)
    assert user.document.index == 1


def test_a_question_at_the_first_step_waits_for_the_last_line(user):
    user.open(replace(PACED, title="Cut", questions=(Question(0, "Where?"),)))
    user.press("F5")
    assert heading(user) == "Cut"
    user.press("PgDown")
    assert heading(user) == "Where?"


def test_the_answer_about_a_point_goes_along_into_presenter_mode(user):
    user.open(EXAMPLE)
    user.click_point(3)
    user.press("F5")
    assert user.canvas.look.why and user.canvas.look.point == user.session.selection[0]


def test_the_mouse_and_the_arrows_go_on_through_a_slide_alone(user):
    user.open(LESSON)
    user.press("F5", "Right")
    user.push(user.canvas)
    assert place(user) == (0, 2, 0)
    user.press("Left")
    assert place(user) == (0, 1, 0)


def test_stops_are_chosen_on_the_timeline_and_marked_once_they_are_stale(user):
    user.open(Lesson((EXAMPLE,), "Swaps"))
    scrubber, theme = user.panels.transport.scrubber, user.canvas.look.theme
    for step in (10, 30, 10):
        QTest.mouseClick(scrubber, Qt.MouseButton.RightButton, pos=QPoint(round(scrubber.x_of(step)), 20))
    user.press("Right", "Ctrl+B")
    assert user.scene.stops == (1, 30) and having(scrubber, theme.ink)[:, round(scrubber.x_of(30))].any()
    choose_stops(user, "Choose good stops")
    good = user.scene.stops
    assert 3 <= len(good) <= 10 and good[-1] == len(user.player.timeline) - 1
    assert not having(scrubber, theme.alert).any()
    user.drag(EXAMPLE.points[0], EXAMPLE.points[0] + 0.3)
    user.wait_for_run()
    assert user.panels.transport.stops.text() == "Stale stops" and having(scrubber, theme.alert).any()
    user.press("Home", "PgDown")
    assert user.player.index == 1 and user.player.destination is None
    choose_stops(user, "Use the stale stops for this run")
    assert user.scene.fitting_stops[:2] == good[:2]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.scene.fitting_stops == (1, 30)


def test_with_one_screen_the_notes_open_when_asked_for(user):
    user.open(PACED)
    user.press("F5")
    assert user.window.screens.lectern is None
    user.push(user.panels.pane_bar.buttons["speaker_notes"])
    lectern = user.window.screens.lectern
    assert "Go slowly." in lectern.notes.toPlainText() and lectern.upcoming.text() == "Next: line 2 of 2"
    user.wait(lectern.isActiveWindow)
    QTest.keySequence(lectern, "PgDown")
    assert lectern.upcoming.text().startswith("Next: step 10, ")
    QTest.keySequence(lectern, "F4")
    assert user.window.screens.lectern is None and user.canvas.is_presenting
    user.press("Esc")
    assert user.window.windowHandle().windowStates() == Qt.WindowState.WindowNoState


def test_a_question_asks_for_points_and_the_run_checks_the_clicks(user):
    user.open(EXAMPLE)
    log = user.session.run.log
    step = next(index for index, entry in enumerate(log.entries) if entry.key == "pair") - 1
    pair = next_change(log, step).tolist()
    wrong = next(point for point in range(len(EXAMPLE)) if point not in pair)
    user.press(*["Right"] * step)

    def write(dialog):
        user.push(dialog.add)
        QTest.keyClicks(dialog.focusWidget(), "Which pair?")
        QTest.keyClicks(dialog.questions.cellWidget(0, 2), "These.")
        for _ in pair:
            QTest.keyClick(dialog.questions.cellWidget(0, 3), Qt.Key.Key_Up)
        user.wait(lambda: all(str(point + 1) in dialog.right.text() for point in pair))
        user.push(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))

    with user.answering(write):
        user.press("F2")
    written = user.scene
    user.click_point(wrong, wrong, pair[0])
    assert heading(user) == "Which pair?  (1 of 2 clicked)" and not ringed(user)
    user.click_point(wrong)
    assert "Not quite" in heading(user) and ringed(user) == set(pair)
    user.click_point(*pair)
    assert heading(user).endswith("Right!")
    user.press("Right")
    assert heading(user) == "These." and ringed(user) == set(pair) and user.scene is written
    user.press("Right")
    assert not ringed(user)


@pytest.mark.parametrize("algorithm", ["tsvm", "self-training", "seeded-kmeans", "constrained-kmeans"])
def test_practice_asks_about_any_run_and_leaves_the_file_alone(user, algorithm):
    scene = replace(EXAMPLE, setups=(Setup(algorithm),), questions=(Question(0, "Mine"),))
    user.open(scene)
    user.press("P")
    user.menu("Practice")
    player, log, quiz = user.player, user.session.run.log, user.canvas.quiz
    steps = sorted(player.questions)
    for number, step in enumerate(steps):
        assert player.index == step and heading(user).startswith(f"Practice {number + 1} of {len(steps)}: Click")
        changing = next_change(log, step)
        others = np.setdiff1d(np.flatnonzero(scene.labels >= 0), changing)
        user.click_point(*(changing if number else others)[: quiz.wanted])
        assert ("Right!" in heading(user)) == (number > 0)
        while player.index == step or (player.question is None and player.index < steps[-1]):
            user.press("Space")
            if player.destination is not None:
                user.press("Space")
    assert heading(user).startswith(f"You got {len(steps) - 1} of {len(steps)} right.")
    user.press("Esc", "Home")
    assert heading(user) == "Mine" and user.scene is scene and not user.document.history.canUndo()


def test_practice_is_offered_only_where_it_can_ask(user):
    user.open(replace(EXAMPLE, setups=(Setup("harmonic"),)))
    assert not user.window.commands["practice"].isEnabled()
