"""Finds the few scenes that best tell wrong programs from the book's, for a figure's `seeds`.

python -m tests.core.checking.pick_seeds tsvm POOL COUNT
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from sklearn import config_context

from ssl_core.checking import time_limit
from ssl_core.checking.examination import Examination, Failure
from ssl_core.own.files import file_setup
from tests.core.checking.programs import PROGRAMS
from tests.core.checking.versions import HEAD, WRONG, source

SETTINGS = {
    "tsvm": [{}, {"Cl=1.0, Cu=0.01": "Cl=10.0, Cu=0.1"}],
    "label-propagation": [{}, {"alpha=0.9": "alpha=0.99", "1e-6": "1e-4"}, {"alpha=0.9": "alpha=0.6"}],
    "self-training": [{"Centers()": "LogisticRegression()"}, {"=0.8": "=0.95"}, {"Centers()": "GaussianNB()"}],
    "constrained-kmeans": [{}, {"default_rng(4)": "default_rng(5)"}],
}
ALIKE = {
    "weights stay": ["no mixing weights"],
    **{title: ["one pass"] for title in ("one mean stays", "city blocks", "medians", "not emptied")},
}
"""The scenes must also tell a mistake from these."""
HASTY = {
    "gaussian-mixture": [
        source("gaussian-mixture", {"range(max_iter)": "range(10)"}),
        source("gaussian-mixture", {"1e-6": "0.1"}),
        HEAD + PROGRAMS["gaussian-mixture"]["a class"].replace("range(25)", "range(10)"),
        HEAD + PROGRAMS["gaussian-mixture"]["random shares"].replace("< 1e-3", "< 1e-3 * len(X)"),
    ]
}
"""Right programs at the edge of what is allowed. A scene that fails one of them is of no use."""


def refuted(text, against, pool, others=()):
    """On which scenes the results are not the book's, and not those of each other mistake."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "mine.py")).write_text(text)
        examination = Examination(file_setup(str(path)), against)
    figure = examination._figure
    figure.seeds = pool
    attempts = [(scene, examination._answer(scene)) for scene in figure.scenes()]
    book = figure.readings()[0]
    return [
        [
            not isinstance(answer, Failure) and figure.allows(scene, reading, answer) is False
            for scene, answer in attempts
        ]
        for reading in [book, *({**book, "mistake": other, "amount": None} for other in others)]
    ], [scene for scene, _ in attempts]


def picked(against, size, count):
    pool, rows = np.arange(size), []
    for text in HASTY.get(against, ()):
        pool = pool[~np.array(refuted(text, against, pool.tolist())[0][0])]
    for settings in SETTINGS.get(against, [{}]):
        for title, changes in WRONG[against].items():
            text = source(against, changes)
            for old, new in settings.items():
                text = text.replace(old, new)
            found, scenes = refuted(text, against, pool.tolist(), ALIKE.get(title, ()))
            rows += found
            print(title, settings, np.sum(found, axis=1), flush=True)
    tells = np.array(rows)
    kinds = np.array([[scene.title == kind for scene in scenes] for kind in {scene.title for scene in scenes}])
    sizes, chosen = np.array([len(scene) for scene in scenes]), []
    for _ in range(count):
        # A mistake that few scenes show so far counts most. Each kind comes once at least, and small scenes first.
        gain = (1 + tells[:, chosen].sum(axis=1)) ** -2.0 @ tells + 0.2 * ~kinds[:, chosen].any(axis=1) @ kinds
        gain[chosen] = -1
        chosen.append(int((gain / np.sqrt(sizes)).argmax()))
    print("Scenes that show each mistake, of the pool and of those picked:", tells.sum(1), tells[:, chosen].sum(1))
    return tuple(sorted(pool[chosen].tolist()))


if __name__ == "__main__":
    time_limit.SECONDS = 0.2
    with warnings.catch_warnings(action="ignore"), config_context(skip_parameter_validation=True):
        print(picked(sys.argv[1], *map(int, sys.argv[2:])))
