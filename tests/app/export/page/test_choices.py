"""Multiple-choice questions on the web page."""

from dataclasses import replace
from functools import cache

import pytest
from playwright.sync_api import expect
from sslviz.export.deck import make_deck
from sslviz.export.page import as_html

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from tests.app.export.page.conftest import DESK, PHONE

ASKED = Question(0, "Which?", choices=("The first of them", "$x^2$", "<b>Three</b>", "None of these three"), right=(1,))
PLOT = replace(builtin("blobs", points=8), setups=(Setup("seeded-kmeans"),))
LESSON = Lesson(
    (
        Scene(title="Slide", slide="First\n\n. . .\n\nSecond", questions=(ASKED,)),
        Scene(title="Only a question", questions=(ASKED,)),
        replace(PLOT, title="Plot", questions=(ASKED,)),
        replace(PLOT, title="Both", slide="Words", questions=(ASKED,)),
    ),
    "Lesson",
)
LOW = PHONE | {"viewport": {"width": 720, "height": 360}}
pytestmark = pytest.mark.usefixtures("qapp")


@cache
def lesson_page(student=False):
    return as_html(make_deck(LESSON, lambda scene: [run_to_end(scene)], student=student))


def marks(page):
    return page.locator("#choices button:visible").evaluate_all("buttons => buttons.map(button => button.className)")


def test_a_slide_asks_after_its_last_line_and_the_next_click_answers(open_page):
    page = open_page(lesson_page())
    assert marks(page) == []
    page.keyboard.press("ArrowRight")
    assert marks(page) == [""] * 4
    expect(page.locator("#choices button").nth(1).locator("svg")).to_be_visible()
    expect(page.locator("#choices button").nth(2)).to_have_text("C <b>Three</b>")
    assert "A The first of them" in page.text_content("#told")
    page.keyboard.press("ArrowRight")
    assert marks(page) == ["", "right", "", ""]
    page.keyboard.press("ArrowRight")
    assert page.text_content("#heading") == "Only a question" and marks(page) == [""] * 4


def test_a_choice_is_made_by_mouse_by_letter_or_by_tab(open_page):
    page = open_page(lesson_page(), "#scene=3")
    page.locator("#choices button").first.click()
    assert marks(page) == ["wrong", "", "", ""] and page.text_content("#verdict") == "Not quite."
    page.keyboard.press("b")
    assert marks(page) == ["", "right", "", ""] and page.text_content("#verdict") == "Right!"
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert marks(page) == ["", "", "wrong", ""]


def test_a_students_page_takes_a_choice_and_knows_no_answer(open_page):
    page = open_page(lesson_page(student=True), "#scene=3")
    page.keyboard.press("b")
    assert marks(page) == [""] * 4 and page.text_content("#verdict") == "Chosen: B"
    page.keyboard.press("ArrowRight")
    assert marks(page) == [] and "B. " not in page.text_content("#prompt")


@pytest.mark.parametrize("device", [DESK, PHONE, LOW], ids=["desk", "phone", "low"])
def test_every_choice_is_in_sight_and_stays_under_the_finger(open_page, device):
    page = open_page(lesson_page(), device=device)
    for number in range(1, 5):
        page.evaluate(f"location.hash = 'scene={number}&step=1'")
        expect(page.locator("#heading")).to_have_text(LESSON.scenes[number - 1].title)
        buttons = page.locator("#choices button").all()
        for button in buttons:
            expect(button).to_be_in_viewport(ratio=0.99)
        before = buttons[0].bounding_box()
        buttons[0].click()
        assert buttons[0].bounding_box() == before and before["height"] >= 36


def test_without_scripts_the_choices_are_text(open_page):
    page = open_page(lesson_page(), device=DESK | {"java_script_enabled": False}, ready="#text")
    assert page.locator("#text .prompt", has_text="C. <b>Three</b>").count() == 4
