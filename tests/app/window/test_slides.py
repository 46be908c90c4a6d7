"""A slide's links and further screens in the window, and a pasted screenshot."""

import numpy as np
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtTest import QTest
from sslviz.export.film import rgb_of

from ssl_core.scenes.scene import Lesson, Scene
from tests.app.drawing.test_slides import is_magenta, magenta
from tests.app.window.test_writing_pages import okay

LONG = "\n".join(f"- Line {number}" for number in range(30)) + "\n\n[The end](https://example.org/a?b=c)"


def click(user, target):
    (box,) = (anchor.box for anchor in user.canvas.anchors if anchor.target == target)
    user.push(user.canvas, (box.center() * user.canvas.scale).toPoint())


def test_arrows_turn_the_screens_and_a_link_opens(user, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    user.open(Lesson((Scene(slide=LONG), Scene(slide=LONG + " too"))))
    first = rgb_of(user.canvas.picture)
    click(user, 1)
    click(user, 2)
    click(user, "https://example.org/a?b=c")
    assert opened == ["https://example.org/a?b=c"]
    user.document.go_to(1)
    assert np.array_equal(rgb_of(user.canvas.picture), first)


def test_a_clicker_shows_every_screen_before_the_next_page(user):
    user.open(Lesson((Scene(slide=LONG), Scene(slide="END"))))
    user.press("F5", "PgDown")
    assert not user.canvas.anchors
    user.press("PgDown")
    assert user.document.index == 0 and len(user.canvas.anchors) == 1
    user.press("PgDown")
    assert user.document.index == 1


def test_a_screenshot_is_pasted_into_a_title_page(user):
    def write(dialog):
        QGuiApplication.clipboard().setImage(magenta())
        QTest.keySequence(dialog.slide.text, "Ctrl+V")
        QGuiApplication.clipboard().clear()
        user.push(dialog.slide.title_page)
        okay(user, dialog)

    user.open(Scene(slide="Words"))
    with user.answering(write):
        user.press("Ctrl+M")
    assert list(user.scene.images) == ["screenshot.png"] and user.scene.title_page
    assert is_magenta(rgb_of(user.canvas.picture)).any()
