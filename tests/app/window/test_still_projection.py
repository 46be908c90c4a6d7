"""The picture stands still while one edits."""

from dataclasses import replace

import numpy as np
import pytest

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Feature, Scene
from ssl_core.scenes.space import plane_of


@pytest.mark.parametrize("standardize", [False, True])
def test_the_eraser_takes_only_what_it_passes_over_and_the_rest_stay_in_place(user, standardize, monkeypatch):
    points = np.random.default_rng(0).normal(size=(200, 300))
    user.open(Scene(points, features=tuple(Feature(str(column)) for column in range(300)), standardize=standardize))
    before = user.session.plane.positions
    monkeypatch.delattr("ssl_core.scenes.space._fit_projection")
    user.tool("erase")
    user.drag((before[:, 0].min(), 0), (before[:, 0].max(), 0))
    kept = np.isin(points[:, 0], user.scene.points[:, 0])
    pixels_away = np.abs(before[:, 1]) / user.canvas.views[0].unit_y
    assert (~kept).sum() > 5 and pixels_away[~kept].max() < 15 and pixels_away[kept].min() > 13
    np.testing.assert_allclose(user.session.plane.positions, before[kept], atol=1e-9)
    user.click_point(0)
    assert len(user.scene) < kept.sum()


def test_the_delete_key_leaves_the_other_points_in_place(user):
    user.open(builtin("iris"))
    before = user.session.plane.positions
    user.session.select(np.arange(40))
    user.press("Del")
    np.testing.assert_allclose(user.session.plane.positions, before[40:], atol=1e-9)


def test_standardized_axes_keep_their_scale_until_the_stroke_ends(user):
    user.open(replace(builtin("moons", points=40), standardize=True))
    aspect, positions = user.session.plane.aspect, user.session.plane.positions
    user.tool("erase")
    user.drag(positions[0], positions[1], release=False)
    assert user.session.plane.aspect == aspect != plane_of(user.scene).aspect
    user.click(positions[1])
    assert user.session.plane.aspect == plane_of(user.scene).aspect
