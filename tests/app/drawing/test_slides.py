"""A slide's lines, formulas and pictures, found in its picture."""

import base64
import re

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QTextBrowser
from sslviz.dialogs.slide_editor import MOST_PICTURE_BYTES, picture_to_keep
from sslviz.drawing.captions import Heading
from sslviz.drawing.look import Look
from sslviz.drawing.rich_text import encoded, words_html
from sslviz.drawing.shot import Shot
from sslviz.drawing.slides.places import slide_layout
from sslviz.drawing.slides.screens import screens
from sslviz.drawing.stage import Stage
from sslviz.drawing.viewport import Bounds
from sslviz.export.film import rgb_of
from sslviz.panels.stage_view import stage_picture

from ssl_core.panes import Slide
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.slides import as_title_page
from ssl_core.scenes.space import plane_of
from ssl_core.text import InputError
from tests.core.scenes.test_slides import figure

pytestmark = pytest.mark.usefixtures("qapp")
FRACTION = r"\frac{aaaaaaaa}{bbbbbbbb}"


def magenta(width=40, height=20):
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    picture.fill(QColor("#ff00ff"))
    return picture


def drawn(text, images=(), clicks=None, shots=(), heading=None):
    stage = Stage(shots, Bounds(), Look(), heading, slide=Slide(text, dict(images), clicks))
    return rgb_of(stage_picture(stage, 960)).astype(int)


def ink(pixels):
    return pixels.max(axis=-1) < 170


def is_magenta(pixels):
    return (pixels == (255, 0, 255)).all(axis=-1)


def runs(flags):
    """The lengths of the stretches of true values."""
    return np.diff(np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]]))))[::2]


def longest_bar(pixels):
    return max((runs(row).max() for row in ink(pixels) if row.any()), default=0)


def test_each_click_adds_a_line_and_moves_nothing():
    pictures = [ink(drawn("HEN\n. . .\nHELM\n. . .\n- THEME", clicks=click)) for click in range(3)]
    assert [len(runs(picture.any(axis=1))) for picture in pictures] == [1, 2, 3]
    assert all((later >= earlier).all() for earlier, later in zip(pictures, pictures[1:], strict=False))


@pytest.mark.parametrize("text", [f"$${FRACTION}$$", f"So ${FRACTION}$ holds", f"- **So** ${FRACTION}$"])
def test_a_fraction_gets_its_bar_unless_its_dollars_are_escaped(text):
    assert longest_bar(drawn(text)) > 60 > longest_bar(drawn(text.replace("$", r"\$")))


def test_a_title_is_typeset_too():
    assert (
        longest_bar(drawn("", heading=Heading(f"${FRACTION}$")))
        > 50
        > longest_bar(drawn("", heading=Heading(FRACTION)))
    )


def test_a_formula_is_centered_and_its_number_stands_at_the_right():
    bare, numbered = (np.flatnonzero(ink(drawn(f"$${FRACTION}{tag}$$")).any(axis=0)) for tag in ("", r"\tag{13.9}"))
    assert abs((bare[0] + bare[-1]) / 2 - 480) < 4 and numbered[0] == bare[0] and 900 < numbered[-1] <= 920


def test_a_number_within_a_line_follows_its_formula():
    assert np.flatnonzero(ink(drawn(r"So $a \tag{1}$ holds")).any(axis=0))[-1] < 300


def test_bad_latex_shows_as_it_was_written():
    assert np.array_equal(drawn(r"So $a^$ b"), drawn(r"So \$a^\$ b"))


def test_a_table_has_rules_across_the_slide():
    assert ((drawn("| a | b |\n|-|-|\n| 1 | 2 |").max(axis=-1) < 240).sum(axis=1) > 800).sum() >= 3


def test_a_picture_keeps_its_shape_below_its_line_and_waits_for_its_click():
    text, images = "HEN\n. . .\n![a bar](bar)", {"bar": encoded(magenta(), "PNG")}
    pixels = drawn(text, images)
    rows, columns = np.nonzero(is_magenta(pixels))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(2, abs=0.02) and np.ptp(rows) > 300
    assert rows.min() > np.nonzero(ink(pixels))[0].max()
    assert not is_magenta(drawn(text, images, clicks=0)).any()


def test_beside_a_scene_the_slide_keeps_to_the_left():
    scene = builtin("moons")
    pixels = drawn("![](bar)", {"bar": encoded(magenta(), "PNG")}, shots=[Shot(scene, plane_of(scene))])
    assert 300 < np.nonzero(is_magenta(pixels))[1].max() < 384 and ink(pixels[:, 400:]).any()


@pytest.mark.parametrize(
    "text",
    ["![]({})", "See ![x]({}) here", "See !![x]({})", '<img src="{}">', "See ![x][1]\n[1]: {}", "| ![x]({}) |\n|-|"],
)
def test_a_slide_and_notes_load_nothing_from_elsewhere(text, tmp_path, qtbot):
    path = tmp_path / "outside.png"
    magenta().save(str(path))
    notes = QTextBrowser()
    qtbot.addWidget(notes)
    for address in (path, path.as_uri(), f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"):
        assert not is_magenta(drawn(text.format(address))).any()
        notes.setHtml(words_html(text.format(address), 15, "#000000", 1))
        assert not is_magenta(rgb_of(notes.grab().toImage())).any()
    notes.setHtml(f'<img src="{path.as_uri()}">')
    assert is_magenta(rgb_of(notes.grab().toImage())).any(), "Qt would load it, given the chance"


def test_a_small_picture_is_kept_as_it_is_and_a_large_one_within_the_limits(tmp_path):
    magenta().save(str(tmp_path / "small.png"))
    assert picture_to_keep(tmp_path / "small.png") == (tmp_path / "small.png").read_bytes()
    noise = np.random.default_rng(0).integers(0, 256, (800, 2400, 3), dtype=np.uint8)
    QImage(noise.data, 2400, 800, QImage.Format.Format_RGB888).save(str(tmp_path / "large.bmp"))
    data = picture_to_keep(tmp_path / "large.bmp")
    assert len(data) <= MOST_PICTURE_BYTES and QImage.fromData(data).size().toTuple() == (1920, 640)


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n", b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>']
)
def test_what_is_no_picture_is_refused_by_name(content, tmp_path):
    (tmp_path / "odd.png").write_bytes(content)
    with pytest.raises(InputError, match=r"odd\.png"):
        picture_to_keep(tmp_path / "odd.png")


def laid_out(text, is_alone=True, room=(880, 450)):
    return [slide_layout(text, {}, is_alone, n, QSizeF(*room), "#000000") for n in range(len(screens(text, is_alone)))]


WORDS = [f"w{number}" for number in range(90)]
LONG = {
    "list": "\n".join(f"1. {word}" for word in WORDS),
    "paragraph": " ".join(f"**{word}** {'and so on ' * 9}" for word in WORDS),
    "code": "```\n" + "\n".join(WORDS) + "\n```",
    "table": "a | b\n-|-\n" + "\n".join(f"{word} | c" for word in WORDS),
    "columns": "::: columns\n::: column\n" + "\n\n".join(WORDS[:89]) + "\n:::\n::: column\nw89\n:::\n:::",
}


@pytest.mark.parametrize("kind", LONG)
@pytest.mark.parametrize(("is_alone", "room"), [(True, (880, 450)), (True, (640, 450)), (False, (300, 462))])
def test_a_long_slide_runs_on_in_legible_type_and_loses_nothing(kind, is_alone, room):
    shown = laid_out(LONG[kind], is_alone, room)
    placed = [each for screen in shown for each in screen]
    assert re.findall(r"w\d+", " ".join(each.text.document.toPlainText() for each in placed)) == WORDS
    assert all(QRectF(0, 0, *room).adjusted(-1, -1, 1, 1).contains(p.box) and p.size >= 540 / 36 for p in placed)
    assert [screen[0].block.click for screen in shown] == list(range(len(shown))) and len(shown) > 2


def test_a_wide_formula_is_broken_into_legible_lines():
    def letters(count):
        return ink(drawn("$$" + "+".join(["x"] * count) + "$$"))

    assert len(runs(letters(9).any(axis=1))) == 1 < len(runs(letters(90).any(axis=1)))
    assert runs(letters(90).any(axis=1)).min() >= 0.55 * runs(letters(9).any(axis=1))[0]


def test_a_figure_stands_beside_the_words_at_its_size():
    text = "::: columns\n::: column\nHEN\n:::\n::: column\n![](a){width=50%}\n:::\n:::"
    pixels = drawn(text, {"a": figure('<rect width="40" height="20" fill="#f0f"/>')})
    rows, columns = np.nonzero(is_magenta(pixels))
    assert np.ptp(columns) == pytest.approx(212, abs=3) and np.ptp(rows) == pytest.approx(106, abs=3)
    assert columns.min() > 480 > np.nonzero(ink(pixels))[1].max() and np.nonzero(ink(pixels))[0].min() < rows.max()


def test_a_title_page_has_its_title_large_in_the_middle():
    rows, columns = np.nonzero(ink(drawn(as_title_page("HEN", ""), heading=Heading("HEN"))))
    assert abs(columns.mean() - 480) < 10 and abs(rows.mean() - 270) < 40 and 30 < np.ptp(rows) < 50
