"""Holds what a run shows against what a test computes from the points."""

import re
import warnings
from string import Formatter, Template

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from ssl_core import record
from ssl_core.text import Text

NAMES = np.array(["A", "B", "C"], dtype=object)


class Run:
    """A recorded run on overlapping clusters that are off center and of unequal width and height."""

    def __init__(self, model, classes=2, seed=0, labeled=3, each=14, knows=None, counts=False):
        random = np.random.default_rng(seed)
        self.truth = np.tile(np.arange(classes), each)
        centers = np.array([[0, 0], [2.2, 0.4], [1, 2.2]])
        self.X = (centers[self.truth] + random.normal(size=(len(self.truth), 2))) * [2.5, 1.5] + [4, -3]
        if counts:
            self.X = np.maximum(self.X - [0, -6], 0).round()
        self.labeled = np.arange(len(self.X)) < labeled * classes
        self.unlabeled, self.given = ~self.labeled, np.where(self.labeled, self.truth, -1)
        self.model, self.classes = model, classes
        inputs = {} if knows is None else {"oracle": knows(NAMES[self.truth])}
        with warnings.catch_warnings(action="ignore"):
            self.log = record(model, self.X, np.where(self.labeled, NAMES[self.truth], None), **inputs)
        self.frames = list(self.log)

    def so_far(self, frame, *keys):
        """The frames with those keys, up to and with this one."""
        return [earlier for earlier in self.frames[: frame.index + 1] if earlier.key in keys]

    def before(self, frame):
        return self.frames[frame.index - 1]

    def f(self, frame):
        """The drawn decision values: a vector for two sides, else a column for each class."""
        scores = frame.field.scores(self.X)
        return scores[:, 1] if scores.shape[1] == 2 else scores

    def winners(self, f):
        return np.where(self.labeled, self.given, f > 0 if f.ndim == 1 else f.argmax(axis=1))

    def why(self, frame, point):
        return " ".join(text.render(class_names=NAMES) for text in self.model.explain(self.log, frame.index, point))


def assert_says(words, numbers):
    """The words hold these numbers and no others, to the digits that they show. x7 counts as 7."""
    shown = [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", words.replace("−", "-"))]
    assert shown == pytest.approx(list(numbers), rel=6e-3, abs=6e-3), words


def kernel(X, gamma=None):
    return X @ X.T if gamma is None else np.exp(-gamma * cdist(X, X, "sqeuclidean"))


def hinge(signs, f):
    return np.maximum(1 - signs * f, 0)


def best_svm(K, signs, costs):
    """scikit-learn's minimum of ½|w|² + Σ cost · ξ: f at every point, and |w|²."""
    used = np.flatnonzero(costs)
    svm = SVC(kernel="precomputed", tol=1e-7).fit(K[np.ix_(used, used)], signs[used], sample_weight=costs[used])
    rows, duals = used[svm.support_], svm.dual_coef_[0]
    return svm.decision_function(K[:, used]), duals @ K[np.ix_(rows, rows)] @ duals


def svm_objective(f, K, signs, costs):
    """½|w|² + Σ cost · ξ of the drawn f, which must be the minimum. A range of biases can be equally good."""
    best, squared_norm = best_svm(K, signs, costs)
    assert np.ptp(f - best) < 0.02 * max(1, np.abs(best).max())
    objective = squared_norm / 2 + costs @ hinge(signs, f)
    assert objective == pytest.approx(squared_norm / 2 + costs @ hinge(signs, best), rel=5e-3, abs=1e-3)
    return objective


def shown_names(kind):
    in_sentence = {name for _, name, _, _ in Formatter().parse(kind.sentence) if name}
    return in_sentence | set(Template(kind.formula).get_identifiers())


class Audit:
    """One algorithm's checks, and the runs that they are tried on.

    A check is written for one formula, which it quotes, so a changed formula needs a changed check. It asserts what
    the formula claims, and returns every value of the step's sentence, formula and charts. A value that depends on a
    solver's path is returned as a condition.
    """

    def __init__(self, algorithm, **runs):
        self.guide, self.names, self._makers = algorithm.guide, list(runs), runs
        self._checks, self._runs = {}, {}

    def step(self, *keys, formula=""):
        def keep(check):
            self._checks |= dict.fromkeys(keys, (formula, check))
            return check

        return keep

    def run(self, name):
        if name not in self._runs:
            self._runs[name] = self._makers[name]()
        return self._runs[name]

    def assert_true(self, name):
        run = self.run(name)
        for frame in run.frames:
            if frame.key not in self._checks:
                assert not frame.metrics
                continue
            expected, shown = self._checks[frame.key][1](run, frame) or {}, {**frame.say, **frame.metrics}
            for value in shown_names(frame.kind) | set(frame.metrics):
                assert _agrees(shown[value], expected[value]), (frame.sentence, value, shown[value], expected[value])

    def assert_complete(self):
        telling = {key for key, kind in self.guide.steps.items() if kind.formula or shown_names(kind)}
        assert telling <= set(self._checks), "every step with a formula or a number has a check"
        for key, (formula, _) in self._checks.items():
            assert self.guide.steps[key].formula == formula
        reached = {frame.key for name in self.names for frame in self.run(name).frames}
        assert set(self._checks) <= reached, "every check is used"


def _agrees(shown, expected):
    if callable(expected):
        return expected(shown)
    if isinstance(shown, Text):
        return shown.render(class_names=NAMES) == expected
    if isinstance(shown, str):  # Already rounded, to two decimals or more.
        return float(shown.replace("−", "-")) == pytest.approx(expected, abs=0.0051)
    if isinstance(shown, int | np.integer):
        return shown == expected
    return shown == pytest.approx(expected, rel=2e-3, abs=1e-6)


def each_run(*audits):
    cases = [pytest.param(audit, name, id=f"{audit.guide.name}-{name}") for audit in audits for name in audit.names]
    return pytest.mark.parametrize(("audit", "name"), cases)
