from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox
from scipy.sparse import csr_array
from sslviz.models.comparing import with_setups_of
from sslviz.models.timeline import setup_title

from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.edges import as_edges
from ssl_core.scenes.scene import Feature, Scene, Setup


def test_the_form_shows_what_was_chosen_until_the_user_chooses(user, shared_window, qtbot):
    session, panel = shared_window.session, user.panels.setup
    session.document.edit(builtin("moons"), new_data=True)
    qtbot.waitUntil(panel.algorithm.isEnabled, timeout=60_000)
    user.choose(panel.algorithm, "Label propagation")
    session.start()
    row = panel.form.rows["alpha"]
    qtbot.waitUntil(lambda: row.box.placeholderText() == "auto: 0.99", timeout=60_000)
    assert row.box.text() == "" and row.slider.value() > 90 and session.scene.setups == (Setup("label-propagation"),)
    qtbot.keyClicks(row.box, "0.5\r")
    assert session.setup.params == {"alpha": 0.5} and row.box.placeholderText() == "auto"
    row.box.selectAll()
    qtbot.keyClicks(row.box, "auto\r")
    assert session.setup.params == {} and row.box.text() == ""


def test_the_form_and_the_hint_leave_out_what_does_nothing_on_this_data(user, shared_window, qtbot):
    panel = user.panels.setup
    qtbot.waitUntil(panel.algorithm.isEnabled, timeout=60_000)

    def shown(scene, name, **params):
        user.document.edit(scene.with_setup(Setup(name, params)), new_data=True)
        return {name for name, row in panel.form.rows.items() if not row.isHidden()}

    dense = Scene(np.eye(4), np.array([0, 1, -1, -1]), features=tuple(map(Feature, "abcd")))
    graph, counts = replace(dense, edges=as_edges([[0, 2], [1, 3]], 4)), replace(dense, points=csr_array(np.eye(4)))
    for name in ("harmonic", "label-propagation"):
        assert shown(dense, name) - shown(graph, name) == {"graph", "n_neighbors", "sigma", "induction"}
    for name in ("gcn", "lapsvm"):
        assert shown(dense, name) - shown(graph, name) == {"n_neighbors"}
    assert shown(dense, "naive-bayes") - shown(counts, "naive-bayes") == {"bins"}
    assert "bins" in shown(counts, "naive-bayes", model="binned")
    assert "has its label. Drag a box" in user.window.hint.text()


def test_before_a_run_the_pseudocode_of_naive_bayes_suits_the_data(user, qtbot):
    qtbot.waitUntil(user.panels.setup.algorithm.isEnabled, timeout=60_000)
    for points, start in ((csr_array(np.eye(4)), "count the labeled points' words"), (np.eye(4), "cut each numeric")):
        scene = Scene(points, np.full(4, -1), features=tuple(map(Feature, "abcd")))
        user.document.edit(scene.with_setup(Setup("naive-bayes")), new_data=True)
        user.wait(lambda start=start: user.session.run is None and user.panels.code.code.lines[0].startswith(start))


def test_every_algorithms_title_fits_its_box(user, qtbot):
    box, option = user.panels.setup.algorithm, QStyleOptionComboBox()
    qtbot.waitUntil(box.isEnabled, timeout=60_000)
    box.initStyleOption(option)
    field = box.style().subControlRect(
        QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
    )
    titles = [each.guide.title for each in catalog.algorithms().values()]
    assert [title for title in titles if box.fontMetrics().horizontalAdvance(title) > field.width() - 2] == []


def test_the_users_values_stay_with_new_data():
    moons = builtin("moons").with_setup(Setup("label-propagation", {"n_neighbors": 5}))
    assert with_setups_of(moons, builtin("wine")).setups == moons.setups


def test_every_baseline_is_titled_by_what_it_is():
    titles = {name: str(setup_title(Setup(name, supervised=True), ())) for name in catalog.algorithms()}
    assert titles["tsvm"] == "Labels only (SVM)" and titles["harmonic"] == "Labels only (nearest neighbor)"
    assert not [name for name, title in titles.items() if catalog.algorithm(name).guide.title in title]


def test_setups_that_differ_in_a_typed_choice_are_titled_by_it():
    setups = [Setup("co-training", {"views": "1/2"}), Setup("co-training")]
    titles = [str(setup_title(setup, setups)) for setup in setups]
    assert titles == ["Co-training (Views: 1/2)", "Co-training (Views: auto)"]
