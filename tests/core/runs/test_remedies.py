from dataclasses import replace

import numpy as np
import pytest
from sslviz.cli.main import main

from ssl_core import SeededKMeans
from ssl_core.experiments.evaluation import estimators_for
from ssl_core.guide import Remedy
from ssl_core.runs.running import mended, run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.scenes.space import plane_of
from ssl_core.text import InputError, Text

KMEANS = Setup("seeded-kmeans")
WINE = replace(builtin("wine"), standardize=False, setups=(KMEANS,))


@pytest.fixture
def advised(monkeypatch):
    """Seeded k-means that always warns, with a remedy of both kinds."""
    keep = SeededKMeans._keep

    def warn(self, result):
        self._warn(Text("Look again."), Remedy(Text("Mend it"), {"max_iter": np.int64(77)}, standardize=True))
        keep(self, result)

    monkeypatch.setattr(SeededKMeans, "_keep", warn)


def test_a_run_offers_only_what_would_change_it_and_that_can_be_saved(advised, tmp_path):
    (remedy,) = run_to_end(WINE).outcome.remedies
    after = WINE.with_setup(mended(KMEANS, remedy))
    save_lesson(Lesson((after,)), tmp_path / "scene.json")
    assert load_lesson(tmp_path / "scene.json").scenes[0].setups == (
        Setup("seeded-kmeans", {"max_iter": 77}, False, True),
    )
    assert run_to_end(after).outcome.remedies == ()
    assert not run_to_end(replace(WINE, standardize=True)).outcome.remedies[0].standardize


def test_the_command_names_flags_that_apply_the_remedy(advised, capsys):
    command = ["run", "iris", "-a", "seeded-kmeans"]
    assert main(command) == 0
    flags = capsys.readouterr().err.partition("Mend it: add ")[2].split()
    assert flags == ["--set", "max_iter=77", "--standardize"]
    assert main(command + flags) == 0 and "Mend it" not in capsys.readouterr().err


@pytest.mark.parametrize("view", [{}, {"view": (0, 12)}, {"view": (0, 12), "only_view": True}])
def test_a_standardized_setup_runs_as_in_a_standardized_scene_on_the_canvas_as_it_was(view):
    scene = replace(WINE, **view)
    own = scene.with_setup(replace(KMEANS, standardize=True))
    run, whole = run_to_end(own), run_to_end(replace(scene, standardize=True))
    assert run.final_labels() == whole.final_labels() != run_to_end(scene).final_labels()
    np.testing.assert_allclose(run.space.to_canvas(run.space.X), plane_of(scene).positions, atol=1e-9)
    assert own.run_key != scene.run_key


def test_an_experiment_does_not_pass_over_a_standardized_setup_in_silence():
    with pytest.raises(InputError, match="all setups or for none"):
        estimators_for([KMEANS, replace(KMEANS, standardize=True)])
