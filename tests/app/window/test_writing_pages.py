"""Writing a lesson's pages and arranging them."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QMessageBox
from sslviz.export.film import rgb_of
from sslviz.i18n import tr

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from tests.app.drawing.test_slides import FRACTION, is_magenta, longest_bar, magenta
from tests.app.window.user import LEFT

SLIDES = Lesson(tuple(Scene(title=title, slide="words") for title in "abcd"))
CHINESE = {"Cut": "切", "One": "一", "Ask.": "提问。"}
TRANSLATED = Lesson((Scene(title="Cut", slide="One", notes="Ask."),), translations={"zh": CHINESE})


@pytest.fixture(autouse=True)
def without_the_list_afterward(user):
    yield
    if user.window.commands["list_pages"].isChecked():
        user.press("F3")
    user.window.pages.thumbnails.start_afresh(user.canvas.look.theme)


def okay(user, dialog):
    user.push(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))


def titles(user, language="en"):
    lesson = user.document.lesson
    return "".join(lesson.in_language(scene.title, language) for scene in lesson.scenes)


def middle_of(pages, row):
    return pages.visualItemRect(pages.item(row)).center()


def test_the_first_screen_has_no_list_of_pages_and_no_stops(user):
    user.open(builtin("moons"))
    panels = user.panels
    assert not any(part.isVisible() for part in (panels.page_strip, panels.lesson_bar, panels.transport.stops))


def test_a_slide_is_written_with_a_live_preview_and_keeps_only_the_pictures_it_shows(user, tmp_path):
    magenta().save(str(tmp_path / "my bar (1).png"))
    magenta(9, 9).save(str(tmp_path / "other.png"))

    def write(dialog):
        editor = dialog.slide
        QTest.keyClicks(dialog.focusWidget(), "Shares")
        QTest.keyClicks(editor.text, f"$${FRACTION}$$")
        user.wait(lambda: longest_bar(rgb_of(editor.preview.picture)) > 60)
        user.push(editor.insert)
        user.push(editor.insert)
        QTest.keySequence(editor.text, "Ctrl+Z")
        QTest.keyClicks(editor.text, "So $a^$")
        user.wait(lambda: is_magenta(rgb_of(editor.preview.picture)).any() and "a^" in dialog.warning.text())
        okay(user, dialog)

    user.open(builtin("moons"))
    with user.answering(write, user.naming(tmp_path / "my bar (1).png"), user.naming(tmp_path / "other.png")):
        user.press("Ctrl+M")
    assert user.document.index == 1 and user.scene.is_only_slide and user.panels.page_strip.isVisible()
    assert is_magenta(rgb_of(user.canvas.picture)).any()
    with user.answering(user.naming(tmp_path / "lesson.json")):
        user.press("Ctrl+S")
    page = load_lesson(tmp_path / "lesson.json").scenes[1]
    assert page.title == "Shares" and list(page.images.values()) == [(tmp_path / "my bar (1).png").read_bytes()]
    user.press("Ctrl+Z")
    assert len(user.document.lesson.scenes) == 1


def test_a_file_that_is_no_picture_leaves_the_slide_as_it_was(user, tmp_path):
    (tmp_path / "odd.png").write_text("words")
    user.open(SLIDES)
    answers = user.naming(tmp_path / "odd.png"), user.pushing(QMessageBox.StandardButton.Ok, "odd.png")
    with user.answering(lambda dialog: (user.push(dialog.slide.insert), okay(user, dialog)), *answers):
        user.press("F2")
    assert (user.scene.slide, user.scene.images) == ("words", {})


def test_a_slide_alone_has_no_algorithm_panels_until_it_gets_data(user):
    user.open(SLIDES)
    parts = user.panels.code, user.panels.transport
    assert not any(part.isVisible() for part in (*parts, user.panels.setup)) and user.panels.notes.isVisible()
    user.menu("Two moons")
    assert user.scene.slide == "words" and user.panels.transport.isVisible() and user.canvas.views[0].left > 300


def test_a_scene_is_drawn_beside_a_slide_and_cleared_away_again(user):
    user.open(TRANSLATED)
    user.press("P")
    user.click((1, 1))
    assert len(user.scene) == 1 and user.scene.points[0] == pytest.approx((1, 1), abs=0.1)
    user.tool("clear")
    assert user.scene.slide == "One" and user.canvas.views[0].left < 0
    user.menu("Two moons")
    assert user.scene.slide == "One" and len(user.scene) == 200


def test_a_removed_page_takes_its_translations_along(user):
    user.open(replace(TRANSLATED, scenes=(*TRANSLATED.scenes, Scene(title="Cut"))))
    user.menu("Remove this page")
    assert user.document.lesson.translations == {"zh": {"Cut": "切"}}


def test_notes_typeset_formulas_and_show_escaped_dollars_plainly(user):
    user.open(Lesson((Scene(title=r"\$5", slide="a", notes=rf"\$5 or \$6: ${FRACTION}$"),)))
    user.press("F3")
    assert "$5 or $6: \ufffc" in user.panels.notes.toPlainText()
    assert (
        longest_bar(
            rgb_of(
                user.panels.notes.viewport()
                .grab(user.panels.notes.rect().adjusted(0, 0, 0, 34 - user.panels.notes.height()))
                .toImage()
            )
        )
        > 35
    )
    assert user.panels.page_strip.list.item(0).text() == "1. $5"


def test_editing_a_translated_page_keeps_the_other_language(user):
    def add(words):
        def answer(dialog):
            QTest.keyClick(dialog.slide.text, Qt.Key.Key_End)
            QTest.keyClicks(dialog.slide.text, words)
            okay(user, dialog)

        with user.answering(answer):
            user.press("F2")

    user.open(replace(TRANSLATED, scenes=(replace(TRANSLATED.scenes[0], points=np.eye(2)),)))
    add(" more")
    user.menu("简体中文")
    add(" 2")
    user.menu(tr("Separated squares"))
    assert (user.scene.slide, user.document.lesson.in_language(user.scene.slide, "zh")) == ("One more", "一 2")


def test_pages_are_opened_dragged_duplicated_and_removed_with_undo(user):
    user.open(SLIDES)
    user.push(user.panels.lesson_bar.pages)
    strip = user.panels.page_strip
    pages, seen = strip.list, [titles(user)]
    user.push(pages.viewport(), middle_of(pages, 2))
    assert user.scene.title == "c" and not user.document.is_modified
    for start, end, side in ((0, 2, 50), (3, 0, -50)):
        target = middle_of(pages, end) + QPoint(side, 0)
        QTest.mousePress(pages.viewport(), LEFT, pos=middle_of(pages, start))
        QTest.mouseMove(pages.viewport(), target)
        QTest.mouseRelease(pages.viewport(), LEFT, pos=target)
        seen.append(titles(user))
        assert pages.currentRow() == user.document.index == end
    for name in ("duplicate_page", "add_scene", "remove_scene", "remove_scene"):
        user.push(strip.buttons[name])
        seen.append(titles(user) + "+" * any(map(len, user.document.lesson.scenes)))
    assert seen == ["abcd", "bcad", "dbca", "ddbca", "ddbca+", "ddbca", "ddca"]
    for earlier in seen[-2::-1]:
        user.press("Ctrl+Z")
        assert titles(user) == earlier.rstrip("+") and pages.count() == len(user.document.lesson.scenes)


def test_a_thumbnail_comes_later_and_then_shows_how_the_run_ends(user):
    scene, thumbnails = builtin("moons"), user.window.pages.thumbnails
    user.open(Lesson((SLIDES.scenes[0], scene)))
    user.press("F3")
    assert thumbnails.picture(user.document.lesson, scene) is None
    pages, colored = user.panels.page_strip.list, []
    for is_ready in (lambda: thumbnails.picture(user.document.lesson, scene), lambda: not thumbnails.is_busy):
        user.wait(is_ready)
        pixels = rgb_of(pages.viewport().grab(pages.visualItemRect(pages.item(1))).toImage()).astype(int)
        colored.append((np.ptp(pixels, axis=-1) > 12).mean())
    assert colored[0] < 0.1 and colored[1] > 0.3


def test_a_page_is_brought_in_from_a_file_with_its_translations(user, tmp_path):
    other = replace(TRANSLATED, scenes=(Scene(title="x", questions=(Question(0, "?"),)), *TRANSLATED.scenes))
    save_lesson(other, tmp_path / "other.json")

    def choose(dialog):
        user.push(dialog.open_button)
        user.push(dialog.pages.viewport(), middle_of(dialog.pages, 1))
        okay(user, dialog)

    user.open(SLIDES)
    with user.answering(choose, user.naming(tmp_path / "other.json")):
        user.menu("Bring in pages from another lesson…")
    assert (titles(user), titles(user, "zh"), user.document.index) == ("aCutbcd", "a切bcd", 1)
    user.press("Ctrl+Z")
    assert user.document.lesson is SLIDES
