"""What a fresh process can do, and what it has loaded by then."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ssl_core.steps import Centers, Step
from tests.released import moving_means


def printed(program, *words):
    return subprocess.check_output([sys.executable, "-c", program, *words], text=True).split()


def test_a_frame_and_a_step_know_a_mark_whose_class_is_not_imported():
    program = """
import sys, numpy as np
from ssl_core.algorithms.svm.tsvm.narration import GUIDE
from ssl_core.recording import Entry, Recording
from ssl_core.steps import CLEAR, Step
log = Recording(type("Teller", (), {"guide": GUIDE}), np.zeros((1, 2)), np.zeros(1, int), "AB")
log.append(Entry("swap", {}, {}, {}, {}))
print(log[0].spokes, Step("swap").spokes, Step("swap", spokes=CLEAR).spokes is CLEAR)
print([name for name in sys.modules if "clustering" in name])
"""
    assert printed(program) == ["None", "None", "True", "[]"]


def test_a_step_refuses_a_mark_under_another_name():
    with pytest.raises(TypeError, match="centres=Centers"):
        Step("round", centres=Centers(np.zeros((1, 2)), [0]))
    with pytest.raises(TypeError, match="lables=ndarray"):
        Step("round", lables=np.zeros(3))


def test_a_submodule_loads_no_algorithm_and_the_catalog_loads_no_check():
    program = """
import sys
from ssl_core import params
print("sklearn" in sys.modules)
from ssl_core import *
print(TSVM.__name__, record.__name__)
print([name for name in sys.modules if name.startswith("ssl_core") and ".check" in name])
"""
    assert printed(program) == ["False", "TSVM", "record", "[]"]


def test_a_folder_brings_an_algorithm_with_its_place_its_practice_and_its_check(tmp_path):
    source = Path(moving_means.__file__).read_text("utf-8").replace("Guide, StepKind", "Guide, Practice, StepKind")
    source = source.replace('changed.")', 'changed.", practice=Practice("Click."))').replace(
        "title=", "place=1, title="
    )
    (folder := tmp_path / "moving_means").mkdir()
    (folder / "__init__.py").touch()
    (folder / "algorithm.py").write_text(source, "utf-8")
    (folder / "check.py").write_text("from ssl_core.algorithms.check import Figure\nclass Means(Figure): pass")
    program = """
import sys, ssl_core.algorithms.clustering as family
family.__path__.append(sys.argv[1])
from ssl_core import MovingMeans, record
from ssl_core.algorithms.catalog import algorithms
from ssl_core.checking.examination import figure_of
from ssl_core.teaching.practice import practice_questions, right_points
print(next(name for name, each in algorithms().items() if each.guide.family is MovingMeans.guide.family))
print(figure_of("moving-means").__name__)
log = record(MovingMeans(), [[0], [4], [5.5], [10], [14], [15], [16]], [0, -1, -1, 1, -1, -1, -1])
print(*(f"{each.step}:{each.prompt}:{right_points(log, each.step)}" for each in practice_questions(log)))
"""
    # The means go from 0 and 10 to 2 and 12.1, so the point at 5.5 changes sides in the second round.
    assert printed(program, tmp_path) == ["moving-means", "Means", "0:Click.:[2]"]
