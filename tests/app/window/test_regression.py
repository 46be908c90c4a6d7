"""Drawing a numeric target with the mouse, and finding its marks in the picture."""

import json

import numpy as np
import pytest
import sslviz
from sslviz.canvas.tools import Select
from sslviz.cli.main import main
from sslviz.drawing.marks.field import learner_style
from sslviz.drawing.theme import LIGHT

from ssl_core import COREG
from ssl_core.scenes.builtin import builtin
from ssl_core.text import InputError
from tests.app.drawing.test_drawing import painted
from tests.app.films import example_film, where_color


def test_a_newcomer_draws_values_and_unlabeled_points(user):
    user.window.edits.clear()
    user.choose(user.panels.setup.algorithm, "COREG")
    user.tool("class_0")
    places = [(-4, -2), (-2, 0), (0, 3), (2, 1), (4, -1)]
    user.click(*places)
    user.tool("place")
    user.click((-3, 2), (-1, 2), (1, -2))
    user.wait_for_run()
    target = user.scene.target
    assert target.values[:5] == pytest.approx([y for _, y in places], abs=0.05) and np.isnan(target.values[5:]).all()
    assert (user.session.plane.positions[5:, 1] == target.floor).all() and not user.scene.classes
    expected = COREG().fit(user.scene.points, target.values).transduction_
    assert user.session.run.log[-1].predictions.values == pytest.approx(expected)
    user.tool("select")
    user.drag((0, 3), (0, 4))
    assert user.scene.target.values[2] == pytest.approx(4, abs=0.1)
    user.press("Ctrl+Z")
    assert user.scene.target.values[2] == pytest.approx(3, abs=0.05)
    user.choose(user.panels.setup.algorithm, "Transductive SVM")
    assert "is for classes" in user.sentence


def test_an_unlabeled_point_is_dragged_up_to_a_value_and_tools_for_classes_are_off(user):
    user.window.edits.clear()
    user.choose(user.panels.setup.algorithm, "Constrained k-means")
    user.tool("must_link")
    user.choose(user.panels.setup.algorithm, "COREG")
    assert isinstance(user.window.canvas.tool, Select)
    assert not any(user.window.commands[name].isEnabled() for name in ("must_link", "first_means", "new_point"))
    user.tool("place")
    user.click((1, 2))
    user.tool("class_0")
    floor = user.scene.target.floor
    user.click((1, floor))
    assert len(user.scene) == 1 and not user.scene.is_labeled.any()
    user.drag((1, floor), (1.5, 2))
    assert user.scene.points[0, 0] == pytest.approx(1, abs=0.05)
    assert user.scene.target.values == pytest.approx([2], abs=0.05)
    user.press("Ctrl+Z")
    assert len(user.scene) == 1 and not user.scene.is_labeled.any()
    user.window.edits.load_dataset("moons")
    assert isinstance(user.window.canvas.tool, Select) and user.window.commands["must_link"].isEnabled()


def test_data_of_the_other_kind_brings_its_own_algorithm(user):
    for name, algorithm in (("sinc", "coreg"), ("moons", "label-propagation")):
        user.window.edits.load_dataset(name)
        user.wait_for_run()
        assert user.session.run.log.guide.name == algorithm


def test_a_pick_stands_at_its_guess_and_takes_the_other_regressors_color(qapp):
    film = example_film("coreg")
    log = film.runs[0].log

    def has(color, stage, height):
        rgb, (view,) = painted(stage)
        x, y = view.to_pixels(np.array([film.scene.points[log[1].say["u"], 0], height])).round().astype(int)
        return where_color(rgb[y - 2 : y + 3, x - 2 : x + 3], color).mean() > 0.4

    guess, second = log[1].picks.values[0], learner_style(1, LIGHT)[0]
    assert has(LIGHT.highlight, film.stage(1, 0, 0.5), guess)
    assert has(LIGHT.highlight, film.stage(1), guess) and not has(second, film.stage(1), guess)
    assert log[3].key == "teach" and has(second, film.stage(3), guess)
    rgb, (view,) = painted(film.stage(3))
    ringed_rows = np.flatnonzero(where_color(rgb, LIGHT.focus).any(axis=1))
    at_guess, at_floor = view.to_pixels(np.array([[0, guess], [0, film.scene.target.floor]]))[:, 1]
    assert np.abs(ringed_rows - at_guess).min() < 3 and np.abs(ringed_rows - at_floor).min() > 15


def test_the_last_curve_passes_through_the_predictions(qapp):
    film = example_film("coreg")
    rgb, (view,) = painted(film.stage(film.last))
    hidden = ~film.scene.is_labeled
    places = np.column_stack([film.scene.points[:, 0], film.runs[0].log[-1].predictions.values])[hidden]
    is_mean = where_color(rgb, LIGHT.classes[0])
    assert np.mean([is_mean[y - 4 : y + 5, x - 4 : x + 5].any() for x, y in view.to_pixels(places).astype(int)]) > 0.8


def test_run_takes_a_files_target_and_prints_its_values(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("size,price\n1.5,1\n2.5,2\n3.5,3\n4.5,4\n0.5,\n")
    main(["run", str(tmp_path / "a.csv"), "-a", "coreg", "--json", "-o", str(tmp_path / "b.csv")])
    first = (1 + 2 + 3) / 3
    taught = (first + 1 + 2) / 3
    assert json.loads(capsys.readouterr().out)["values"] == pytest.approx([1, 2, 3, 4, (first + taught) / 2])
    assert (tmp_path / "b.csv").read_text().split()[-1].startswith("5,0.5,,1.833")


def test_a_notebook_loads_and_animates_values(qapp):
    X, y, truth = sslviz.load("sinc", points=30, labeled=8)
    assert np.array_equal(y, builtin("sinc", points=30, labeled=8).target.values, equal_nan=True)
    animation = sslviz.animate(COREG(), X, y, truth=truth)
    assert animation._runs[0].log[-1].predictions.values == pytest.approx(COREG().fit(X, y).transduction_)
    with pytest.raises(InputError, match="whole numbers or names.*use COREG"):
        sslviz.animate("label-propagation", X, y)
