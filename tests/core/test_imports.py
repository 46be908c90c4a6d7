"""What a fresh process can do, and what it has loaded by then."""

import subprocess
import sys

import numpy as np
import pytest

from ssl_core.steps import Centers, Step


def printed(program):
    return subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.split()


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
