"""The back row can read every letter, the plot keeps its room, and nothing overprints."""

from dataclasses import replace
from itertools import combinations, compress, product

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF
from sslviz.drawing import type as lettering
from sslviz.drawing.captions import Heading
from sslviz.drawing.look import Look
from sslviz.drawing.shot_panes import formula_of
from sslviz.drawing.stage import layout_of, magnification

from ssl_core.algorithms import catalog
from ssl_core.panes import Slide
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import PANES
from tests.app.drawing.letters import painted_letters
from tests.app.films import example_film, film_of

pytestmark = pytest.mark.usefixtures("qapp")

SETS = [list(compress(PANES, chosen)) for chosen in product((0, 1), repeat=len(PANES))]
HEADINGS = [None, Heading("A title"), Heading("A long question about the next step. " * 6, urgent=True)]


def boxes_of(layout):
    boxes = [layout.heading, layout.slide, layout.legend, layout.note, *(pane.box for pane in layout.panes)]
    boxes += [box for cell in layout.cells for box in vars(cell).values()]
    return [box.adjusted(0.1, 0.1, -0.1, -0.1) for box in boxes if not box.isEmpty()]


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("data", ["watermelon", "iris"])
def test_the_plots_keep_two_fifths_of_the_stage_and_no_two_parts_meet(data, count):
    random = np.random.default_rng(count)
    film = film_of(builtin(data), *["gaussian-mixture", "harmonic", "seeded-kmeans", "self-training"][:count])
    for panes in SETS:
        for width, height in [(1024, 600), *random.uniform((1024, 600), (2560, 1440), (5, 2))]:
            size = QSizeF(width, min(height, width))
            size /= magnification(size)
            stage = replace(film.stage(film.last), look=Look(score=True).with_panes(panes))
            stage = replace(stage, heading=HEADINGS[random.integers(3)])
            if count == 1 and random.random() < 0.2:
                stage = replace(stage, heading=HEADINGS[1], slide=Slide("Words"))
            layout = layout_of(stage, size)
            plots, boxes = [cell.plot for cell in layout.cells], boxes_of(layout)
            case = panes, width, height, stage.heading, stage.slide
            assert sum(box.width() * box.height() for box in plots) >= 0.4 * size.width() * size.height(), case
            assert all(QRectF(0, 0, size.width(), size.height()).contains(box) for box in boxes), case
            assert not any(a.intersects(b) for a, b in combinations(boxes, 2)), case
            assert sorted({pane.name for pane in layout.panes} | {*layout.left_out}) == sorted(panes), case


@pytest.mark.parametrize("panes", [*([name] for name in PANES), ["inside", "formula"], ["pseudocode", "why"]])
def test_a_lone_plot_has_room_for_the_usual_panes(panes):
    stage = replace(example_film("tsvm", look=Look().with_panes(panes)).stage(9), heading=HEADINGS[1])
    assert layout_of(stage, QSizeF(960, 540)).left_out == []


@pytest.mark.parametrize("name", catalog.algorithms())
def test_no_letter_is_smaller_than_a_36th_of_the_height(name, monkeypatch):
    monkeypatch.setattr(lettering, "_TICK_SCALE", 1)  # Ticks may be smaller.
    film = example_film(name)
    views = [f"inside:{view.name}" for view in film.runs[0].log.algorithm.inside]
    sizes = QSizeF(1024, 600), QSizeF(1024, 768), QSizeF(1920, 1080)
    for turn, panes in enumerate([["pseudocode", "charts"], ["why", "formula"], *([view] for view in views)]):
        stage, size = replace(film.stage(film.last // 2), look=Look(point=3).with_panes(panes)), sizes[turn % 3]
        letters, _ = painted_letters(stage, size, monkeypatch)
        assert len(letters) > 15
        assert [each for each in letters if each.size < size.height() / 36 - 1e-6] == [], panes


def test_no_words_overprint_whatever_the_panes(monkeypatch):
    random, film = np.random.default_rng(0), example_film("tsvm")
    for panes in SETS:
        stage = replace(film.stage(int(random.integers(film.length))), heading=HEADINGS[random.integers(3)])
        stage = replace(stage, look=Look(point=3, score=True).with_panes(panes))
        size = QSizeF(*random.uniform((1024, 600), (1920, 900)))
        letters, _ = painted_letters(stage, size, monkeypatch)
        assert [(a, b) for a, b in combinations(letters, 2) if a.box.intersects(b.box)] == [], (panes, size)


def test_a_steps_formula_does_not_repeat_the_objective():
    film = example_film("tsvm")
    steps = [formula_of(film.stage(index).shots[0], Look()).panes[1].latex for index in range(film.length)]
    assert any(steps) and not any(r"\|w\|^2" in latex and r"\sum" in latex for latex in steps)
