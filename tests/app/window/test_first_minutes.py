"""What a newcomer does not need stays out of the way, and can still be reached."""

from dataclasses import replace

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar, QToolBar, QWidget
from sslviz.window.help import shortcut_groups

from ssl_core import TSVM
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Setup

SPECIAL = ("must_link", "cannot_link", "first_means", "new_point")


def special_buttons(user):
    (toolbar,) = [bar for bar in user.window.findChildren(QToolBar) if bar.isVisible()]
    return [name for name in SPECIAL if toolbar.widgetForAction(user.window.commands[name])]


def test_the_toolbar_has_the_tools_that_the_algorithm_uses(user):
    user.open(replace(builtin("moons", 40), setups=(Setup("tsvm"),)))
    assert special_buttons(user) == []
    user.choose(user.panels.setup.algorithm, "Constrained k-means")
    assert special_buttons(user) == ["must_link", "cannot_link", "first_means"]
    user.choose(user.panels.setup.algorithm, "Label propagation")
    assert special_buttons(user) == ["new_point"]


def test_a_tool_without_a_button_is_reached_by_key_or_menu_and_shows_while_in_hand(user):
    user.open(replace(builtin("moons", 40), setups=(Setup("tsvm"),)))
    user.press("M")
    user.click_point(0, 25)
    assert special_buttons(user) == ["must_link"] and len(user.scene.must_link) == 1
    user.menu("Drop a new point")
    assert special_buttons(user) == ["new_point"]
    user.tool("select")
    assert special_buttons(user) == []


def test_the_menus_are_short(user):
    for title in user.window.menuBar().actions():
        entries = [action for action in title.menu().actions() if action.isVisible() and not action.isSeparator()]
        assert len(entries) <= 13, title.text()


def test_submenus_load_data_and_step_and_help_lists_their_keys(user):
    user.menu("Iris")
    user.wait_for_run()
    assert len(user.scene) == 150 and user.document.history.count() == 1
    user.menu("First step")
    user.menu("Next step")
    user.wait(lambda: user.player.index == 1)
    assert ("Right", "Next step") in shortcut_groups()["Run"]


def test_advice_on_an_unfinished_drawing_is_not_red(user):
    note, theme = user.panels.setup.run_box.note, user.canvas.look.theme
    user.tool("place")
    user.click((0, 0))
    assert "No point has a label" in note.text() and note.palette().windowText().color() == QColor(theme.muted)
    user.open(replace(builtin("moons", 40), setups=(Setup("tsvm"),)))
    user.type_into(user.panels.setup.form.rows["c_labeled"].box, "-1")
    assert note.isVisible() and note.palette().windowText().color() == QColor(theme.alert)


def test_the_drawing_tools_say_how_to_label(user):
    user.tool("spray")
    assert "choose A in the toolbar" in user.window.hint.text()


def count_controls(window):
    """Every button, box, list and slider that shows, with each tab and each menu's title."""
    kinds = QAbstractButton | QComboBox | QLineEdit | QSlider
    shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    tabs = sum(bar.isTabVisible(tab) for bar in shown if isinstance(bar, QTabBar) for tab in range(bar.count()))
    return sum(isinstance(widget, kinds) for widget in shown) + tabs + len(window.menuBar().actions())


def test_the_first_screen_has_few_controls_and_the_others_come_when_they_are_of_use(user):
    user.open(example(TSVM.guide))
    user.wait(lambda: count_controls(user.window) <= 38)
    user.tool("class_0")
    user.tool("unlabel")
    standardize, run = user.panels.setup.data.standardize, user.panels.setup.run_box.button
    assert not standardize.isVisible() and not run.isVisible()
    user.menu("Standardize")
    user.menu("Live: run again after every edit")
    assert user.scene.standardize and standardize.isVisible() and run.isVisible()
