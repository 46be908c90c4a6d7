import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ssl_core import GaussianMixtureEM, LabeledKFold, SeededKMeans, labeled_scorer

X, TRUTH = load_iris(return_X_y=True)
CODES = np.where(np.arange(150) % 4 == 2, TRUTH, -1)


def spelled(*names):
    return [names[code] for code in CODES]


every_spelling = pytest.mark.parametrize(
    "y",
    [
        CODES,
        spelled(0, 1, 2, None),
        np.array(spelled(0, 1, 2, None)),
        np.array(spelled(0, 1, 2, np.nan)),
        spelled(-1, 0, 1, None),
        spelled("a", "b", "c", None),
        np.array(spelled("a", "b", "c", np.nan), dtype=object),
        np.array(spelled("a", "b", "c", -1), dtype=object),
        np.array(spelled("a", "b", "c", "")),
    ],
    ids=["-1", "None", "objects", "NaN", "class -1", "text and None", "text and NaN", "text and -1", "text and blank"],
)


def predictions(splitter):
    """The labels of each test fold, and what a model of the other rows predicts for them."""
    for train, test in splitter.split(X, CODES):
        test = test[CODES[test] >= 0]
        yield TRUTH[test], SeededKMeans().fit(X[train], CODES[train]).predict(X[test])


@every_spelling
@pytest.mark.parametrize("splitter", [LabeledKFold(3), KFold(3, shuffle=True, random_state=0)], ids=["ours", "plain"])
def test_cross_validation_scores_the_held_out_labels_only(y, splitter):
    accuracies = [np.mean(given == found) for given, found in predictions(splitter)]
    assert 0.7 < np.mean(accuracies) < 1
    for scoring in (None, labeled_scorer()):
        assert cross_val_score(SeededKMeans(), X, y, cv=splitter, scoring=scoring) == pytest.approx(accuracies)
    found = cross_val_score(SeededKMeans(), X, y, cv=splitter, scoring=labeled_scorer("f1_macro"))
    assert found == pytest.approx([f1_score(*pair, average="macro") for pair in predictions(splitter)])


@every_spelling
def test_grid_search_tunes_a_pipeline_by_its_probabilities(y):
    def search(y, scoring):
        model = make_pipeline(StandardScaler(), GaussianMixtureEM())
        grid = {"standardscaler__with_std": [False, True]}
        return GridSearchCV(model, grid, cv=LabeledKFold(2), scoring=scoring, error_score="raise").fit(X, y)

    found, expected = search(y, labeled_scorer("neg_log_loss")), search(CODES, "neg_log_loss")
    assert found.cv_results_["mean_test_score"] == pytest.approx(expected.cv_results_["mean_test_score"])
    assert np.mean(found.predict(X) == found.classes_[TRUTH]) > 0.9


@pytest.mark.parametrize("seed", range(20))
def test_each_label_is_tested_once_and_each_training_set_has_every_class_and_unlabeled_row(seed):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat([-1, 0, 1, 2], random.integers(2, 9, 4)))
    splitter = LabeledKFold(random.integers(2, 7), shuffle=True, random_state=seed)
    folds = list(splitter.split(y[:, None], y))
    assert len(folds) == splitter.get_n_splits()
    assert sorted(np.concatenate([test for _, test in folds])) == list(np.flatnonzero(y >= 0))
    assert all(sorted([*train, *test]) == list(range(len(y))) and {0, 1, 2} <= set(y[train]) for train, test in folds)
    assert np.ptp([np.bincount(y[test], minlength=3) for _, test in folds], axis=0).max() <= 1


def test_the_seed_decides_the_shuffle():
    first, again, other = (next(LabeledKFold(shuffle=True, random_state=s).split(X, CODES))[1] for s in (0, 0, 1))
    assert list(first) == list(again) != list(other)


@pytest.mark.parametrize(
    ("n_splits", "y", "message"),
    [
        (2, ["a", "a", "b", None, None], "Class b has only one label"),
        (5, ["a", "a", "b", "b", None], "4 labels cannot fill 5 folds"),
        (1, ["a", "a", "b", "b", None], "at least 2"),
        (2, None, "requires y"),
    ],
)
def test_folds_that_cannot_be_made_are_refused(n_splits, y, message):
    with pytest.raises(ValueError, match=message):
        cross_val_score(SeededKMeans(), X[:5], y, cv=LabeledKFold(n_splits))
