"""The export dialog, by clicks and keys."""

import sys

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton
from sslviz import i18n
from sslviz.dialogs.export_dialog import ExportDialog
from sslviz.drawing.look import Look
from sslviz.drawing.theme import DARK
from sslviz.drawing.type import font
from sslviz.export.film import rgb_of
from sslviz.export.formats import FORMATS

from tests.app.films import difference, example_film

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def open_dialog(qtbot, tmp_path):
    def opened(suffix=".gif", **options):
        dialog = ExportDialog(None, example_film("tsvm", **options), tmp_path / f"lecture 13.5{suffix}", step=6)
        qtbot.addWidget(dialog)
        dialog.setFont(font(15))
        with qtbot.waitActive(dialog):
            dialog.show()
        return dialog

    return opened


@pytest.fixture
def save(qtbot, monkeypatch):
    """Click Save, and in the system's chooser take the suggested name or give another."""

    def clicked(dialog, name=None):
        monkeypatch.setattr(
            QFileDialog,
            "getSaveFileName",
            lambda _, __, start, *more, **options: (str(start if name is None else name), ""),
        )
        qtbot.mouseClick(dialog.save_button, LEFT)

    return clicked


def type_into(qtbot, box, words):
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, words)
    qtbot.keyClick(box, Qt.Key.Key_Tab)


def test_the_chosen_options_reach_the_file(open_dialog, save, qtbot, tmp_path):
    dialog = open_dialog(look=Look(DARK))
    assert "Steps 1 to " in dialog.message.text()
    qtbot.keyClick(dialog.form.pixels, Qt.Key.Key_Home)
    assert not any(rare.isVisible() for rare in (dialog.form.first, dialog.form.motion, dialog.form.legend))
    qtbot.mouseClick(dialog.form.more, LEFT)
    type_into(qtbot, dialog.form.first, "3")
    type_into(qtbot, dialog.form.last, "5")
    for switch in (dialog.form.motion, dialog.form.pseudocode):
        qtbot.mouseClick(switch, LEFT, pos=QPoint(8, switch.height() // 2))
    assert dialog.message.text().startswith("3 steps")
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        save(dialog)
    assert dialog.saved == tmp_path / "lecture 13.5.gif"
    expected = example_film("tsvm", size=(640, 360), look=Look(DARK, pseudocode=True)).image(2)
    with Image.open(dialog.saved) as gif:
        assert gif.n_frames == 3 and difference(gif.convert("RGB"), rgb_of(expected)) < 1


def test_a_picture_is_of_the_step_on_screen(open_dialog, save, qtbot, tmp_path):
    dialog = open_dialog()
    qtbot.keyClicks(dialog.form.format, "PNG")
    assert dialog.form.step.isVisible() and not dialog.form.speed.isVisible()
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        save(dialog, tmp_path / "figure 13.4")
    assert dialog.saved == tmp_path / "figure 13.4.png"
    assert difference(Image.open(dialog.saved), rgb_of(example_film("tsvm").image(6))) == 0


def test_the_preview_moves_until_the_dialog_closes(open_dialog, qtbot):
    dialog = open_dialog(speed=20)
    first = dialog.preview.image
    qtbot.waitUntil(lambda: dialog.preview.image != first, timeout=30_000)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert dialog.saved is None and not any(timer.isActive() for timer in dialog.findChildren(QTimer))


def answer(words):
    buttons = QApplication.activeModalWidget().findChildren(QPushButton)
    next(button for button in buttons if button.text() == words).click()


@pytest.mark.parametrize("closes", [False, True])
def test_cancel_stops_the_export_and_keeps_the_old_file(open_dialog, save, qtbot, tmp_path, closes):
    dialog, path = open_dialog(), tmp_path / "old.gif"
    path.write_text("last year's")
    QTimer.singleShot(0, lambda: answer("Replace"))
    save(dialog, path)
    qtbot.waitUntil(lambda: dialog.progress.value() > 0, timeout=30_000)
    assert dialog.progress.isVisible() and not dialog.form.isEnabled()
    if closes:
        dialog.close()
    else:
        qtbot.mouseClick(dialog.cancel_button, LEFT)
    assert dialog.isVisible() != closes and dialog.form.isEnabled() and dialog.saved is None
    assert path.read_text() == "last year's" and list(tmp_path.iterdir()) == [path]


def test_an_added_extension_does_not_replace_a_file_unasked(open_dialog, save, qtbot, tmp_path):
    dialog, path = open_dialog(".png"), tmp_path / "old.png"
    path.write_text("last year's")
    QTimer.singleShot(0, lambda: answer("Cancel"))
    save(dialog, tmp_path / "old")
    assert dialog.form.isEnabled() and path.read_text() == "last year's"
    QTimer.singleShot(0, lambda: answer("Replace"))
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        save(dialog, tmp_path / "old")
    with Image.open(path) as picture:
        assert picture.size == (960, 540)


def test_a_failure_is_a_message_and_the_user_can_try_again(open_dialog, save, qtbot, tmp_path):
    dialog = open_dialog(".svg")
    save(dialog, tmp_path / "gone" / "a.svg")
    qtbot.waitUntil(lambda: dialog.message.text().startswith("Not saved."))
    assert "gone" in dialog.message.text() and dialog.saved is None
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        save(dialog, tmp_path / "a.svg")


def test_mp4_without_its_encoder_says_so_before_saving(open_dialog, qtbot, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    dialog = open_dialog(".mp4")
    assert "pip install" in dialog.message.text() and not dialog.save_button.isEnabled()
    qtbot.keyClick(dialog.form.format, Qt.Key.Key_Up)
    assert dialog.save_button.isEnabled()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_it_fits_a_projector_and_tab_reaches_every_option(open_dialog, qtbot, language):
    i18n.set_language(language)
    dialog = open_dialog()
    form, reached = dialog.form, []
    qtbot.mouseClick(form.more, LEFT)
    form.format.setFocus()
    for _ in range(17):
        reached.append(dialog.focusWidget())
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
    switches = [
        form.why,
        form.formula,
        form.charts,
        form.pseudocode,
        form.caption,
        form.legend,
        form.motion,
    ]
    usual = [form.format, form.pixels, form.speed, form.inside, form.more]
    assert reached[:15] == [*usual, form.first, form.last, form.level, *switches]
    assert set(reached[15:]) == {dialog.save_button, dialog.cancel_button}
    for _ in FORMATS:
        assert dialog.sizeHint().width() <= 1280 and dialog.sizeHint().height() <= 660
        qtbot.keyClick(form.format, Qt.Key.Key_Down)
