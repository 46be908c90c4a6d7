"""The legend's switches, and the plot's room in the real window."""

from dataclasses import replace
from itertools import compress, product

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sslviz.drawing.axes import axis_margins
from sslviz.drawing.type import SMALLEST
from sslviz.export.film import rgb_of
from sslviz.export.making import make_film

from ssl_core.scenes.edges import as_edges
from ssl_core.scenes.scene import PANES, Scene
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from tests.core.lessons.test_lessons import COURSE, lesson

PAGE = next(scene for scene in lesson(COURSE).scenes if scene.panes == ("inside:losses", "formula"))


def listed(user):
    return {switch.key: switch.is_on for switch in user.canvas.switches}


def place_of(user, key):
    box = next(switch.box for switch in user.canvas.switches if switch.key == key)
    return (box.center() * user.canvas.scale).toPoint()


def test_a_click_on_the_legend_hides_a_mark_in_the_scene_and_its_exports(user, tmp_path):
    user.open(PAGE)
    user.press("End")
    run, key, view, before = user.session.run, user.scene.run_key, user.canvas.views[0], rgb_of(user.canvas.picture)
    user.push(user.canvas, place_of(user, "boundary"))
    assert listed(user)["boundary"] is False and user.canvas.views[0] == view
    assert user.session.run is run and user.scene.run_key == key and user.player.index == len(run.log) - 1
    save_lesson(user.document.lesson, tmp_path / "scene.json")
    saved = load_lesson(tmp_path / "scene.json")
    exported, plain = (rgb_of(make_film(saved, scene, [run]).image(3)) for scene in (saved.scenes[0], PAGE))
    assert saved.scenes[0].marks == {**PAGE.marks, "boundary": False} and (exported[100:] != plain[100:]).any()
    user.push(user.canvas, place_of(user, "boundary"))
    assert (rgb_of(user.canvas.picture) == before).all()


def test_given_edges_are_listed_and_can_be_hidden_before_any_run(user):
    user.document.edit(Scene(np.eye(3)[:, :2], np.full(3, -1), edges=as_edges([[0, 1], [1, 2]], 3)), new_data=True)
    user.wait(lambda: listed(user).get("edge") and user.session.run is None)
    user.push(user.canvas, place_of(user, "edge"))
    assert listed(user)["edge"] is False


def test_the_keyboard_hides_a_mark_and_brings_it_back(user):
    user.open(PAGE)
    user.press("End")
    before, menu = listed(user), user.window.menuBar().marks
    for is_on in (False, True):
        user.press("Alt+V")
        user.wait(QApplication.activePopupWidget)
        QTest.keyClick(QApplication.activePopupWidget(), "m")
        user.wait(menu.isVisible)
        assert [action.isChecked() for action in menu.actions()] == list(listed(user).values())
        for _ in range([action.text() for action in menu.actions()].index("boundary")):
            QTest.keyClick(menu, Qt.Key.Key_Down)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        assert listed(user) == before | {"boundary": is_on} and user.scene.marks["boundary"] is is_on


def test_a_presentation_lists_a_hidden_mark_only_under_the_pointer(user):
    user.open(replace(PAGE, marks={"given label": False}))
    user.press("F5")
    user.wait(lambda: user.canvas.is_presenting)
    QTest.mouseMove(user.canvas, user.canvas.rect().center())
    assert "given label" not in listed(user)
    QTest.mouseMove(user.canvas, place_of(user, "class 1") + QPoint(1, 0))
    user.wait(lambda: "given label" in listed(user))
    user.push(user.canvas, place_of(user, "given label"))
    assert listed(user)["given label"]


def test_the_plot_keeps_its_share_of_the_canvas_with_any_panes_and_the_page_list(user):
    random, sizes = np.random.default_rng(0), [(1366, 700), (1024, 600)]
    user.open(PAGE)
    user.window.commands["list_pages"].trigger()
    try:
        for turn, chosen in enumerate(product((1, 0), repeat=len(PANES))):
            user.window.resize(*(sizes[turn % 3] if turn % 3 < 2 else random.integers((1024, 600), (1920, 1080))))
            user.document.edit(replace(PAGE, panes=tuple(compress(PANES, chosen))))
            QApplication.processEvents()
            canvas, view = user.canvas, user.canvas.views[0]
            plot = (view.box + axis_margins(user.session.plane)).size() * canvas.scale
            assert plot.width() * plot.height() >= 0.398 * canvas.width() * canvas.height(), (chosen, canvas.size())
            assert SMALLEST * canvas.scale >= canvas.height() / 36
    finally:
        user.window.commands["list_pages"].trigger()


def test_the_panels_do_not_repeat_the_stage_and_a_pane_without_room_is_struck_out(user):
    user.window.resize(1700, 900)
    user.open(replace(PAGE, panes=("formula", "charts")))
    tabs = user.panels.tabs
    assert not user.panels.code.shows_formulas and not tabs.isTabVisible(tabs.indexOf(user.panels.charts))
    user.document.edit(replace(PAGE, panes=PANES))
    button = user.panels.pane_bar.buttons["show_charts"]
    user.wait(lambda: button.font().strikeOut())
    assert "No room" in button.toolTip() and tabs.isTabVisible(tabs.indexOf(user.panels.charts))
