"""Multiple-choice questions in the window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sslviz.drawing.choices import Choices
from sslviz.drawing.theme import LIGHT
from sslviz.panels.thumbnails import page_stage

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene

ASKED = Question(1, "Which?", choices=("One", "$x^2$", "<b>Three</b>"), right=(1,))
SCENE = replace(builtin("moons", points=30), title="Title", questions=(ASKED,))
SLIDE = Scene(title="Title", slide="First\n\n. . .\n\nSecond", questions=(replace(ASKED, step=0),))


def marks(user):
    """The color behind each choice's letter."""
    canvas, names = user.canvas, {LIGHT.ink: "open", LIGHT.muted: "faded", LIGHT.accent: "picked"}
    names |= {LIGHT.right: "right", LIGHT.alert: "wrong"}
    corners = (box.adjusted(4, 4, 0, 0).topLeft() * canvas.scale for box in canvas.choice_boxes)
    return [names[canvas.picture.pixelColor(corner.toPoint()).name()] for corner in corners]


def choose(user, number):
    user.push(user.canvas, (user.canvas.choice_boxes[number].center() * user.canvas.scale).toPoint())


@pytest.mark.parametrize("slide", ["", "Words beside the plot."])
def test_the_next_step_marks_the_right_choice_and_the_plot_stands_still(user, slide):
    user.open(replace(SCENE, slide=slide))
    user.press("Home")
    seen, plots = [], []
    for _ in range(4):
        seen.append(marks(user))
        plots.append(user.canvas.views[0].box)
        user.press("Right")
    assert seen == [[], ["open"] * 3, ["faded", "right", "faded"], []]
    assert plots[1] == plots[2] == plots[3]


def test_a_click_on_a_choice_gets_a_verdict_and_a_wrong_one_gives_nothing_away(user):
    user.open(SCENE)
    user.press("Home", "Right")
    choose(user, 0)
    assert marks(user) == ["wrong", "open", "open"]
    choose(user, 1)
    assert marks(user) == ["faded", "right", "faded"]
    choose(user, 2)
    user.press("Right")
    assert marks(user) == ["faded", "right", "wrong"]
    user.press("Home", "Right")
    assert marks(user) == ["open"] * 3


def test_a_poll_gives_no_verdict(user):
    user.open(replace(SCENE, questions=(ASKED.without_answer(),)))
    user.press("Home", "Right")
    choose(user, 1)
    assert marks(user) == ["open", "picked", "open"]


def test_a_slide_alone_asks_after_its_last_line_and_answers_before_the_page_turns(user):
    user.open(Lesson((SLIDE, replace(SLIDE, slide=""), Scene(slide="The end")), "Lesson"))
    user.press("F5")
    seen = []
    for _ in range(6):
        seen.append((user.session.document.index, marks(user)))
        user.press("PgDown")
    asking, answering = ["open"] * 3, ["faded", "right", "faded"]
    assert seen == [(0, []), (0, asking), (0, answering), (1, asking), (1, answering), (2, [])]


def test_the_lectern_tells_the_right_choice_before_the_class_sees_it(user):
    user.open(SLIDE)
    user.press("F5", "PgDown", "F4")
    lectern = user.window.screens.lectern
    assert "The answer: B." in lectern.notes.toPlainText() and lectern.upcoming.text() == "Next: the answer"
    assert marks(user) == ["open"] * 3


def test_a_pages_small_picture_has_its_question_once_the_slide_is_whole(user):
    whole, begun = (page_stage(Lesson((SLIDE,)), SLIDE, user.canvas.look, clicks=clicks) for clicks in (None, 0))
    assert whole.heading.choices == Choices(ASKED.choices) and begun.heading.words == "Title"


def test_a_slide_alone_shows_its_answer_outside_a_presentation_too(user):
    user.open(SLIDE)
    assert marks(user) == ["open"] * 3
    user.press("Right")
    assert marks(user) == ["faded", "right", "faded"]
    user.press("Left")
    assert marks(user) == ["open"] * 3


def test_choices_are_written_by_keyboard_on_a_slide_alone(user):
    def write(dialog):
        dialog.tabs.setCurrentIndex(1)
        user.push(dialog.add)
        for typed in ("Which?\t\tOne", "\t\tTwo\t "):
            assert dialog.problem.isHidden() == typed.startswith("Which")
            for letter in typed:
                QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab if letter == "\t" else letter)
        assert dialog.problem.isHidden() and not dialog.add.isEnabled()
        dialog.accept()

    user.open(Scene(slide="Words"))
    with user.answering(write):
        user.press("F2")
    assert [(q.prompt, q.choices, q.right) for q in user.scene.questions] == [("Which?", ("One", "Two"), (1,))]
    assert marks(user) == ["open"] * 2
