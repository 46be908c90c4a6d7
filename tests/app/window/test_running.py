"""The player, live what-if, the worker, comparisons and the panels."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sslviz.canvas.shots import shots_of
from sslviz.drawing.legend import ROW_HEIGHT
from sslviz.drawing.stage import disputed_points

from ssl_core import TSVM
from ssl_core.algorithms import catalog
from ssl_core.guide import Level
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Scene, Setup

EXAMPLE = example(TSVM.guide)
LEFT = Qt.MouseButton.LeftButton


def endless():
    """Far more steps than any test waits for."""
    return builtin("overlap", points=40_000)


def tick(user, box):
    user.push(box, QPoint(8, box.height() // 2))


def test_keys_and_scrubber_move_through_the_log(user):
    user.open(EXAMPLE)
    log, scrubber = user.session.run.log, user.panels.transport.scrubber
    user.press("Right", "Right", "Right", "Left")
    assert user.sentence == log[2].sentence and user.player.before == 3
    user.press("Down")
    assert user.player.index == next(frame.index for frame in log if frame.index > 2 and frame.level == Level.ROUND)
    user.push(scrubber, QPoint(round(scrubber.x_of(40)), 20))
    assert user.player.index == 40 and user.panels.code.lit == log[40].lines
    assert user.panels.transport.position.text() == f"step 41 / {len(log)}"
    assert user.player.notable == [frame.index for frame in log if frame.kind.notable]
    user.press("Home")
    assert user.player.index == 0


def test_play_visits_each_step_of_the_level_and_stops_or_loops(user):
    user.open(builtin("blobs"))
    user.pick(user.panels.transport.pace, "Rounds only")
    user.pick(user.panels.transport.pace, "16×")
    seen = [user.player.index]

    def watch():
        seen.append(user.player.index)

    user.player.changed.connect(watch)
    user.press("Space")
    user.wait(lambda: not user.player.is_playing)
    log = user.session.run.log
    assert set(seen) == {0, len(log) - 1, *(frame.index for frame in log if frame.level == Level.ROUND)}
    user.press("Left", "L", "Space")
    user.wait(lambda: user.player.index == 0)
    assert user.player.is_playing
    user.player.changed.disconnect(watch)


def test_dragging_a_label_reruns_and_shows_the_end_with_a_ghost(user):
    user.open(EXAMPLE)
    first, point = user.session.run, int(np.flatnonzero(EXAMPLE.labels == 0)[0])
    user.drag(EXAMPLE.points[point], (1.4, 0.3))
    user.wait_for_run()
    (shot,), expected = shots_of(user.session), run_to_end(user.scene)
    assert shot.ghost is first and shot.frame.index == len(expected.log) - 1
    assert shot.run.final_labels() == expected.final_labels() != first.final_labels()
    user.press("Ctrl+Z")
    assert user.scene is EXAMPLE


def test_the_plot_stands_still_when_the_legend_grows(user):
    user.open(EXAMPLE)
    while user.canvas.views[0].top > 2 * ROW_HEIGHT:  # Until one row just holds the legend.
        width = user.canvas.width()
        user.window.resize(user.window.width() + 40, user.window.height())
        user.wait(lambda width=width: user.canvas.width() > width)
    top, corners = user.canvas.views[0].top, [user.pixel(place) for place in ((0, 0), (2, 1))]
    user.drag(EXAMPLE.points[EXAMPLE.labels == 0][0], (1.4, 0.3))
    user.wait_for_run()
    assert user.canvas.views[0].top > top and [user.pixel(place) for place in ((0, 0), (2, 1))] == corners


def test_dragging_a_slider_is_live_and_one_undo(user):
    user.open(EXAMPLE)
    slider = user.panels.setup.form.rows["c_labeled"].slider
    x = round(7 + (slider.width() - 14) * slider.value() / slider.maximum())
    QTest.mousePress(slider, LEFT, pos=QPoint(x, slider.height() // 2))
    for stride in (20, 40, 60):
        QTest.mouseMove(slider, QPoint(x + stride, slider.height() // 2))
    user.wait_for_run()
    assert user.session.run.setup.params["c_labeled"] > 5
    QTest.mouseRelease(slider, LEFT, pos=QPoint(x + 60, slider.height() // 2))
    user.press("Ctrl+Z")
    assert user.scene is EXAMPLE and user.panels.setup.form.rows["c_labeled"].box.text() == "1"


def test_a_bad_value_is_refused_with_the_reason(user):
    user.open(EXAMPLE)
    box = user.panels.setup.form.rows["c_labeled"].box
    user.type_into(box, "-3")
    assert "> 0" in user.panels.setup.run_box.note.text() and box.text() == "1" and user.scene is EXAMPLE
    user.type_into(box, "2.5")
    assert user.session.setup.params == {"c_labeled": 2.5}


def test_without_live_an_edit_discards_the_run(user):
    user.open(EXAMPLE)
    user.press("Ctrl+L", "P")
    user.click((1, 0.5))
    assert user.session.shown is None and len(user.player.timeline) == 0 and "Press Run" in user.sentence
    user.press("Space")
    user.wait(lambda: user.player.index > 0)
    assert len(user.session.run.log.X) == len(EXAMPLE) + 1


def test_a_long_run_plays_while_it_grows_and_can_be_canceled(user):
    run_box = user.panels.setup.run_box
    user.document.edit(endless(), new_data=True)
    user.wait(lambda: len(user.player.timeline) > 3 and run_box.progress.isVisible())
    user.press("Right")
    assert user.player.index == 1 and user.player.is_growing
    user.push(run_box.button)
    assert not user.session.is_busy and "canceled" in run_box.note.text() and len(user.player.timeline) > 3


def test_only_the_newest_request_is_shown(user):
    user.document.edit(endless(), new_data=True)
    user.wait(lambda: user.session.shown)
    for seed in range(5):
        user.document.edit(builtin("overlap", seed=seed), new_data=True)
    user.wait_for_run()
    assert user.session.shown.scene is user.scene
    assert user.session.run.final_labels() == run_to_end(user.scene).final_labels()


def test_the_workers_death_is_a_message_and_the_next_run_works(user):
    scene = endless()
    user.document.edit(scene, new_data=True)
    user.wait(lambda: user.session.shown)
    user.session.worker.process.child.kill()
    user.wait_for_run()
    assert "stopped early" in user.panels.setup.run_box.note.text() and user.scene.points is scene.points
    user.open(EXAMPLE)
    assert user.session.is_complete


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        (Setup("constrained-kmeans"), "x1"),
        (Setup("no-such-thing"), "no algorithm"),
        (Setup("tsvm", {"kernel": 3, "c_labeled": "much"}), "must be"),
    ],
)
def test_an_algorithms_error_is_a_message(user, setup, words):
    links = {"must_link": np.array([(0, 1), (1, 2)]), "cannot_link": np.array([(0, 2)])}
    user.open(replace(EXAMPLE, setups=(setup,), **links))
    user.window.grab()
    assert words in user.sentence and words in user.panels.setup.run_box.note.text()


@pytest.mark.parametrize("name", catalog.algorithms())
def test_every_algorithm_runs_in_the_window(user, name):
    guide = catalog.algorithm(name).guide
    if name != user.session.setup.algorithm:
        user.choose(user.panels.setup.algorithm, guide.title)
    user.push(user.panels.setup.example)
    user.wait_for_run()
    assert user.session.is_complete and user.player.index == 0
    assert all(row.toolTip() for row in user.panels.setup.form.rows.values())
    assert set(user.panels.setup.form.rows) == {spec.name for spec in guide.params}
    user.wait(
        lambda: user.panels.charts.views and user.panels.charts.views[0].heading.text().count(guide.charts[0].title)
    )
    point = int(np.flatnonzero(~user.scene.is_labeled)[0])
    user.session.inspect(point)
    for key in ("Right", "Down", "End"):
        user.press(key)
        user.window.grab()
    assert f"x{point + 1} at step {len(user.player.timeline)}" in user.panels.why.toPlainText()


def test_why_lists_the_changes_of_label_and_jumps_to_them(user):
    user.open(EXAMPLE)
    log = user.session.run.log
    point = int(next(frame for frame in log if frame.key == "swap").focus.points[0])
    user.click_point(point)
    labels = [frame.labels[point] for frame in log]
    changes = [index for index in range(1, len(log)) if labels[index] != labels[index - 1]]
    why = user.panels.why
    assert why.isVisible() and len(changes) >= 2
    cursor = why.document().find(f"step {changes[-1] + 1} →")
    cursor.setPosition(cursor.selectionStart() + 2)
    user.push(why.viewport(), why.cursorRect(cursor).center())
    assert user.player.index == changes[-1] and "slack" in why.toPlainText().lower()
    assert user.session.frame.key == "swap" and point in user.session.frame.focus.points


def test_charts_show_the_value_at_the_cursor(user):
    user.open(EXAMPLE)
    user.press("End")
    accuracy = user.session.frame.metrics[ACCURACY]
    user.wait(lambda: any(f"{accuracy:.1%}" in view.heading.text() for view in user.panels.charts.views))
    chart = user.panels.charts.views[0]
    assert chart.cursor_line.value() == len(user.player.timeline)


def test_the_baseline_is_the_first_thing_to_compare_with_and_follows_its_algorithm(user):
    user.open(EXAMPLE)
    user.pick(user.panels.setup.compare, "With labels only")
    user.wait_for_run()
    ours, plain = (np.array(run.final_labels()) for run in user.session.shown.runs)
    np.testing.assert_array_equal(disputed_points(shots_of(user.session)), ours != plain)
    assert (ours != plain).any() and len(user.canvas.views) == 2
    user.type_into(user.panels.setup.form.rows["c_labeled"].box, "4")
    assert user.scene.setups == (Setup("tsvm", {"c_labeled": 4}), Setup("tsvm", {"c_labeled": 4}, supervised=True))
    user.click((1, 1.1), pane=1)
    assert user.session.active == 1
    user.pick(user.panels.setup.compare, "With labels only")
    assert user.scene.setups == (Setup("tsvm", {"c_labeled": 4}),) and user.session.active == 0


def test_up_to_four_are_compared(user):
    user.open(EXAMPLE)
    menu = user.panels.setup.compare.menu()
    for name in ("label-propagation", "seeded-kmeans", None):
        next(action for action in menu.actions()[1:] if action.data() == name).trigger()
    user.type_into(user.panels.setup.form.rows["max_iter"].box, "1")
    user.wait_for_run()
    assert [setup.algorithm for setup in user.scene.setups] == ["tsvm", "label-propagation", *["seeded-kmeans"] * 2]
    assert [setup.params for setup in user.scene.setups[2:]] == [{}, {"max_iter": 1}]
    assert not user.panels.setup.compare.isEnabled() and len(user.canvas.views) == 4
    assert len(user.player.timeline) == max(len(run.log) for run in user.session.shown.runs)


def test_in_a_drawn_scene_the_user_answers_the_active_learner(user):
    points = np.column_stack([np.linspace(-4, 4, 12), np.arange(12) % 3])
    user.open(Scene(points, labels=np.array([0, *[-1] * 10, 1]), setups=(Setup("active-learning"),)))
    user.press("End")
    asked, bar = user.session.asked_point, user.canvas.answer_bar
    assert asked in (5, 6)
    user.push(bar.buttons.button(1))
    user.wait(lambda: user.session.asked_point not in (None, asked))
    second = user.session.asked_point
    assert user.scene.answers[asked] == 1 and second < asked
    user.press("1")
    assert user.scene.answers[second] == 0


def test_clearing_the_scene_withdraws_the_active_learners_question(user):
    points = np.column_stack([np.linspace(-4, 4, 12), np.arange(12) % 3])
    user.open(Scene(points, labels=np.array([0, *[-1] * 10, 1]), setups=(Setup("active-learning"),)))
    user.press("End")
    asked_meanwhile = []
    user.session.renumbered.connect(note := lambda: asked_meanwhile.append(user.session.asked_point))
    user.tool("clear")
    user.session.renumbered.disconnect(note)
    assert asked_meanwhile == [None] and user.canvas.answer_bar.isHidden()


def test_two_chosen_columns_can_be_all_that_the_algorithm_sees(user):
    user.open(builtin("iris"))
    data = user.panels.setup.data
    user.choose(data.view, "Show two columns")
    user.choose(data.columns[1], "petal width (cm)")
    user.wait_for_run()
    np.testing.assert_array_equal(user.session.plane.positions, user.scene.points[:, [0, 3]])
    assert user.session.run.log.X.shape[1] == 4
    tick(user, data.only_view)
    tick(user, data.standardize)
    user.wait_for_run()
    np.testing.assert_allclose(user.session.run.log.X.std(axis=0), [1, 1])
