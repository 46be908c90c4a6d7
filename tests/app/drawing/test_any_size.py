"""No pane fails, however little room it is given."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing.look import Look
from sslviz.drawing.panes.context import _PAINTERS, PaneContext, draw_pane
from sslviz.drawing.shot_panes import chart_panes, formula_of, inside_of, why_of
from sslviz.drawing.stage import Stage, draw_stage
from sslviz.models.lessons import lesson_files

from ssl_core.lessons.files import load_lesson
from ssl_core.panes import Group, Slide
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import PANES
from ssl_core.teaching.run_panes import code_pane
from tests.app.films import example_film, film_of

pytestmark = pytest.mark.usefixtures("qapp")


def sizes(random, count, largest):
    """Often with one side too short for the axes and names, while the other is long enough."""
    return np.exp(random.uniform(np.log(18), np.log(largest), (count, 2))).tolist()


def leaves(pane):
    yield pane
    for inner in pane.panes if isinstance(pane, Group) else ():
        yield from leaves(inner)


def panes_of(film, index):
    shot = film.stage(index).shots[0]
    log, look = shot.run.log, Look(point=3)
    made = [inside_of(shot, Look(inside=view.name)) for view in log.algorithm.inside]
    made += [formula_of(shot, look), why_of(shot, look), code_pane(log.guide, log.params, ()), *chart_panes([shot])]
    return [(leaf, shot) for pane in made if pane for leaf in leaves(pane)]


def test_every_kind_of_pane_is_drawn_at_tiny_and_odd_sizes():
    random, image = np.random.default_rng(0), QImage(64, 64, QImage.Format.Format_RGB32)
    films = [*map(example_film, ["tsvm", "lds", "harmonic", "gaussian-mixture", "co-training"])]
    films.append(film_of(builtin("digits"), "seeded-kmeans"))
    films.append(film_of(load_lesson(lesson_files()["texts"]).scenes[0]))
    found = [each for film in films for each in panes_of(film, film.last // 2 + 1)]
    found.append((Slide("# A title\n\n- A line with $x^2$\n\n$$\\sum_i x_i$$"), None))
    assert {type(pane) for pane, _ in found} == set(_PAINTERS), "Add a film that shows the new kind of pane."
    with QPainter(image) as painter:
        for kind in _PAINTERS:
            alike = [each for each in found if type(each[0]) is kind]
            for turn, size in enumerate([(0, 0), (-5, 300), *sizes(random, max(25, 4 * len(alike)), 300)]):
                pane, shot = alike[turn % len(alike)]
                links = []
                draw_pane(pane, QRectF(0, 0, *size), PaneContext(painter, shot, Look(), links))
                for link in links:  # A box that is turned inside out is the mark of a pane drawn upside down.
                    assert (link.boxes[:, :2] <= link.boxes[:, 2:]).all(), (kind, size)


@pytest.mark.parametrize("names", [["tsvm"], ["harmonic", "tsvm", "seeded-kmeans"]])
def test_a_stage_with_any_panes_is_drawn_at_any_size(names):
    random, image = np.random.default_rng(1), QImage(64, 64, QImage.Format.Format_RGB32)
    film = film_of(builtin("moons", points=30), *names)
    whole = film.stage(film.last)
    with QPainter(image) as painter:
        for size in [(1, 1), *sizes(random, 12, 1000)]:
            look = Look(point=3).with_panes([name for name in PANES if random.random() < 0.7])
            views = draw_stage(painter, QSizeF(*size), Stage(whole.shots, whole.bounds, look))
            assert len(views) == len(names) and all(view.width > 0 and view.height > 0 for view in views)
