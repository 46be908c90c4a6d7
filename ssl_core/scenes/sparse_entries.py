"""A scene file's entries for sparse points and for texts."""

from typing import Any

import numpy as np

from ssl_core.scenes.json_entries import (
    REQUIRED,
    TEXT,
    WHOLE_NUMBER,
    Entries,
    Invalid,
    Kind,
    Reading,
    record,
    require,
    several,
)
from ssl_core.scenes.scene import MOST_POINTS
from ssl_core.scenes.texts import Texts
from ssl_core.text import InputError, Text

_PARTS = ("values", "columns", "starts")


def sparse_from_json(parts: dict[str, Any], scene: Reading) -> Any:
    from scipy.sparse import csr_array

    features = scene.values["features"]
    try:
        values, columns, starts = (np.array(parts[name], dtype=float, ndmin=1) for name in _PARTS)
        require(all((np.abs(part) < 2**31).all() and (part == part.round()).all() for part in (columns, starts)))
        require((np.abs(values) <= 1e100).all() and 0 < len(starts) <= MOST_POINTS + 1 and starts[-1] == len(values))
        require(len(features) > 2 and not any(feature.categories for feature in features))
        points = csr_array((values, columns.astype("i4"), starts.astype("i4")), (len(starts) - 1, len(features)))
        points.check_format()
    except (Invalid, KeyError, ValueError, TypeError, OverflowError):
        raise InputError(
            "Sparse 'points' need the lists 'values' and 'columns', and 'starts' with the place where each row begins."
        ) from None
    return points


def sparse_to_json(points: Any) -> dict[str, Any]:
    is_whole = (points.data % 1 == 0).all() and (np.abs(points.data) < 2**31).all()
    parts = points.data.astype(int) if is_whole else points.data, points.indices, points.indptr
    return {name: part.tolist() for name, part in zip(_PARTS, parts, strict=True)}


_COLUMN: Entries = {"name": (TEXT, REQUIRED), "n_words": (WHOLE_NUMBER, 0), "cells": (several(TEXT), REQUIRED)}
_COLUMNS = several(record(Texts, _COLUMN))


def _texts(content: Any, scene: Reading) -> tuple[Texts, ...]:
    columns, points = _COLUMNS.read(content, scene), scene.values["points"]
    require(all(len(texts.cells) == points.shape[0] and texts.n_words >= 0 for texts in columns))
    if n_words := sum(texts.n_words for texts in columns):
        require(not isinstance(points, np.ndarray) and n_words == points.shape[1] and (points.data >= 0).all())
    return columns


TEXTS = Kind(
    Text(
        "a list of objects, each with a 'name', one text per point in 'cells', and its count of features in 'n_words'"
    ),
    _texts,
    _COLUMNS.write,
)
