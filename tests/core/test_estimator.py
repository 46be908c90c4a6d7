"""What the base classes do with the input that a program gives them."""

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from ssl_core import TSVM, ConstrainedKMeans, SeededKMeans, record
from ssl_core.algorithms import catalog

X, Y = [[-3, 0], [-2, 1], [2, 1], [3, 0]], [0, -1, -1, 1]
every_algorithm = pytest.mark.parametrize("algorithm", catalog.algorithms().values(), ids=list(catalog.algorithms()))


class Frame:
    """As much of a DataFrame as scikit-learn needs."""

    columns = ("height", "color")

    def __array__(self, dtype=None, copy=None):
        return np.array([[1.5, "7"], [2.5, "red"], [3.5, "8"], [4.5, "9"]], dtype=object).astype(dtype or object)


@pytest.mark.parametrize("blank", ["", "  "])
@pytest.mark.parametrize("container", [list, np.array, lambda y: np.array(y, dtype=object)])
def test_blank_text_is_no_label(blank, container):
    y = container(["cat", blank, blank, "dog"])
    model = TSVM().fit(X, y)
    assert list(model.transduction_) == ["cat", "cat", "dog", "dog"]
    assert model.score(X, y) == 1


@every_algorithm
def test_an_unknown_keyword_is_named(algorithm):
    with pytest.raises(TypeError, match=rf"^{algorithm.__name__}.fit\(\) has no keyword 'weights'. It takes X, y"):
        algorithm().fit(X, Y, weights=[1, 1, 1, 1])


def test_an_unknown_keyword_is_told_from_the_allowed_ones_and_from_a_parameter():
    with pytest.raises(TypeError, match="'mustlink'. It takes X, y, must_link, cannot_link.$"):
        record(ConstrainedKMeans(), X, mustlink=[(0, 1)])
    with pytest.raises(TypeError, match=r"Give it to the constructor: SeededKMeans\(max_iter="):
        SeededKMeans().fit(X, Y, max_iter=3)


@every_algorithm
def test_a_refused_fit_leaves_no_model(algorithm):
    model = algorithm()
    with pytest.raises(ValueError, match="too large"):
        model.fit(np.multiply(X, 1e200), Y)
    for method in ("predict", "predict_proba", "decision_function"):
        if hasattr(model, method):
            with pytest.raises(NotFittedError):
                getattr(model, method)(X)


def test_a_refused_refit_does_not_mix_the_old_model_with_the_new_input():
    model = TSVM().fit(X, Y)
    with pytest.raises(ValueError, match="Only one class"):
        model.fit([[0], [1]], ["cat", None])
    with pytest.raises(NotFittedError):
        model.predict([[0]])
    assert list(model.fit(X, Y).predict(X)) == [0, 0, 1, 1]


def test_a_run_that_fails_midway_leaves_no_model():
    class Failing(SeededKMeans):
        def _steps(self, X, codes):
            yield from super()._steps(X, codes)
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        (model := Failing()).fit(X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize(("table", "column"), [(Frame(), "'color'"), (np.asarray(Frame()).tolist(), "1")])
def test_a_text_column_is_named(table, column):
    for use in (lambda: TSVM().fit(table, Y), lambda: TSVM().fit(X, Y).predict(table)):
        with pytest.raises(ValueError, match=f"Column {column} of X holds text, such as 'red'"):
            use()
