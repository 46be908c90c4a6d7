"""The mark that shows what edges cost."""

import numpy as np

from ssl_core.algorithms.svm.marks import EdgeCosts
from ssl_core.scenes.scene import Scene
from tests.app.drawing.picture import Picture, run_showing


def test_a_dearer_edge_is_wider_and_a_free_one_is_not_marked(qapp):
    X = np.array([(x, y) for y in (2.0, 1.0, 0.0) for x in (0.0, 4.0)])
    scene = Scene(X, labels=np.array([0, 1, -1, -1, -1, -1]), classes=("A", "B"))
    costs = EdgeCosts(np.arange(6).reshape(3, 2), np.array([1.0, 0.1, 0.0]), 1.0)
    picture = Picture(scene, run_showing(scene, edge_costs=costs))
    left, top, width, height = picture.boxes[0]
    column = picture.pixels[:, int(left + 0.3 * width)]
    red = np.flatnonzero(column[:, 0] - column[:, 1] > 50)
    upper, middle = np.split(red, np.flatnonzero(np.diff(red) > 1) + 1)
    assert len(upper) > 2 * len(middle) > 0
    assert abs(middle.mean() - (top + height / 2)) < 2
