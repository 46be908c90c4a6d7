"""The window names a formula that it cannot typeset, and draws the lesson's macros."""

from sslviz.export.film import rgb_of

from ssl_core.scenes.scene import Lesson, Scene
from tests.app.drawing.test_slides import longest_bar

MACROS = r"\newcommand{\wide}{\frac{aaaaaaaaaaaaaaaa}{b}}"
PAGES = (Scene(slide=r"$$\wide$$"), Scene(slide="Words", notes=r"Say $\oops x$."))


def test_a_formula_is_named_with_its_page_until_it_is_mended(user, qtbot):
    notice = user.window.formula_notice
    user.document.open(Lesson(PAGES), "")
    qtbot.waitUntil(notice.isVisible)
    assert notice.text() == r"Page 1: Cannot typeset \wide. \wide is not known. (and 1 more)"
    user.document.open(Lesson(PAGES, macros=MACROS), "")
    qtbot.waitUntil(lambda: notice.text() == r"Page 2: Cannot typeset \oops x. \oops is not known.")
    assert longest_bar(rgb_of(user.canvas.grab().toImage())) > 100
    user.document.open(Lesson(PAGES[:1], macros=MACROS), "")
    qtbot.waitUntil(notice.isHidden)


def test_the_export_of_one_page_names_its_formula(user):
    user.document.open(Lesson(PAGES[:1]), "")

    def look(dialog):
        assert not dialog.form.is_whole_lesson and r"Cannot typeset \wide." in dialog.message.text()
        dialog.reject()

    with user.answering(look):
        user.press("Ctrl+E")


def test_the_editor_keeps_macros_as_written_and_draws_them(user):
    user.document.open(Lesson(PAGES[:1], macros=MACROS), "")

    def look(dialog):
        assert dialog.slide.text.toPlainText() == PAGES[0].slide
        user.wait(lambda: dialog.slide.preview.picture and longest_bar(rgb_of(dialog.slide.preview.picture)) > 40)
        assert not dialog.warning.text()
        dialog.reject()

    with user.answering(look):
        user.press("F2")
