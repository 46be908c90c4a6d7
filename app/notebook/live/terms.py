"""An edited scene's points and labels, in the form in which the user gave theirs."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from numbers import Number
from typing import Any

import numpy as np
from scipy import sparse

from ssl_core.arrays import Ints
from ssl_core.fitting import labels
from ssl_core.scenes.scene import Scene

from ...live.wishes import Edit


def rows_after(n_points: int, edits: Iterable[Edit]) -> Ints:
    """Each point's row before the edits, or -1 if it was placed."""
    rows = list(range(n_points))
    for kind, *values in edits:
        if kind == "place":
            rows.append(-1)
        elif kind == "erase":
            del rows[values[0]]
    return np.array(rows, int)


class Terms:
    """What a scene does not keep: the kind of table, the classes' own values, and the mark of an unlabeled point."""

    def __init__(self, X: Any, y: Any, classes: Sequence[Any]) -> None:
        self._X, self._y = deepcopy((X, y))  # The user may go on to change theirs.
        self.classes = classes

    def X(self, scene: Scene, rows: Ints) -> Any:
        given = self._X
        if scene.is_planar:
            return self._places(scene, rows)
        if given is None:
            return None
        if _is_pandas(given):
            return given.iloc[rows].copy()
        if sparse.issparse(given):
            return given.tocsr()[rows]
        if hasattr(given, "columns"):
            return given[rows]
        is_mixed = isinstance(given, list) and any(feature.categories for feature in scene.features)
        return np.asarray(given, dtype=object if is_mixed else None)[rows]

    def y(self, scene: Scene, rows: Ints, hidden: bool = False) -> Any:
        if scene.target is None:
            values = self._choices()[scene.truth if hidden else scene.labels]
        else:
            values = (scene.target.truth if hidden else scene.target.values).copy()
        return _as_series(values, self._y, self._index(self._y, rows)) if _is_pandas(self._y, ndim=1) else values

    def _places(self, scene: Scene, rows: Ints) -> Any:
        given, points = self._X, scene.points.copy()
        if _is_pandas(given):
            return type(given)(points, index=self._index(given, rows), columns=given.columns)
        return type(given)(dict(zip(given.columns, points.T, strict=True))) if hasattr(given, "columns") else points

    def _choices(self) -> np.ndarray:
        """The classes, and then the mark, which the index -1 finds."""
        column = labels.as_column([] if self._y is None else self._y)
        marks = column[labels.unlabeled_rows(column)].tolist()
        are_numbers = all(isinstance(each, Number) and not isinstance(each, bool) for each in self.classes)
        usual = None if not are_numbers else np.nan if -1 in self.classes else -1
        choices = [*self.classes, marks[0] if marks else usual]
        is_alike = are_numbers and isinstance(choices[-1], Number) or all(isinstance(each, str) for each in choices)
        return np.array(choices, dtype=None if is_alike else object)

    @staticmethod
    def _index(given: Any, rows: Ints) -> Any:
        """A point keeps its row's name. Those that were placed come last, and are numbered on."""
        index, n_placed = given.index, int((rows < 0).sum())
        kept = index[rows[rows >= 0]]
        if not n_placed:
            return kept
        import pandas

        first = max([len(index), *(name + 1 for name in index.tolist() if isinstance(name, int))])
        return kept.append(pandas.Index(range(first, first + n_placed), name=index.name))


def _is_pandas(given: Any, ndim: int = 2) -> bool:
    return hasattr(given, "iloc") and given.ndim == ndim


def _as_series(values: np.ndarray, given: Any, index: Any) -> Any:
    series = type(given)(values, index=index, name=given.name, dtype=values.dtype)
    if given.dtype == "category":
        is_known = series.dropna().isin(given.cat.categories).all()
        return series.astype(given.dtype if is_known else "category")
    # Whole numbers and words of pandas' own kinds can hold a missing value, which NumPy's cannot.
    is_kept = not isinstance(given.dtype, np.dtype) and not (values.dtype.kind == "f" and (values % 1 > 0).any())
    return series.astype(given.dtype) if is_kept else series
