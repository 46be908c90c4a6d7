"""A user's words are visible and stay in their place, whatever their letters and their length."""

from dataclasses import replace

import numpy as np
import pytest
from pptx import Presentation

from ssl_core.scenes.scene import Feature, Scene
from ssl_core.scenes.space import plane_of
from ssl_core.steps import Focus
from ssl_core.text import Text
from tests.app.drawing.picture import THEME, Picture, run_showing
from tests.app.films import film_of, saved, short_film

NO_FONT = "\U0003fff0\U0003fff1"
"""Unicode has not assigned these, so no computer has a font for them."""
SCENE = Scene(np.array([[0.0, 0], [1, 1], [2, 0]]), np.array([0, 1, -1]))
LONG = ["Which of these points will change its label next? " * 18, "W" * 700, "哪个点会改变标记" * 50]
ENDLESS = ["many words " * 900, "W" * 9000]


def showing(words, place):
    scene = {
        "class": replace(SCENE, classes=(words, "B")),
        "feature": replace(SCENE, features=(Feature(words), Feature("y"))),
        "category": replace(SCENE, features=(Feature("x", ("a", words, "c")), Feature("y"))),
    }.get(place, SCENE)
    return Picture(scene, legend=True, **({place: words} if place in ("title", "question") else {}))


@pytest.mark.parametrize("place", ["title", "question", "class", "feature", "category"])
def test_letters_with_no_font_are_drawn_as_boxes(place):
    drawn = showing(f"a{NO_FONT}", place).pixels
    assert (drawn == showing("a□□", place).pixels).all()
    assert (drawn != showing("a", place).pixels).any()


def test_an_export_names_the_letters_with_no_font():
    assert not list(short_film(classes=("好瓜", "é\u200d", "Ж\n")).notes())
    for film in (short_film(classes=(NO_FONT, "B", "C")), short_film(heading=NO_FONT)):
        assert str(next(film.notes())).startswith(f"No font on this computer has {' '.join(NO_FONT)},")


@pytest.mark.parametrize("words", LONG + ENDLESS, ids=range(5))
@pytest.mark.parametrize(("place", "color"), [("title", THEME.panel), ("question", THEME.highlight)])
def test_a_long_heading_stays_in_its_band(words, place, color):
    picture = Picture(SCENE, **{place: words})
    band = picture.having(color)
    height = np.flatnonzero(band[:, 0])[-1]
    assert 40 < height <= 180 and not band[:height].all()
    assert band[:height, :8].all() and band[:height, -8:].all() and band[0].all()
    assert picture.having(THEME.paper)[height + 2 : picture.boxes[0][1] - 2].all()


@pytest.mark.parametrize("words", LONG, ids=range(3))
def test_a_long_question_is_shown_to_its_end(words):
    assert (Picture(SCENE, question=words + "1").pixels != Picture(SCENE, question=words + "2").pixels).any()


@pytest.mark.parametrize("place", ["class", "feature", "category"])
def test_a_long_name_is_shortened_and_leaves_the_plot_its_room(place):
    long, blank = showing("name " * 200, place), showing(" ", place)
    changed = (long.pixels != blank.pixels).any(axis=-1)
    left, top, width, height = long.boxes[0]
    assert long.boxes == blank.boxes and changed.any()
    assert not changed[top : top + height].any() and not changed[:, left + width + 2 :].any()


def test_long_class_names_leave_sentences_and_tags_readable():
    def picture(length):
        scene, named = replace(SCENE, classes=("a" * length, "B")), Text("it joins {c:class}", c=0)
        run = run_showing(scene, focus=Focus([2], [named]))
        return Picture(scene, run, message=named, caption=True).pixels

    assert (picture(40) == picture(900)).all()


@pytest.mark.parametrize("words", LONG[:1] + ENDLESS, ids=range(3))
def test_a_long_title_fits_its_slide(words, tmp_path):
    film = film_of(SCENE, "harmonic", heading=words, steps=(0, 0))
    title = Presentation(saved(film, tmp_path / "deck.pptx")).slides[0].shapes.title
    size = title.text_frame.paragraphs[0].runs[0].font.size
    lines = len(title.text) * size / 2 / title.width
    assert title.text.endswith("…") and words.startswith(title.text[:-1]) and lines * size * 1.2 < title.height


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [5e-324, 1e-310, 1e-200, 1e100, 1e300, 1e308])
def test_points_at_the_ends_of_floating_point_are_drawn_without_an_error(scale):
    plane = replace(plane_of(SCENE), positions=np.array([[-scale, 0], [scale, scale], [0, -scale]]))
    picture = Picture(SCENE, plane=plane)
    assert picture.having(THEME.rule, 30).any()
    if 1e-250 < scale < 1e150:
        assert picture.having(THEME.classes[0]).any() and picture.having(THEME.classes[1]).any()
