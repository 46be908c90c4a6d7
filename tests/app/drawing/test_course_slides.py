"""The course can be read from the back row, in both languages."""

import pytest
from PySide6.QtCore import QRectF
from sslviz.drawing.panes import slide as slide_pane
from sslviz.drawing.rich_text import users_formula
from sslviz.export.making import make_film

from ssl_core.scenes.slides import formulas
from tests.core.lessons.test_course import page
from tests.core.lessons.test_lessons import COURSE, lesson, phrases


def test_every_formula_can_be_typeset(qapp):
    found = {formula for words in phrases(COURSE) for formula in formulas(words)}
    assert len(found) > 50
    assert [latex for latex, inline in found if users_formula(latex, "#000000", inline) is None] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_slide_fits_in_large_type(qapp, monkeypatch, language):
    layouts, lay_out = [], slide_pane.slide_layout

    def noting(text, images, is_alone, screen, room, ink):
        layouts.append(
            (QRectF(0, 0, room.width() + 1, room.height() + 1), lay_out(text, images, is_alone, screen, room, ink))
        )
        return layouts[-1][1]

    monkeypatch.setattr(slide_pane, "slide_layout", noting)
    for scene in filter(lambda scene: scene.slide, lesson(COURSE).scenes):
        layouts.clear()
        runs = page(scene.title).runs if len(scene) else []
        make_film(lesson(COURSE), scene, runs, size="1280x720", lang=language).image(0)
        room, lines = layouts[-1]
        assert all(room.contains(line.box) and line.size >= 19 for line in lines), scene.title
