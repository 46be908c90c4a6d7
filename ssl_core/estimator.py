"""Base classes. An algorithm is written once, as the generator `_steps`: `fit` drains it, `record` keeps it."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ssl_core import params
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field, LinearField, decision_values
from ssl_core.fitting import labels
from ssl_core.fitting.threads import threads_for
from ssl_core.guide import Guide, Remedy
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Objective
from ssl_core.recording import Recording
from ssl_core.steps import Event, Step, Steps
from ssl_core.text import InputError, Text, TextWithNames

_LARGEST_VALUE = 1e100
_Value = TypeVar("_Value")


class FitWarning(UserWarning):
    """The run finished, but its result deserves a second look."""


class SparseInputError(InputError, TypeError):
    """scikit-learn refuses sparse data with a `TypeError`, and all our bad input is a `ValueError`."""


def _refuse_text_columns(X: Any) -> None:
    """NumPy names the word that is not a number, but not its column."""
    cells = np.asarray(X, dtype=object)
    if cells.ndim != 2:
        return
    for name, column in zip(getattr(X, "columns", range(cells.shape[1])), cells.T, strict=False):
        for word in (cell for cell in column if isinstance(cell, str)):
            try:
                float(word)
            except ValueError:
                raise InputError(
                    "Column {column} of X holds text, such as {word}. Turn it into numbers, or leave it out.",
                    column=repr(name),
                    word=repr(str(word)),
                ) from None


def _as_rows(X: Any) -> csr_array:
    """One sparse form for all, with each cell stored once, and the short indexes that scikit-learn's learners need."""
    index = np.int32 if max(X.nnz, *X.shape) < 2**31 else np.int64
    rows = csr_array((X.data.copy(), X.indices.astype(index), X.indptr.astype(index)), X.shape)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows


class Algorithm(BaseEstimator):
    """An estimator that can tell its steps. After a fit it has `converged_`, `warnings_` and `chosen_`."""

    guide: ClassVar[Guide]
    inside: ClassVar[Sequence[InsideView]] = ()
    _is_waiting = False
    _is_watched = True
    """False in `fit` and in a glimpse. Work and steps may then be skipped, if the last frame stays the same."""

    def fit(self, X: Any, y: Any = None, **inputs: Any) -> Self:
        """Run the algorithm to its end."""
        self._is_watched = False
        for _ in self._start(X, y, inputs):
            pass
        return self

    def iter_fit(self, X: Any, y: Any = None, **inputs: Any) -> Iterator[Step]:
        """Check the input now, then fit step by step. A step's arrays are valid until the next is taken."""
        self._is_watched = True
        return (event() if callable(event) else event for event in self._start(X, y, inputs))

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        """Why `point` stands as it does at step `index`, in the algorithm's own numbers, read from the log."""
        field = log[index].field
        if field is None:
            return []
        scores = field.scores(log.X[[point]])[0]
        ranked = [
            Text("{score} for class {c:class}", c=c, score=float(score))
            for c, score in sorted(zip(field.classes or range(len(scores)), scores, strict=True), key=lambda s: -s[1])
            if c >= 0
        ]
        return [Text("The model's scores here: {scores}.", scores=ranked)]

    @staticmethod
    def objective(moment: Moment) -> Objective | None:
        """What the algorithm works toward, with its terms' values at that step."""
        return None

    def counterpart(self) -> Any:
        """The supervised learner to compare with: unfitted, and later fitted on the labeled rows alone."""
        return clone(self)

    def _counterpart_among(self, X: Floats) -> Any:
        """For an algorithm that takes its units from all points, so that a difference in units is no gain."""
        return self.counterpart()

    def _start(self, X: Any, y: Any, inputs: dict[str, Any]) -> Iterator[Event]:
        with self._unfitted_on_failure():
            self._check_keywords(inputs)
            for spec in self.guide.params:
                params.check(spec, getattr(self, spec.name))
            if isinstance(X, list | np.ndarray) and np.ndim(X) > 0 and len(X) == 0:
                raise InputError("There are no points. Add some, and label a few.")
            X = self._as_points(X, reset=True)
            if X.dtype != object and max(X.max(), -X.min()) > _LARGEST_VALUE:
                raise InputError("A value is larger than 1e100, too large to square. Rescale the features.")
            codes = self._encode(y, X.shape[0])
            self.chosen_: dict[str, Any] = {}
            with threads_for(len(codes)):
                self._settle(X, codes, inputs)
            self._check(X, codes)
            self.converged_ = self._is_waiting = True
            self.warnings_: list[Text] = []
            self._remedies: list[Remedy] = []
            return self._run(self._steps(X, codes, **inputs), len(codes))

    def _run(self, steps: Steps, n_points: int) -> Iterator[Event]:
        self._is_waiting = False
        with self._unfitted_on_failure(), threads_for(n_points):
            self._keep((yield from steps))

    def __sklearn_is_fitted__(self) -> bool:
        """`iter_fit` has checked the input, but has fitted nothing until its first step is taken."""
        return hasattr(self, "converged_") and not self._is_waiting

    @contextmanager
    def _unfitted_on_failure(self) -> Iterator[None]:
        """An attribute that ends in an underscore would pass for the result of a fit."""
        try:
            yield
        except (Exception, KeyboardInterrupt):
            for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("__")]:
                delattr(self, name)
            raise

    def _check_keywords(self, inputs: dict[str, Any]) -> None:
        taken = list(inspect.signature(self._steps).parameters.values())[2:]
        allowed = [parameter.name for parameter in taken]
        unknown = [name for name in inputs if name not in allowed]
        if unknown and not any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken):
            name, keyword = type(self).__name__, unknown[0]
            hint = f" Give it to the constructor: {name}({keyword}=...)." if keyword in self.get_params() else ""
            raise TypeError(
                f"{name}.fit() has no keyword {keyword!r}. It takes {', '.join(['X', 'y', *allowed])}.{hint}"
            )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse()
        return tags

    def _takes_sparse(self) -> bool:
        """Whether `_steps` can work on a `csr_array` without making it dense."""
        return False

    def _sparse_refusal(self) -> Text:
        """What to do instead."""
        return Text("Reduce the features with scikit-learn's TruncatedSVD, or use TSVM or SelfTraining.")

    def _as_points(self, X: Any, reset: bool) -> Any:
        if issparse(X):
            if not self._takes_sparse():
                raise SparseInputError(
                    "{algorithm} cannot take sparse data with these settings. {alternative}",
                    algorithm=type(self).__name__,
                    alternative=self._sparse_refusal(),
                )
            return _as_rows(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset))
        # scikit-learn's checks take as long as a small fit, and would leave such an array as it is.
        is_ready = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size and np.isfinite(X).all()
        is_known = not reset and not hasattr(self, "feature_names_in_")
        if is_ready and is_known and X.shape[1] == getattr(self, "n_features_in_", None):
            return X
        try:
            return validate_data(self, X, dtype=np.float64, reset=reset, skip_check_array=bool(is_ready))
        except ValueError:
            _refuse_text_columns(X)
            raise

    def _encode(self, y: Any, n_points: int) -> Ints:
        self.classes_, codes = labels.encode(y, n_points)
        return codes

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        """Call `_choose` here wherever the rule needs only the data. The log's `params` then hold what was chosen."""

    def _choose(self, name: str, rule: Callable[[], _Value]) -> _Value:
        """The parameter's value, or the rule's if it is "auto". The fitted model has it as `name_`."""
        value = getattr(self, name)
        if params.is_auto(value):
            value = rule()
            self.chosen_[name] = value.item() if isinstance(value, np.generic) else value
        setattr(self, f"{name}_", value)
        return value

    def _check(self, X: Floats, codes: Ints) -> None:
        """Refuse, before any work, what this algorithm cannot take."""

    def _steps(self, X: Floats, codes: Ints, /, *args: Any, **inputs: Any) -> Steps:
        """The algorithm. `codes` holds each point's class index, or -1. Neither array may be changed."""
        raise NotImplementedError

    def _keep(self, result: Ints) -> None:
        """Store what `_steps` returned."""
        raise NotImplementedError

    def _refuse_above(self, limit: int, X: Floats, alternative: Text) -> None:
        if X.shape[0] > limit:
            raise InputError(
                "{algorithm} takes at most {limit} points with these settings, and there are {n}. {alternative}",
                algorithm=Text(self.guide.title),
                limit=limit,
                n=X.shape[0],
                alternative=alternative,
            )

    def _warn(self, text: Text, remedy: Remedy | None = None) -> None:
        if remedy and remedy not in self._remedies:
            self._remedies.append(remedy)
        if text not in self.warnings_:
            self.warnings_.append(TextWithNames(text, [str(name) for name in getattr(self, "classes_", ())]))
            warnings.warn(str(self.warnings_[-1]), FitWarning, stacklevel=2)

    def _warn_unconverged(self, text: Text, remedy: Remedy | None = None) -> None:
        self.converged_ = False
        self._warn(text, remedy)

    def _check_new(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._as_points(X, reset=False)


class Classifier(ClassifierMixin, Algorithm):
    """A semi-supervised classifier. `_steps` sets `_field`, which answers `predict`."""

    _field: Field

    def _keep(self, result: Ints) -> None:
        self.transduction_ = self.classes_[result]

    def predict(self, X: Any) -> np.ndarray:
        """The class of each new point."""
        X = self._check_new(X)
        return self.classes_[self._field.scores(X).argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the labeled rows."""
        predicted = self.predict(X)
        labeled, given = labels.scored_rows(y, len(predicted), self.classes_)
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(np.average(predicted[labeled] == given, weights=weights))


class MarginClassifier(Classifier):
    """A classifier whose scores are decision values. Where they are linear, it has `coef_` and `intercept_`."""

    def decision_function(self, X: Any) -> Floats:
        """One value that is positive for `classes_[1]`; with more classes, a column for each."""
        X = self._check_new(X)
        return decision_values(self._field.scores(X))

    @property
    def coef_(self) -> Floats:
        """w, of shape (1, n_features) for two classes, else (n_classes, n_features)."""
        return np.atleast_2d(self._linear_field().weights.T)

    @property
    def intercept_(self) -> Floats:
        """b, with one entry for each row of `coef_`."""
        return np.atleast_1d(self._linear_field().bias)

    def _linear_field(self) -> LinearField:
        check_is_fitted(self)
        if (linear := self._field.linear()) is None:
            raise AttributeError("Only a linear model has coef_ and intercept_.")
        return linear
