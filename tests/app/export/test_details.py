"""Each picture of a file shows its own step, with the right number and for the right time."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from sslviz.drawing.theme import LIGHT
from sslviz.export.film import rgb_of

from ssl_core.guide import Level
from tests.app.export.pdf_text import text_on
from tests.app.films import example_film, saved, short_film, where_color


def first_steps(count, **options):
    """The first step shows only the given labels, and a later one has a field behind them."""
    return example_film("tsvm", steps=(0, count - 1), level=Level.DETAIL, **options)


def has_field(rgb):
    return where_color(rgb, LIGHT.paper).mean() < 0.6


def test_an_svg_shows_the_last_of_the_chosen_steps(tmp_path):
    image = QImage(960, 540, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(saved(first_steps(2), tmp_path / "a.svg"))).render(painter)
    assert has_field(rgb_of(image)) and not has_field(rgb_of(first_steps(2).image(0)))


def test_each_slide_has_the_picture_of_its_step(tmp_path):
    slides = Presentation(saved(first_steps(2), tmp_path / "a.pptx")).slides
    pictures = [shape.image.blob for slide in slides for shape in slide.shapes if hasattr(shape, "image")]
    assert [has_field(np.asarray(Image.open(BytesIO(png)).convert("RGB"))) for png in pictures] == [False, True]


def test_a_handout_counts_its_last_page_though_it_is_not_full(tmp_path):
    pages = PdfReader(saved(first_steps(4), tmp_path / "a.pdf")).pages
    words = ["".join(text_on(page).split()) for page in pages]
    assert len(words) == 2 and "SVM1/2" in words[0] and "SVM2/2" in words[1]


def test_a_page_counts_its_steps_from_one(tmp_path):
    page = saved(first_steps(2), tmp_path / "a.html").read_text(encoding="utf-8")
    assert re.findall(r'<li value="(\d+)"', page) == ["1", "2"]


def test_motion_takes_its_time_from_the_step():
    film = short_film(speed=1)
    times = [milliseconds for _, milliseconds, _ in film.frames()]
    assert len(times) > 3 and sum(times) == pytest.approx(1000 * film.duration, abs=30)
