"""What a new student must find in an exported picture: scales, whole captions, and marks that hide nothing."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing import axes
from sslviz.drawing.look import Look
from sslviz.drawing.panes.scales import Scale
from sslviz.drawing.stage import upright_height
from sslviz.drawing.viewport import Bounds, Viewport
from sslviz.export.film import rgb_of
from sslviz.export.making import make_film
from sslviz.models.lessons import lesson_files

from ssl_core.panes import Axis
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.scenes.space import plane_of
from ssl_core.steps import Cells, Edges
from tests.app.drawing.letters import painted_letters
from tests.app.drawing.picture import THEME, Picture, run_showing
from tests.app.drawing.test_legend import drawn
from tests.app.films import example_film, film_of
from tests.core.lessons.test_lessons import lesson

pytestmark = pytest.mark.usefixtures("qapp")

WIDE = QSizeF(960, 540)


def words_on(stage, size, monkeypatch):
    return " ".join(letters.words.strip() for letters in painted_letters(stage, size, monkeypatch)[0])


def on_a_phone(film):
    stage = replace(film.stage(film.last), look=Look(upright=True, caption=False, score=True))
    return stage, QSizeF(390, upright_height(stage, 390))


def laid_out(positions):
    """A scene of many features, drawn at these places."""
    labels = np.r_[0, 1, np.full(len(positions) - 2, -1)]
    scene = builtin("iris")
    return Scene(np.zeros((len(positions), 4)), labels, features=scene.features, classes=("A", "B"), layout=positions)


def test_each_axis_of_the_plot_has_two_ticks(monkeypatch):
    plane, random, labels = plane_of(builtin("moons")), np.random.default_rng(0), []
    image = QImage(300, 300, QImage.Format.Format_RGB32)
    monkeypatch.setattr(axes, "draw_tick", lambda painter, at, *_: labels.append(at.y() > 0))
    for size, x, y in zip(random.uniform(1, 10, 60), *random.uniform(-20, 20, (2, 60)), strict=True):
        labels.clear()
        view = Viewport.showing(Bounds(x, y, size, size), QRectF(30, 0, 260, 190), 1)
        with QPainter(image) as painter:
            axes.draw_axes(painter, plane, view, THEME)
        assert labels.count(True) >= 2 and labels.count(False) >= 2, (size, x, y)


@pytest.mark.parametrize("scale", ["plain", "share", "log"])
def test_each_axis_of_a_pane_has_two_ticks(scale):
    for low, high in np.sort(np.random.default_rng(0).uniform(0.01, 1, (200, 2))):
        axis = Scale(Axis(None, low, high, scale), [])
        axis.lay(0, 120)
        assert len({label for _, label in axis.ticks(None, 62)}) >= 2, (low, high)


def test_a_phone_lists_all_ten_digits_and_the_whole_caption(monkeypatch):
    film = film_of(builtin("digits").without_points(np.arange(1797) >= 300).with_labels_kept(1), "label-propagation")
    stage, size = on_a_phone(film)
    words = words_on(stage, size, monkeypatch)
    assert "PCA of 64" in words and str(plane_of(film.scene).note) in words
    assert {f"class {n}" for n in range(1, 11)} <= {switch.key for switch in stage.switches} and "more" not in words


@pytest.mark.parametrize("name", ["moons", "wine"])
@pytest.mark.parametrize("by", ["scene", "setup", None])
def test_a_picture_says_if_the_features_are_standardized(name, by, monkeypatch):
    scene = replace(builtin(name), standardize=by == "scene", setups=(Setup("harmonic", standardize=by == "setup"),))
    words = words_on(film_of(scene).stage(0), WIDE, monkeypatch).lower()
    assert words.count("standardized features") == (by is not None)


@pytest.mark.parametrize("name", [name for name in lesson_files() if name != "chapter-13"])
def test_a_short_lesson_has_room_for_every_pane_that_it_asks_for(name):
    for scene in (scene for scene in lesson(name).scenes if len(scene.panes) > 1):
        runs = [run_to_end(scene, setup) for setup in scene.setups]
        assert list(make_film(lesson(name), scene, runs, size="1280x720").notes()) == [], scene.title


def test_a_round_layout_fills_the_width_and_a_chain_stays_flat(monkeypatch):
    angles = np.linspace(0, 2 * np.pi, 40)
    for height, least, most in ((1, 0.8, 1), (0.01, 0, 0.1)):
        scene = laid_out(np.column_stack([np.cos(angles), height * np.sin(angles)]))
        (view,) = painted_letters(film_of(scene, "harmonic").stage(0), WIDE, monkeypatch)[1]
        across, up = np.ptp(view.to_pixels(scene.layout), axis=0)
        assert across > 0.75 * WIDE.width() and least < up / view.height < most


def test_in_a_large_graph_the_symbols_outweigh_the_edges():
    random, n = np.random.default_rng(0), 2700
    scene = laid_out(random.normal(size=(n, 2)))
    near = np.argsort(scene.layout[:, 0] + random.normal(0, 0.3, n))
    edges = Edges(np.column_stack([near[:-1], near[1:]]), np.ones(n - 1))
    labels = (scene.layout[:, 0] > 0).astype(int)
    bare, joined = (Picture(scene, run_showing(scene, labels=labels, **more)) for more in ({}, {"edges": edges}))
    symbols, both = ((255 - picture.pixels).sum() for picture in (bare, joined))
    assert 0 < both - symbols < 0.6 * symbols


def test_the_bars_have_their_own_entry_once_there_are_some():
    film = example_film("naive-bayes")
    assert "bars" not in drawn(film, 0)[2] and {"bars", "bins"} <= drawn(film, 1)[2].keys()


def test_the_bars_stop_short_of_the_points():
    scene = Scene(np.array([[-2.2, -4.0], [3, 3], [4, 4]]), np.array([-1, 0, 1]), classes=("A", "B"))
    cells = Cells([np.array([-4.0, 0, 4])] * 2, [np.array([[0.9, 0.1], [0.1, 0.9]]), np.zeros((2, 2))])
    runs = run_showing(scene), run_showing(scene, cells=cells)
    bare, picture = (Picture(scene, run, window=(0, 0, 9.4, 9.4)) for run in runs)
    left, top, width, height = picture.boxes[0]
    x, y = round(left + width / 2 - 2.2 * height / 9.4), round(top + height * (0.5 + 4 / 9.4))
    bar = np.flatnonzero((picture.pixels[:, x] != bare.pixels[:, x]).any(axis=1)[y - 30 :]) + y - 30
    assert len(bar) > 16 and bar.min() > y + 6


def test_the_two_views_show_the_pool_only_as_it_is_drawn_and_first_refilled():
    film = example_film("co-training")
    keys = [entry.key for entry in film.runs[0].log.entries]
    second = keys.index("refill", keys.index("refill") + 1)
    shown = [step for step in range(second + 1) if "pool" in drawn(film, step, inside="views")[2]]
    assert shown == [keys.index("pool"), keys.index("refill")]


def test_a_scene_that_names_a_view_that_is_gone_shows_the_first(tmp_path):
    film, pictures = example_film("lds"), []
    for name in ("costs", "embedding"):
        page = replace(film.scene, panes=(f"inside:{name}",))
        save_lesson(replace(lesson("tsvm-swaps"), scenes=(page,)), tmp_path / "old.json")
        opened = load_lesson(tmp_path / "old.json")
        pictures.append(rgb_of(make_film(opened, opened.scenes[0], film.runs).image(6)))
    assert (pictures[0] == pictures[1]).all()
