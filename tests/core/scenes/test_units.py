"""Which tables are standardized when the user does not say."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.preprocessing import normalize

from ssl_core import SeededKMeans, evaluate
from ssl_core.scenes.builtin import TITLES, builtin
from ssl_core.tables.importing import NO_COLUMN
from tests.core.tables.test_reading import scene_of

RANDOM = np.random.default_rng(0)
DIGITS = datasets.load_digits().data[:300]
COUNTS = RANDOM.poisson(60 / np.arange(1, 41) ** 1.5, (200, 40))
SALARIES = RANDOM.integers(0, 90_000, (200, 1))


def is_standardized(X, names=None):
    names = names or [f"f{c}" for c in range(len(X[0]))]
    text = "\n".join(",".join(map(str, row)) for row in [names, *X])
    return scene_of(text, label_column=NO_COLUMN).standardize


@pytest.mark.parametrize("name", TITLES)
def test_the_rule_agrees_with_every_built_in_set(name):
    scene = builtin(name)
    assert is_standardized(scene.points) == scene.standardize


@pytest.mark.parametrize(
    "X",
    [DIGITS, DIGITS / 8 - 1, COUNTS, normalize(COUNTS)],
    ids=["pixels", "pixels from -1", "word counts", "word weights"],
)
def test_pixels_and_words_are_left_alone_however_their_ranges_differ(X):
    ranges = np.ptp(X, axis=0)
    assert ranges.max() > 10 * ranges[ranges > 0].min() and not is_standardized(X)


def test_named_pixels_need_no_background():
    X = RANDOM.random((30, 9)) * np.geomspace(1, 100, 9)
    assert is_standardized(X) and not is_standardized(X, [f"px{c}" for c in range(9)])


def test_an_amount_does_not_drown_flags_or_categories():
    assert is_standardized(np.hstack([SALARIES, RANDOM.integers(0, 2, (200, 30))]))
    assert is_standardized([[salary, "uv"[i % 2]] for i, salary in enumerate(SALARIES[:, 0])])
    assert not is_standardized([[f"kind {i % 15}", "uv"[i % 2]] for i in range(60)])


@pytest.mark.parametrize(("width", "expected"), [(0, False), (10, False), (10.5, True), (0.09, True), (1e308, True)])
def test_ten_times_the_range_is_the_limit(width, expected):
    assert is_standardized([[-1.0, -width], [0.5, 0], [1.0, width]]) == expected


def test_a_flat_drawing_keeps_its_shape():
    flat = np.array([(-3, 0), (-2.5, 0.2), (2.5, 0.1), (3, 0)])
    assert is_standardized(flat) and not is_standardized(flat, ["x", "y"])
    assert is_standardized(flat * (1000, 1), ["x", "y"])


def test_an_experiment_on_arrays_follows_the_rule_and_says_so():
    X, y = datasets.load_wine(return_X_y=True)
    usual, on, off = (evaluate(SeededKMeans(), X, y, repeats=2, standardize=choice) for choice in (None, True, False))
    assert usual.as_dict() == on.as_dict() and usual.results[0].test.means[0] > off.results[0].test.means[0] + 0.15
    assert "standardized" in str(usual) and "standardized" not in str(off)
