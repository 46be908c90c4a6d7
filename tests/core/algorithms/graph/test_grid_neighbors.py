"""The neighbors that are kept from one picture of a drag to the next are the true ones."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ssl_core.algorithms.graph.grid_neighbors import nearest_on_grid


@pytest.mark.parametrize("n_points", [3, 80])
def test_they_follow_any_number_of_moved_points(n_points):
    chance = np.random.default_rng(0)
    points, xs, ys = chance.normal(size=(n_points, 2)), np.linspace(-3, 3, 21), np.linspace(2, -2, 13)
    for n_moved in (0, 1, 1, 0, 2, 5, 40, 1):
        points[chance.integers(n_points, size=n_moved)] += chance.normal(size=(n_moved, 2))
        squared, rows = nearest_on_grid(points, xs, ys, 5)
        true = cdist(points, [(x, y) for y in ys for x in xs], "sqeuclidean")
        assert (rows == true.argsort(axis=0)[:5]).all()
        assert squared == pytest.approx(np.sort(true, axis=0)[:5])
