"""Texts in the window: opening them, their layout, reading one and labeling it."""

import numpy as np
from PySide6.QtTest import QTest
from sslviz.drawing import text_card

from ssl_core.scenes.scene_file import load_lesson
from tests.made_up_texts import made_up

CELLS, TRUTH = made_up(40)
CELLS[0] += " <b>x~1~</b> $y$"


def test_a_folder_of_texts_is_laid_out_read_labeled_and_saved(user, tmp_path, monkeypatch):
    for number, (cell, label) in enumerate(zip(CELLS, TRUTH, strict=True)):
        file = tmp_path / "mail" / (label if number else "") / f"z{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(cell)

    def agree(dialog):
        user.wait(dialog.open_button.isEnabled)
        user.push(dialog.open_button)

    with user.answering(agree):
        user.window.files.open_file(tmp_path / "mail")
    assert user.scene.has_words and user.scene.classes == ("advert", "farm") and user.scene.labels[-1] == -1

    user.wait(lambda: user.scene.layout is not None and not user.session.improving_layout.is_busy)
    assert np.array_equal(user.session.plane.positions, user.scene.layout)
    assert not user.document.is_modified and not user.document.can_undo and user.session.is_complete

    drawn, draw = [], text_card.draw_document
    monkeypatch.setattr(text_card, "draw_document", lambda *args: (drawn.append(args[2].toPlainText()), draw(*args)))
    QTest.mouseMove(user.canvas, user.pixel(user.scene.layout[-1]))
    user.wait(lambda: drawn)
    assert drawn[-1] == f"“{CELLS[0]}”"

    user.press("1")
    user.click_point(39)
    assert user.scene.labels[39] >= 0
    user.document.save(tmp_path / "mail.json")
    (saved,) = load_lesson(tmp_path / "mail.json").scenes
    assert saved.texts[0].cells[-1] == CELLS[0] and np.array_equal(saved.layout, user.scene.layout)


def test_a_table_that_brings_another_algorithm_says_so(user, tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("a,b,c,class\n" + "".join(f"{n % 7}.5,{n % 5}.5,{n % 3}.5,{'AB'[n % 2]}\n" for n in range(30)))
    for said in ("To suit the data, the algorithm is now: Harmonic function.", ""):
        with user.answering(lambda dialog: dialog.accept()):
            user.window.files.open_file(path)
        assert user.window.statusBar().currentMessage() == said
        user.document.history.setClean()
