"""What the pictures show is checked in their pixels."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from string import Template

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter
from sslviz import i18n
from sslviz.drawing import layers
from sslviz.drawing.axes import ticks
from sslviz.drawing.formula import draw_formula
from sslviz.drawing.look import Look
from sslviz.drawing.stage import disputed_points, draw_stage
from sslviz.drawing.theme import DARK, FIELD_BANDS, LIGHT
from sslviz.drawing.viewport import Bounds
from sslviz.export.film import Film, Options, rgb_of

from ssl_core.algorithms import catalog
from ssl_core.fields import Field, LinearField
from ssl_core.recording import Recording
from ssl_core.runs.recorder import Recorder
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Feature, Scene
from ssl_core.steps import Step
from ssl_core.teaching.run_panes import filled_formula
from tests.app.films import difference, example_film, film_of, short_film, where_color

BARE = Look(legend=False, caption=False, numbers=False)


def painted(stage, size=(960, 540), ratio=1):
    """The pixels, and where the plots are."""
    image = QImage(size[0] * ratio, size[1] * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        views = draw_stage(painter, QSizeF(*size), stage)
    return rgb_of(image), views


def inside(rgb, view):
    return rgb[view.top + 2 : view.top + view.height - 2, view.left + 2 : view.left + view.width - 2]


def in_field_of(rgb, slot):
    return np.any([where_color(rgb, LIGHT.band_color(slot, band)) for band in range(FIELD_BANDS)], axis=0)


def first_of_each_kind(film):
    return {entry.key: index for index, entry in reversed(list(enumerate(film.runs[0].log.entries)))}.values()


def film_of_fields(*fields):
    """One step for each field, with the points out of sight."""
    scene = Scene(np.array([[-90.0, 0], [90, 0]]), np.array([0, 1]))
    (run,) = film_of(scene, "tsvm").runs
    log, first = Recording(run.log.algorithm, run.log.X, run.log.given, run.log.class_names), run.log[0]
    for field in fields:
        log.append(Recorder().entry(Step(first.key, first.say, field=field)))
    return Film(scene, [replace(run, log=log)], Options(look=BARE, bounds=Bounds()))


def boundary_xs(stage):
    rgb, (view,) = painted(stage)
    rows, columns = np.nonzero(where_color(inside(rgb, view), LIGHT.ink))
    assert len(set(rows)) == view.height - 4, "the line has gaps"
    return view.from_pixels(np.column_stack([columns + view.left + 2.5, rows]))[:, 0]


class Logistic(Field):
    def __init__(self, middle):
        object.__setattr__(self, "middle", middle)

    def scores(self, X):
        odds = 8 * (X[:, 0] - self.middle)
        return 1 / (1 + np.exp(np.column_stack([odds, -odds])))


def test_a_vertical_boundary_stands_where_the_model_has_it():
    stage = film_of_fields(LinearField(np.array([2.0, 0]), -3, margins=True)).stage(0)
    assert boundary_xs(stage) == pytest.approx(1.5, abs=0.03)
    rgb, (view,) = painted(stage)
    middle = int(view.to_pixels(np.array([1.5, 0]))[0])
    assert not in_field_of(rgb, 0)[:, middle:].any() and in_field_of(rgb, 1)[:, middle:].mean() > 0.7


@pytest.mark.parametrize(("bias", "shares"), [(0, [0, 0]), (0.5, [0, 1]), (-1, [1, 0])])
def test_zero_weights_draw_no_boundary(bias, shares):
    rgb, (view,) = painted(film_of_fields(LinearField(np.zeros(2), bias, margins=True)).stage(0))
    assert [in_field_of(inside(rgb, view), slot).mean() for slot in (0, 1)] == shares


@pytest.mark.parametrize("field_at", [Logistic, lambda x: LinearField(np.array([1.0, 0]), -x)])
@pytest.mark.parametrize("blend", [0.25, 0.75])
def test_a_boundary_slides_between_steps(field_at, blend):
    stage = film_of_fields(field_at(-2), field_at(2)).stage(1, 0, blend)
    assert boundary_xs(stage) == pytest.approx(-2 + 4 * blend, abs=0.04)


@pytest.mark.parametrize("algorithm", [n for n, each in catalog.algorithms().items() if not each.guide.is_regression])
def test_each_kind_of_step_shows_its_labels_at_the_end_of_its_motion(algorithm):
    i18n.set_language("zh")
    film = example_film(algorithm, look=Look(DARK, pseudocode=True))
    (run,) = film.runs
    for index in set(first_of_each_kind(film)) - {0}:
        frame, (rgb, (view,)) = run.log[index], painted(film.stage(index, index - 1, 0.999))
        sure = (frame.labels < 0) | (frame.confidence > 0.95) | (run.log.given >= 0)
        colors = np.array([QColor(DARK.class_color(label)).getRgb()[:3] for label in frame.labels])
        columns, rows = view.to_pixels(film.scene.points).astype(int).T
        found = np.abs(rgb[rows, columns] - colors).max(axis=1) < 30
        given = run.log.given >= 0
        to_given = np.hypot(rows[:, None] - rows[given], columns[:, None] - columns[given]).min(axis=1, initial=np.inf)
        sure &= given | (to_given > 12)  # A given label's ring lies on top of its nearest neighbors.
        assert found[sure].mean() > 0.6, frame.key  # Other marks cover some points.
        assert where_color(rgb, DARK.highlight).any() == bool(frame.lines)


@pytest.mark.parametrize("algorithm", catalog.algorithms())
def test_every_formula_typesets(algorithm):
    log = example_film(algorithm).runs[0].log
    said = {entry.key: index for index, entry in enumerate(log.entries)}
    formulas = {filled_formula(log[index]) for index in said.values()}
    assert not any("$" in formula for formula in formulas), "a value is missing"
    unreached = [Template(kind.formula) for key, kind in log.guide.steps.items() if key not in said]
    formulas |= {formula.substitute(dict.fromkeys(formula.get_identifiers(), 7)) for formula in unreached}
    for formula in formulas - {""}:
        image = QImage(400, 70, QImage.Format.Format_RGB32)
        image.fill(LIGHT.paper)
        with QPainter(image) as painter:
            draw_formula(painter, QRectF(2, 2, 396, 66), formula, LIGHT)
        assert (rgb_of(image) < 128).any(), formula


@pytest.mark.parametrize("ratio", [1, 2])
@pytest.mark.parametrize("n_points", [40, 20_000])
def test_points_are_drawn_at_their_places_in_their_colors(ratio, n_points):
    film = film_of(builtin("blobs", n_points), "seeded-kmeans", look=BARE)
    rgb, (view,) = painted(film.stage(film.last, film.last - 1, 0.5), ratio=ratio)
    columns, rows = (view.to_pixels(film.scene.points) * ratio).astype(int).T
    colors = np.array([QColor(color).getRgb()[:3] for color in LIGHT.classes[:3]])
    seen = np.abs(rgb[rows, columns][:, None] - colors).sum(axis=2).argmin(axis=1)
    assert (seen == film.runs[0].log[-1].labels).mean() > 0.94


@pytest.mark.parametrize("algorithm", ["tsvm", "naive-bayes", "seeded-kmeans"])
def test_a_projection_shows_no_regions_which_would_be_false(algorithm):
    film = film_of(builtin("iris"), algorithm, look=BARE)
    rgb, (view,) = painted(film.stage(film.last))
    assert where_color(inside(rgb, view), LIGHT.paper).mean() > 0.85


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("size", [(960, 540), (540, 540), (1330, 540)])
def test_compared_plots_are_alike_and_apart(count, size):
    film = film_of(builtin("moons", 40), *["tsvm", "label-propagation", "harmonic", "seeded-kmeans"][:count])
    _, views = painted(film.stage(film.last), size)
    assert len({(view.width, view.height, view.unit_x) for view in views}) == 1
    assert min(views[0].width, views[0].height) > 120
    assert all(QRectF(0, 0, *size).contains(view.box) for view in views)
    assert not any(a.box.intersects(b.box) for a, b in combinations(views, 2))


def test_compared_runs_mark_the_points_on_which_they_differ():
    film = film_of(builtin("moons", 60), "tsvm", "label-propagation")
    first, second = (run.log[-1].labels for run in film.runs)
    assert (first != second).any() and (disputed_points(film.stage(film.last).shots) == (first != second)).all()


@pytest.mark.parametrize("algorithm", ["tri-training", "co-training", "s4vm", "label-propagation"])
def test_the_plot_stands_still_while_the_legend_changes(algorithm):
    film = example_film(algorithm, look=Look(pseudocode=True))
    assert len({painted(film.stage(index))[1][0] for index in first_of_each_kind(film)}) == 1


def test_a_picture_says_which_step_it_shows():
    field = LinearField(np.ones(2), 0)
    film = film_of_fields(field, field)
    assert difference(rgb_of(film.image(0)), rgb_of(film.image(1))) > 0


def test_markup_in_a_class_name_is_drawn_as_it_is_typed():
    def legend_width(name):
        rgb, (view,) = painted(short_film(classes=(name, "B", "C")).stage(0))
        return np.flatnonzero((rgb[: view.top - 4] < 128).any(axis=(0, 2)))[-1]

    assert legend_width("<b>x</b>") - legend_width("x") > 40
    assert legend_width("x~i~") - legend_width("xi") > 12


def test_data_with_one_feature_has_its_boundary():
    scene = Scene(np.array([[0.0], [10], [1], [9]]), np.array([0, 1, -1, -1]), features=(Feature("length"),))
    film = film_of(scene, "tsvm", look=BARE, bounds=Bounds(5, 20, 4, 4))
    assert boundary_xs(film.stage(film.last)) == pytest.approx(5, abs=0.03)


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (1.7e9, 1.7e9 + 0.01), (0, 3e-30), (-5e40, 0), (0.1, 0.7)])
def test_ticks_say_their_values_at_any_scale(low, high):
    values, labels = zip(*ticks(low, high, 8), strict=True)
    read = [float(label.replace("−", "-")) for label in labels]
    assert len(values) > 2 and read == pytest.approx(values, rel=0, abs=(high - low) / 1000)


def test_classes_with_long_similar_names_each_have_a_legend_entry():
    names = tuple(f"a very long beginning, {letter}, and a very long ending" for letter in "abc")
    rgb, (view,) = painted(short_film(classes=names).stage(0))
    assert all(where_color(rgb[: view.top - 2], color).any() for color in LIGHT.classes[:3])


def test_kept_layers_follow_the_theme_the_language_and_the_view():
    def picture(theme=LIGHT, language="en", bounds=None):
        i18n.set_language(language)
        stage = film.stage(film.last)
        return painted(replace(stage, look=replace(stage.look, theme=theme), bounds=bounds or stage.bounds))[0]

    film = film_of(builtin("iris"), "label-propagation")
    for change in ({"theme": DARK}, {"language": "zh"}, {"bounds": Bounds(1, 0, 1, 0.5)}):
        picture()
        after_another = picture(**change)
        layers._layers.clear()
        assert difference(after_another, picture(**change)) == 0


def test_drawing_imports_nothing_slow():
    program = "import sys, sslviz.drawing.stage, sslviz.drawing.formula; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[3], capture_output=True, text=True
    )
    assert "sslviz.drawing.stage" in done.stdout and not {"sklearn", "scipy"} & set(done.stdout.split())
