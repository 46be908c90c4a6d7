from sslviz.models.comparing import with_setups_of
from sslviz.models.timeline import setup_title

from ssl_core import catalog
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Setup


def test_a_chosen_algorithm_starts_with_its_suggestion_in_the_form_and_the_scene(user, shared_window, qtbot):
    session, panel = shared_window.session, user.panels.setup
    session.document.edit(builtin("wine"), new_data=True)
    qtbot.waitUntil(panel.algorithm.isEnabled, timeout=60_000)
    user.choose(panel.algorithm, "Label propagation")
    assert panel.form.rows["alpha"].box.text() == "0.9"
    assert session.scene.setups == (Setup("label-propagation", {"alpha": 0.9}),)


def test_suggestions_follow_the_data_and_the_users_values_stay():
    moons = builtin("moons").with_setup(Setup("label-propagation", {"n_neighbors": 5}))
    wine = with_setups_of(moons, builtin("wine"))
    assert wine.setups[0].params == {"n_neighbors": 5, "alpha": 0.9}
    assert with_setups_of(wine, builtin("moons")).setups == moons.setups
    chosen = moons.with_setup(Setup("label-propagation", {"alpha": 0.5}))
    assert with_setups_of(chosen, builtin("wine")).setups == chosen.setups


def test_every_baseline_is_titled_by_what_it_is():
    titles = {name: str(setup_title(Setup(name, supervised=True), ())) for name in catalog.algorithms()}
    assert titles["tsvm"] == "Labels only (SVM)" and titles["harmonic"] == "Labels only (nearest neighbor)"
    assert not [name for name, title in titles.items() if catalog.algorithm(name).guide.title in title]


def test_setups_that_differ_in_a_typed_choice_are_titled_by_it():
    setups = [Setup("co-training", {"views": "1/2"}), Setup("co-training")]
    titles = [str(setup_title(setup, setups)) for setup in setups]
    assert titles == ["Co-training (Views: 1/2)", "Co-training (Views: auto)"]
