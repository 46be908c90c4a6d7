"""Generated scenes, the way from a scene to the canvas, and scene files."""

import json
from dataclasses import astuple, fields, replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.generators import GENERATORS
from ssl_core.scenes.scene import Feature, Lesson, Projection, Question, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson, read_lesson, save_lesson
from ssl_core.scenes.space import plane_of, space_of
from ssl_core.steps import REST
from ssl_core.text import InputError

VERSION_1, VERSION_2 = (Path(__file__).parent / "saved" / f"lesson-v{version}.json" for version in (1, 2))
SOUND = {"format": "sslviz-scene", "version": 1, "classes": ["A", "B"], "points": [[1, 2], [3, 4]]}

EVERYTHING = Scene(
    points=np.array([(0.1, 1e-300, 0), (1 / 3, -2e10, 1), (5, 6, 1)]),
    labels=np.array([0, -1, 1]),
    truth=np.array([0, 1, 1]),
    answers=np.array([-1, 1, -1]),
    classes=("好瓜", "<b>{0}</b>"),
    features=(Feature("x"), Feature("=y"), Feature("色泽", ("青绿", "乌黑"))),
    must_link=np.array([(1, 2)]),
    cannot_link=np.array([(0, 2)]),
    first_means=(2, 0),
    new_points=np.array([(0.5, 0.25)]),
    setups=(
        Setup("tsvm", {"kernel": "rbf", "c_labeled": 2.5, "balanced": True}),
        Setup("harmonic", {"sigma": None}, True),
    ),
    standardize=True,
    view=(1, 0),
    only_view=True,
    shows_truth=True,
    title="Title",
    notes="Two\nlines",
    questions=(Question(3, "Which?", "That."),),
)
LESSON = Lesson((EVERYTHING, Scene()), "Lesson", "Summary", {"zh": {"Title": "标题"}})
HELD = Projection(np.arange(4.0), np.array([1, 2, 1, 1.0]), np.eye(4, 2), np.array([0.5, -1]), 0.75, True)
ERASED = replace(EVERYTHING, view=None, projection=HELD, questions=(*EVERYTHING.questions, Question(5, "And now?")))
LESSON_2 = replace(LESSON, scenes=(EVERYTHING, ERASED))


def assert_same(found, expected):
    assert (found.title, found.summary, found.translations) == (expected.title, expected.summary, expected.translations)
    for a, b in zip(found.scenes, expected.scenes, strict=True):
        for field in fields(Scene):
            values = [getattr(scene, field.name) for scene in (a, b)]
            values = [astuple(value) if isinstance(value, Projection) else value for value in values]
            np.testing.assert_equal(*values, err_msg=field.name)


@pytest.mark.parametrize("lesson", [LESSON, LESSON_2, Lesson((EVERYTHING,)), Lesson((builtin("digits"),))])
def test_a_saved_file_opens_whole(lesson, tmp_path):
    save_lesson(lesson, tmp_path / "saved.json")
    assert_same(load_lesson(tmp_path / "saved.json"), lesson)


def test_a_file_of_version_1_opens_whole_with_its_questions_on_their_steps(tmp_path):
    lesson, notes = read_lesson(VERSION_1)
    assert_same(lesson, LESSON)
    save_lesson(lesson, tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes())["version"] == 3 and notes == []
    assert [asked.step for asked in load_lesson(tmp_path / "again.json").scenes[0].fitting_questions] == [3]


def test_a_file_of_version_2_opens_whole_and_its_keys_still_name_the_same_runs():
    lesson, notes = read_lesson(VERSION_2)
    assert_same(lesson, LESSON_2)
    assert [[asked.step for asked in scene.fitting_questions] for scene in lesson.scenes] == [[3], [5]]
    assert [asked.step for asked in lesson.scenes[1].stale_questions] == [3] and notes == []


def test_unknown_keys_are_named_at_every_depth(tmp_path):
    setups = [{"algorithm": "tsvm", "parameters": {}}] * 2
    (tmp_path / "a.json").write_text(json.dumps(SOUND | {"cannot_links": [], "zzz": 1, "setups": setups}))
    assert list(map(str, read_lesson(tmp_path / "a.json")[1])) == [
        "The unknown entry 'cannot_links' is ignored. Did you mean 'cannot_link'?",
        "The unknown entry 'zzz' is ignored.",
        "The unknown entry 'parameters' is ignored. Did you mean 'params'?",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(encoding, tmp_path):
    (tmp_path / "edited.json").write_text(VERSION_1.read_text("utf-8"), encoding, newline="\r\n")
    assert_same(load_lesson(tmp_path / "edited.json"), LESSON)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer sslviz"),
        ({"format": "other"}, "not an sslviz"),
        ({"points": [[1, 2], [3]]}, "'points'"),
        ({"points": [[1, 2], [3, float("nan")]]}, "'points'"),
        ({"labels": [0, 2]}, "'labels'"),
        ({"labels": [0]}, "'labels'"),
        ({"must_link": [[0, 2]]}, "'must_link'"),
        ({"first_means": [-1]}, "'first_means'"),
        ({"classes": ["A", "A"]}, "'classes'"),
        ({"setups": [{"algorithm": "tsvm", "params": {"kernel": []}}]}, "'params'"),
        ({"questions": [{"step": "1", "prompt": ""}]}, "'step'"),
        ({"questions": [{"step": 1}]}, "'prompt' is missing"),
        ({"questions": ["Why?"]}, "'questions'.*step, prompt"),
        ({"version": "1"}, "'version'"),
        ({"labels": [0, -1]}, r"null \(not -1\)"),
        ({"labels": [0, 1], "classes": None}, "Name the classes"),
        ({"points": None, "point": []}, "Did you mean 'points'"),
        ({"points": [[-1e308, 0], [1e308, 1]]}, "'points'.*1e300"),
        ({"points": [[10**400, 0], [1, 1]]}, "'points'.*1e300"),
        ({"new_points": [[1e308, 0]]}, "'new_points'.*1e300"),
        ({"setups": [{"algorithm": "tsvm", "params": {"c_labeled": 10**400}}]}, "'params'.*1e308"),
        ({"title": "\ud83d"}, "'title'.*half of a character"),
        ({"classes": ["A", "\udc00"]}, "'classes'.*half of a character"),
        ({"setups": [{"algorithm": "tsvm", "params": {"\ud83d": 1}}]}, "half of a character"),
        ({"projection": {"standardized": False, "kept": 0.5}}, "'center'"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(change, cause, tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(SOUND | change))
    with pytest.raises(InputError, match=cause):
        load_lesson(tmp_path / "scene.json")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "scene.json"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="scene.json"):
        save_lesson(LESSON, path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", GENERATORS)
def test_generators_obey_size_seed_and_labels(name):
    scene = builtin(name, points=101, seed=4, labeled=3)
    labeled = scene.labels >= 0
    assert len(scene) == 101 and set(np.bincount(scene.labels[labeled])) == {3}
    np.testing.assert_array_equal(scene.labels[labeled], scene.truth[labeled])
    np.testing.assert_array_equal(scene.points, builtin(name, points=101, seed=4).points)
    assert not np.array_equal(scene.points, builtin(name, points=101, seed=5).points)


@pytest.mark.parametrize(("name", "shift"), [("separated", 2), ("overlap", 1)])
def test_the_classroom_squares_label_their_lowest_and_highest_five(name, shift):
    scene = builtin(name)
    left, right = scene.points[:50], scene.points[50:] - (shift, 0)
    assert min(left.min(), right.min()) >= 0 and max(left.max(), right.max()) <= 1
    assert set(np.flatnonzero(scene.labels == 0)) == set(np.argsort(left[:, 1])[:5])
    assert set(np.flatnonzero(scene.labels == 1)) == set(50 + np.argsort(right[:, 1])[-5:])


def test_the_canvas_shows_scikit_learns_pca():
    scene = builtin("wine")
    pca = PCA(2)
    expected = pca.fit_transform(StandardScaler().fit_transform(scene.points))
    plane = plane_of(scene)
    np.testing.assert_allclose(np.abs(plane.positions), np.abs(expected), atol=1e-9)
    assert f"{pca.explained_variance_ratio_.sum():.0%}" in str(plane.note)


@pytest.mark.parametrize("view", [None, (3, 1)])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("only_view", [False, True])
def test_the_models_space_maps_onto_the_canvas_and_has_a_field_only_in_two_dimensions(view, standardize, only_view):
    scene = replace(builtin("iris"), view=view, standardize=standardize, only_view=only_view)
    space = space_of(scene, one_hot=True)
    np.testing.assert_allclose(space.to_canvas(space.X), plane_of(scene).positions, atol=1e-9)
    assert space.is_canvas == only_view and space.X.shape[1] == (2 if only_view else 4)


def test_wide_data_shows_scikit_learns_pca_without_a_matrix_of_all_pairs_of_features(monkeypatch):
    points = np.random.default_rng(0).normal(size=(20, 2000))
    pca = PCA(2, svd_solver="full")
    expected = pca.fit_transform(points)
    monkeypatch.delattr(np.linalg, "eigh")
    scene = Scene(points, features=tuple(Feature(str(column)) for column in range(2000)))
    np.testing.assert_allclose(np.abs(plane_of(scene).positions), np.abs(expected), atol=1e-9)
    assert plane_of(scene).projection.kept == pytest.approx(pca.explained_variance_ratio_.sum())
    for count in range(3):
        assert np.isfinite(plane_of(scene.without_points(np.arange(20) >= count)).positions).all()


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("only_view", [False, True])
def test_a_held_projection_keeps_points_and_means_in_place_also_after_saving(standardize, only_view, tmp_path):
    whole = replace(builtin("wine"), standardize=standardize, only_view=only_view)
    plane, erased = plane_of(whole), np.arange(len(whole)) < 50
    save_lesson(Lesson((replace(whole.without_points(erased), projection=plane.projection),)), tmp_path / "a.json")
    (scene,) = load_lesson(tmp_path / "a.json").scenes
    np.testing.assert_allclose(plane_of(scene).positions, plane.positions[~erased], atol=1e-9)
    run = run_to_end(scene, Setup("seeded-kmeans"))
    last = run.log[-1]
    means = [plane.positions[~erased][last.labels == cluster].mean(axis=0) for cluster in np.unique(last.labels)]
    np.testing.assert_allclose(run.space.to_canvas(last.centers.positions), means, atol=1e-6)
    assert "before erasing" in str(plane_of(scene).note)
    assert "before erasing" not in str(plane_of(replace(scene, standardize=not standardize)).note)


@pytest.mark.parametrize("name", ["moons", "iris"])
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_standardized_points_of_any_size_give_the_same_input_and_raw_ones_a_message(name, scale):
    usual = replace(builtin(name), standardize=True)
    scene = replace(usual, points=usual.points * scale)
    np.testing.assert_allclose(space_of(scene, True).X, space_of(usual, True).X, atol=1e-9)
    raw = [plane_of(replace(one, standardize=False)).positions for one in (scene, usual)]
    np.testing.assert_allclose(raw[0] / scale, raw[1], atol=1e-9)
    with pytest.raises(InputError, match="escale the features"):
        run_to_end(replace(scene, standardize=False))


def test_accuracy_is_not_judged_while_one_class_is_fitted_against_the_rest():
    log = run_to_end(builtin("blobs"), Setup("tsvm")).log
    partial = [frame for frame in log if (frame.labels == REST).any()]
    assert partial and not any(ACCURACY in frame.metrics for frame in partial)
    assert log[-1].metrics[ACCURACY] == np.mean((log[-1].labels == builtin("blobs").truth)[log.given < 0])


@pytest.mark.parametrize("seed", range(4))
def test_s4vms_baseline_is_the_svm_that_it_starts_from(seed):
    scene = builtin("islands", seed=seed)
    start = run_to_end(scene, Setup("s4vm")).log[0].labels
    assert (run_to_end(scene, Setup("s4vm", supervised=True)).log[-1].labels == start).mean() > 0.99


def test_means_are_not_placed_on_an_axis_of_categories():
    assert space_of(replace(EVERYTHING, view=(0, 2)), one_hot=True).matrix is None
    assert space_of(EVERYTHING, one_hot=True).is_canvas


def test_a_graph_that_gives_all_one_class_says_so():
    run = run_to_end(builtin("wine", labeled=1), Setup("label-propagation", {"n_neighbors": 150, "alpha": 0.99}))
    assert "Every unlabeled point got the class" in str(run.outcome.warnings[0])
    assert (run.outcome.confidence[run.log.given >= 0] == 1).all()
