"""Multiple-choice questions on the stage, and in animations, slides and handouts."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pptx import Presentation
from pypdf import PdfReader
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QImage, QPainter
from sslviz.cli.main import main
from sslviz.drawing.layout import PLOT_SHARE
from sslviz.drawing.stage import NATURAL_SIZE, draw_stage, layout_of
from sslviz.drawing.theme import LIGHT, mix
from sslviz.drawing.type import SMALLEST
from sslviz.export.film import rgb_of
from sslviz.export.making import make_film

from ssl_core.lessons.files import save_lesson
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from tests.app.export.pdf_text import text_on

ASKED = Question(0, "Which?", choices=("First", r"$\frac{a}{b}$", "Third"), right=(2,))
SLIDE = Scene(title="Title", slide="Words", questions=(ASKED,))
PLOT = replace(builtin("blobs", points=20), setups=(Setup("seeded-kmeans"),), title="Title")
PLOT = replace(PLOT, questions=(ASKED,), stops=(0, 1))
pytestmark = pytest.mark.usefixtures("qapp")


def film_of(scene):
    return make_film(Lesson((scene,)), scene, [run_to_end(scene)] if len(scene) else [])


def having(pixels, color):
    return abs(np.asarray(pixels).astype(int) - QColor(color).getRgb()[:3]).max(axis=2) < 8


def exported(folder, scenes, name, *options):
    save_lesson(Lesson(scenes, "Lesson"), folder / "a.json")
    whole = ["--scene", "all"] * (len(scenes) > 1)
    assert main(["export", str(folder / "a.json"), "-o", str(folder / name), *whole, *options]) == 0
    return folder / name


@pytest.mark.parametrize("scene", [SLIDE, PLOT, replace(PLOT, slide="Words")], ids=["slide", "plot", "both"])
@pytest.mark.parametrize("choices", [("Yes", "No"), ("A choice of about ten words, which is as long as most",) * 6])
def test_choices_are_legible_apart_and_leave_the_plot_its_share(scene, choices):
    scene = replace(scene, questions=(replace(ASKED, choices=choices, right=()),))
    layout = layout_of(film_of(scene).stage(0), NATURAL_SIZE)
    boxes = layout.grid.boxes(layout.choices, len(choices))
    others = [layout.heading, layout.slide, layout.legend, *(cell.plot for cell in layout.cells)]
    assert layout.grid.size >= SMALLEST and boxes[-1].bottom() < NATURAL_SIZE.height()
    assert not any(box.intersects(other) for n, box in enumerate(boxes) for other in boxes[:n] + others)
    assert not len(scene) or layout.plot_area >= PLOT_SHARE * 960 * 540


def test_a_bar_is_as_long_as_its_count():
    stage, image = film_of(SLIDE).stage(0), QImage(960, 540, QImage.Format.Format_RGB32)
    stage = replace(stage, heading=replace(stage.heading, choices=replace(stage.heading.choices, counts=(120, 0, 30))))
    with QPainter(image) as painter:
        draw_stage(painter, QSizeF(960, 540), stage)
    bars = having(rgb_of(image), mix(LIGHT.paper, LIGHT.accent, 0.4))
    lengths = [bars[int(box.top()) + 3, int(box.left()) : int(box.right())].sum() for box in stage.choice_boxes]
    assert lengths[0] > 200 and lengths[1] == 0 and abs(lengths[0] / 4 - lengths[2]) < 2


@pytest.mark.parametrize(("options", "marked"), [((), [False, True]), (("--student",), [False])])
def test_an_animation_of_a_slide_asks_and_then_answers(tmp_path, options, marked):
    with Image.open(exported(tmp_path, (SLIDE,), "a.gif", *options)) as gif:
        assert [having(frame.convert("RGB"), LIGHT.right).any() for frame in ImageSequence.Iterator(gif)] == marked


def test_powerpoint_has_editable_choices_and_tells_the_speaker_first(tmp_path):
    slides = list(Presentation(exported(tmp_path, (SLIDE, PLOT), "a.pptx")).slides)
    texts = [{shape.text for shape in slide.shapes if shape.has_text_frame} for slide in slides]
    assert [{"Which?", "A", "First", "Third"} <= each for each in texts] == [True] * 4
    assert ["C✓" in each for each in texts] == [False, True] * 2
    assert slides[0].notes_slide.notes_text_frame.text == "Answer: C. Third"


@pytest.mark.parametrize("name", ["a.pdf", "a.slides.pdf"])
@pytest.mark.parametrize("options", [(), ("--notes",)])
def test_a_pdf_has_the_choices_and_marks_the_right_one_only_with_the_notes(tmp_path, name, options):
    pages = PdfReader(exported(tmp_path, (SLIDE, PLOT), name, *options)).pages
    assert "".join(text_on(page) for page in pages).count("Third") >= 2
    colors = [operands for page in pages for operands, op in page.get_contents().operations if op == b"scn"]
    green = QColor(LIGHT.right).getRgbF()[:3]
    assert any(len(color) == 3 and np.allclose(np.array(color, float), green, atol=0.01) for color in colors) == bool(
        options
    )
