import numpy as np

from ssl_core.algorithms.svm.tsvm.inside import Slacks
from ssl_core.scenes.builtin import builtin
from tests.app.drawing.picture import THEME, Picture, run_showing


def test_a_slack_is_a_segment_in_its_class_color_from_the_point_to_its_end(qapp):
    scene = builtin("blobs")
    point = int(np.argmax(scene.labels == 0))
    bare = run_showing(scene)
    start = bare.space.X[point]
    slacks = Slacks(np.array([point]), start[None] + (2.0, 0), np.array([True]))
    without, picture = (
        Picture(scene, run, window=(*start, 10, 10)) for run in (bare, run_showing(scene, slacks=slacks))
    )
    rows, columns = np.nonzero(picture.having(THEME.class_color(0)) & ~without.having(THEME.class_color(0)))
    left, top, width, height = picture.boxes[0]
    assert np.abs(rows - (top + height / 2)).max() < 3
    assert columns.min() >= left + width / 2
    assert abs(columns.max() - (left + width / 2 + height / 5)) < 6
