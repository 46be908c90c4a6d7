import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness
from sklearn.metrics import pairwise_distances

from ssl_core.inside import Moment
from ssl_core.panes import Pictures, Words
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.neighbor_layout import neighbor_layout
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.scenes.space import plane_of
from ssl_core.tables.importing import to_scene
from ssl_core.tables.reading import table_from_text
from ssl_core.teaching.picture_panes import MISTAKES, neighbors_pane
from ssl_core.text import InputError

DIGITS = builtin("digits").without_points(np.arange(1797) >= 300).with_labels_kept(1)


def mistakes(scene, run, index=-1):
    return MISTAKES.show(Moment(run.log, run.log[index], scene.points[:, :2], scene.truth, scene=scene))


@pytest.mark.parametrize("standardize", [False, True])
def test_a_point_stands_beside_the_neighbors_that_the_algorithm_sees(standardize):
    scene = replace(DIGITS, standardize=standardize)
    log = run_to_end(scene).log
    own, others = neighbors_pane(scene, 17, log, log[-1]).panes
    distances = pairwise_distances(log.X)[17]
    np.testing.assert_allclose(distances[others.points], np.sort(distances)[1:6])
    np.testing.assert_array_equal(own.images[0], load_digits().images[17] / 16)
    np.testing.assert_array_equal(others.images, load_digits().images[others.points] / 16)
    assert list(map(str, others.captions)) == [str(label) for label in log[-1].labels[others.points]]


def test_the_gallery_shows_wrong_guesses_with_the_most_common_confusion_first():
    scene = DIGITS.with_labels(np.flatnonzero(DIGITS.truth == 0), -1)  # The log now numbers the classes differently.
    run = run_to_end(scene)
    guesses = np.array(run.final_labels(), int)
    confusions = Counter((t, g) for t, g in zip(scene.truth, guesses, strict=True) if t != g)
    pane = mistakes(scene, run)
    true, taken = scene.truth[pane.points[0]], guesses[pane.points[0]]
    assert confusions[true, taken] == max(confusions.values())  # Two may be equally common.
    assert str(pane.title) == f"{confusions.total()} of 291 guesses are wrong"
    assert str(pane.note) == f"Most often, {true} is taken for {taken}. These 24 are a sample."
    assert len(set(pane.points)) == 24 and (guesses != scene.truth)[pane.points].all()
    assert list(map(str, pane.captions)) == [f"{scene.truth[i]} as {guesses[i]}" for i in pane.points]


@pytest.mark.parametrize("algorithm", ["harmonic", "seeded-kmeans", "constrained-kmeans", "tsvm", "naive-bayes"])
def test_the_gallery_exists_at_every_step_and_agrees_with_the_accuracy(algorithm):
    scene = DIGITS.without_points(DIGITS.truth % 2 == 0).with_setup(Setup(algorithm))
    run = run_to_end(scene)
    assert all(isinstance(mistakes(scene, run, index), Pictures | Words) for index in range(len(run.log)))
    judged = (run.log.given < 0).sum()
    wrong = round((1 - run.log[-1].metrics[ACCURACY]) * judged)
    assert str(mistakes(scene, run).title).startswith(f"{wrong} of {judged} ")


@pytest.mark.parametrize(
    ("name", "count", "shape"), [("pixel{}", 9, (3, 3)), ("1x{}", 16, (4, 4)), ("pixel{}", 8, None), ("f{}", 9, None)]
)
def test_a_table_of_pixel_columns_holds_pictures(name, count, shape):
    rows = [[name.format(c) for c in range(count)] + ["label"]]
    rows += [[*map(str, DIGITS.points[i, 18 : 18 + count] + 2.5), "ab"[i % 2]] for i in range(6)]
    assert to_scene(table_from_text("\n".join(map(",".join, rows)))).scene.picture == shape


def test_the_layout_keeps_neighbors_survives_erasing_and_saving_and_leaves_the_run_alone(tmp_path):
    scene = replace(DIGITS, layout=neighbor_layout(DIGITS))
    kept_by_pca, kept = (trustworthiness(scene.points, plane_of(each).positions) for each in (DIGITS, scene))
    assert kept > 0.97 > kept_by_pca and "distances and sizes mean little" in str(plane_of(scene).note)
    assert scene.run_key == DIGITS.run_key
    save_lesson(Lesson((scene.without_points(np.arange(300) < 7),)), tmp_path / "scene.json")
    (opened,) = load_lesson(tmp_path / "scene.json").scenes
    np.testing.assert_array_equal(plane_of(opened).positions, scene.layout[7:])
    assert opened.picture == (8, 8) and not plane_of(replace(opened, only_view=True)).is_layout


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (DIGITS.without_points(np.arange(300) >= 4), "from 5 to 20,000 points"),
        (Scene(np.zeros((20_001, 2))), "from 5 to 20,000 points"),
        (replace(DIGITS, points=np.ones((300, 64))), "All points are the same"),
        (replace(DIGITS, only_view=True), "use all features"),
    ],
)
def test_a_layout_that_cannot_be_made_is_refused_with_its_cause(scene, cause):
    with pytest.raises(InputError, match=cause):
        neighbor_layout(scene)


@pytest.mark.parametrize(
    ("key", "value"), [("picture", [8, 7]), ("picture", [-8, -8]), ("picture", 64), ("layout", [[0, 0]])]
)
def test_a_picture_or_layout_that_does_not_fit_the_points_is_refused(key, value, tmp_path):
    save_lesson(Lesson((DIGITS,)), path := tmp_path / "scene.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {key: value}))
    with pytest.raises(InputError, match=f"'{key}' is not valid"):
        load_lesson(path)
