"""Panes on the canvas, in the window and in presenter mode."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sslviz.export.film import rgb_of

from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.scene_file import load_lesson
from tests.app.films import where_color

GRAPH = example(catalog.algorithm("label-propagation").guide)
VIEWS = [view.name for view in catalog.algorithm("label-propagation").inside]


def row_of(user, point):
    """Where the inside view's matrix shows a point."""
    points, boxes, _ = next(link for link in user.canvas.links if len(link.points) == len(GRAPH))
    x, y = boxes[points == point][0].reshape(2, 2).mean(axis=0) * user.canvas.scale
    return QPoint(round(x), round(y))


def changed_near(before, after, pixel):
    around = np.s_[max(pixel.y() - 22, 0) : pixel.y() + 22, max(pixel.x() - 22, 0) : pixel.x() + 22]
    return (before[around] != after[around]).any()


def test_one_button_opens_the_inside_view_with_room_and_asks_no_saving(user):
    user.open(GRAPH)
    assert not user.panels.pane_bar.isVisible() and not user.canvas.links
    run = user.session.run
    user.press("End")
    user.tool("show_inside")
    user.wait(lambda: user.canvas.width() > 1000)
    assert user.canvas.links and user.canvas.views[0].width > 440
    assert user.session.run is run and not user.document.is_modified
    user.push(user.panels.pane_bar.buttons["show_inside"])
    assert user.panels.code.isVisible() and not user.panels.pane_bar.isVisible()


def test_a_view_is_chosen_by_key_or_list_and_the_scene_keeps_it(user, tmp_path):
    user.open(Lesson((GRAPH, GRAPH)))
    user.press("I", "O", "Shift+I", "Right")
    assert user.canvas.look.inside == VIEWS[1] and user.player.index == 1
    views = user.panels.pane_bar.views
    user.choose(views, views.itemText(0))
    assert user.canvas.look.inside == VIEWS[0]
    user.choose(views, views.itemText(1))
    user.press("Ctrl+PgDown")
    assert user.canvas.look.panes == ()
    with user.answering(user.naming(tmp_path / "a.json")):
        user.press("Ctrl+S")
    user.open(load_lesson(tmp_path / "a.json"))
    assert user.canvas.look.panes == (f"inside:{VIEWS[1]}", "formula")

    def look(dialog):
        assert dialog.form.options().look.panes == user.canvas.look.panes
        user.push(dialog.form.charts, QPoint(8, 10))
        assert dialog.form.options().look.charts
        dialog.reject()

    with user.answering(look):
        user.tool("export")


def test_a_point_under_the_pointer_lights_up_on_the_plot_and_in_the_pane(user):
    user.open(replace(GRAPH, panes=("inside:matrix",)))
    user.press("End")
    user.wait(lambda: user.player.before is None)
    user.wait(lambda: user.canvas.width() > 1000)
    places = user.pixel(GRAPH.points[7]), row_of(user, 7)
    for place in places:
        QTest.mouseMove(user.canvas, QPoint(2, 2))
        before = rgb_of(user.canvas.grab().toImage())
        QTest.mouseMove(user.canvas, place)
        after = rgb_of(user.canvas.grab().toImage())
        assert user.canvas.hovered == 7 and all(changed_near(before, after, each) for each in places)
    QTest.mouseClick(user.canvas, Qt.MouseButton.LeftButton, pos=places[1])
    assert user.session.selection.tolist() == [7] and user.canvas.look.point == 7


def test_a_presenter_opens_panes_by_key_and_by_button_and_asks_why(user):
    user.open(GRAPH)
    user.press("F5", "End")
    bar = user.panels.pane_bar
    assert bar.isVisible() and user.canvas.look.panes == ("pseudocode",)
    user.push(bar.buttons["show_pseudocode"])
    assert not where_color(rgb_of(user.canvas.grab().toImage()), user.canvas.look.theme.highlight).any()
    user.press("G")
    user.click_point(7)
    assert user.canvas.look.panes == ("charts", "why") and user.canvas.look.point == 7
    user.press("Shift+W")
    user.click_point(9)
    assert not user.canvas.look.why
    user.push(bar.buttons["escape"])
    assert not user.window.isFullScreen() and user.scene is GRAPH and not user.document.is_modified


def test_a_presenter_draws_and_moves_a_parameter(user):
    user.open(GRAPH)
    user.press("F5", "D", "S")
    user.tool("place")
    user.click((0, 0))
    assert len(user.scene) == len(GRAPH) + 1
    user.push(user.panels.setup.form.rows["alpha"].slider, QPoint(3, 8))
    user.wait_for_run()
    assert user.session.run.log.params["alpha"] < 0.99 and user.window.isFullScreen()
    user.press("D", "P")
    assert user.window.commands["select"].isChecked()


def test_the_compare_button_stays_under_the_pointer(user):
    user.open(GRAPH)
    box = user.panels.setup.compare
    place = box.mapToGlobal(QPoint())
    user.pick(box, "With labels only")
    user.wait_for_run()
    assert len(user.scene.setups) == 2 and box.mapToGlobal(QPoint()) == place


def test_the_export_of_a_drawing_fills_its_frame(user):
    user.open(Scene(setups=(Setup("label-propagation"),)))
    for key, places in (("P", [(-1, 1), (1, -1), (0, 0.3)]), ("1", [(-1, -1)]), ("2", [(1, 1)])):
        user.press(key)
        user.click(*places)
    user.wait_for_run()

    def look(dialog):
        film = dialog.chosen_film()
        rgb, classes = rgb_of(film.image(film.last))[60:], film.options.look.theme.classes
        columns = np.flatnonzero((where_color(rgb, classes[0]) | where_color(rgb, classes[1])).any(axis=0))
        assert np.ptp(columns) > 0.75 * rgb.shape[1]
        dialog.reject()

    with user.answering(look):
        user.tool("export")


def test_a_network_is_shown_while_it_trains_after_an_edit(user):
    scene = example(catalog.algorithm("pi-model").guide)
    user.open(scene)
    seen = []

    def look():
        shown = user.session.shown
        seen.append(user.session.is_busy and shown and shown.scene is user.scene and user.player.index)

    user.session.changed.connect(look)
    user.document.edit(scene.with_setup(Setup("pi-model", {**scene.setups[0].params, "n_updates": 2000})))
    user.wait_for_run()
    user.session.changed.disconnect(look)
    assert len(set(filter(None, seen))) > 1 and user.player.index == len(user.session.run.log) - 1
