"""The mark that the inside view of k-means puts on the plot."""

import numpy as np
from sslviz.drawing.theme import mix

from ssl_core.algorithms.clustering.marks import Spokes
from ssl_core.scenes.scene import Scene
from ssl_core.steps import Centers

from .picture import THEME, Picture, run_showing

SCENE = Scene(np.array([[-3.0, 0], [3, 0], [-1, 1], [1, 1]]), np.array([0, 1, -1, -1]))
LABELS = np.array([0, 1, 0, 1])


def test_a_spoke_runs_from_its_point_to_its_mean():
    marks = {"labels": LABELS, "centers": Centers(np.array([[0.0, -1], [1, -1]]), [0, 1])}
    plain = Picture(SCENE, run_showing(SCENE, **marks))
    drawn = Picture(SCENE, run_showing(SCENE, spokes=Spokes(np.array([3]), np.array([1])), **marks))
    rows, columns = np.nonzero((plain.pixels != drawn.pixels).any(axis=-1))
    assert np.ptp(rows) > 150 and np.ptp(columns) < 5
    assert drawn.having(mix(THEME.paper, THEME.class_color(1), 0.85), 30)[rows, columns].sum() > 100
