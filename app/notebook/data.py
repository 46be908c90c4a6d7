"""From a SOURCE to arrays, and from arrays or DataFrames to a scene."""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np
from scipy import sparse

from ssl_core.arrays import Floats, Ints
from ssl_core.fitting import labels
from ssl_core.scenes.edges import as_edges
from ssl_core.scenes.scene import MOST_CLASSES, MOST_SPARSE_FEATURES, Feature, Scene, picture_of
from ssl_core.scenes.space import space_of
from ssl_core.scenes.target import Target
from ssl_core.scenes.thumbnails import MOST_PICTURES, Unreadable, as_bytes, as_thumbnail, small_picture
from ssl_core.tables.table import check_size
from ssl_core.text import InputError

from ..cli import source as sources


def load(
    source: str | PathLike[str],
    *,
    points: int | None = None,
    noise: float | None = None,
    seed: int | None = None,
    labeled: int | None = None,
    scene: int | None = None,
    standardize: bool | None = None,
    **options: Any,
) -> tuple[Floats, np.ndarray, np.ndarray]:
    """The points, labels and true classes of a name from `sslviz list`, or of a data, scene or lesson file.

    The keywords are the command's data options, such as `labeled=3` or `label_column="species"`.

    Returns
    -------
    X : ndarray of shape (n_points, n_features)
        As an algorithm would see it: standardized if the source is, and with a column for each category.
        Of texts: the counts of their words, as a SciPy sparse array. A wide LIBSVM file is sparse too.
    y : ndarray of shape (n_points,)
        Class numbers from 0, and -1 for unlabeled. Of a numeric target: its values, and NaN for unlabeled.
    truth : ndarray of shape (n_points,)
        Every class that is known, hidden or not, and otherwise -1. Of a numeric target: likewise, with NaN.
    """
    options |= {"points": points, "noise": noise, "seed": seed, "labeled": labeled}
    lesson, index = sources.load(fspath(source), _as_arguments(options | {"scene": scene, "standardize": standardize}))
    found = lesson.scenes[index]
    if found.target is not None:
        return space_of(found, one_hot=True).X.copy(), found.target.values.copy(), found.target.known
    truth = np.where(found.truth >= 0, found.truth, found.labels)
    return space_of(found, one_hot=True).X.copy(), found.labels.copy(), truth


def _as_arguments(options: dict[str, Any]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(exit_on_error=False, allow_abbrev=False)
    sources.add_source_options(parser)
    known, words = vars(parser.parse_args([])), []
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"load() has no keyword {name!r}. It takes {', '.join(known)}.")
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            words.append(f"--{flag}={','.join(map(str, value)) if isinstance(value, list | tuple) else value}")
    try:
        return parser.parse_known_args(words)[0]  # A switch that is off by default has no "--no-" form.
    except argparse.ArgumentError as error:
        raise InputError("{name}", name=str(error)) from None


def scene_of(X: Any, y: Any, truth: Any, must_link: Any, cannot_link: Any) -> Scene:
    from ssl_core.algorithms.clustering.constrained_kmeans.links import Links

    points, features = _points(X)
    (given, known), classes = classes_of([y, truth], points.shape[0])
    scene = Scene(
        points, given, known, features=features, picture=None if sparse.issparse(points) else picture_of(features)
    )
    Links(must_link, cannot_link, points.shape[0])  # It refuses bad pairs.
    must, cannot = (
        np.array([] if pairs is None else list(pairs), int).reshape(-1, 2) for pairs in (must_link, cannot_link)
    )
    return replace(scene, classes=names_of(classes) or scene.classes, must_link=must, cannot_link=cannot)


def scene_with_target(X: Any, y: Any, truth: Any) -> Scene:
    from ssl_core.regressor import as_targets

    points, features = _points(X)
    hidden = np.full(points.shape[0], np.nan) if truth is None else as_targets(truth, points.shape[0])
    target = Target.framed(str(getattr(y, "name", None) or "y"), as_targets(y, points.shape[0]).copy(), hidden.copy())
    return Scene(points, classes=(), features=features, target=target)


def with_edges_and_pictures(scene: Scene, edges: Any, pictures: Any) -> Scene:
    if edges is not None:
        has_names = hasattr(edges, "adjacency") and set(edges) != set(range(len(scene)))
        scene = replace(scene, edges=as_edges(edges, len(scene)), names=tuple(map(str, edges)) if has_names else ())
    if pictures is None:
        return scene
    if isinstance(pictures, str | PathLike) or len(pictures := list(pictures)) != len(scene):
        raise InputError("pictures must be a list with one picture for each of the {n} points.", n=len(scene))
    if len(scene) > MOST_PICTURES:
        raise InputError("{file} has more than {most} pictures. Take a sample of them.", file="X", most=MOST_PICTURES)
    return replace(scene, thumbnails=tuple(_thumbnail(picture, row) for row, picture in enumerate(pictures)))


def _thumbnail(picture: Any, row: int) -> bytes:
    is_path = isinstance(picture, str | PathLike)
    try:
        if not is_path and not hasattr(picture, "getexif"):
            values = as_bytes(np.asarray(picture))
            if values.ndim not in (2, 3):
                raise Unreadable
            picture = values[..., 0] if values.shape[2:] == (1,) else values
        return as_thumbnail(small_picture(picture))
    except (Unreadable, ValueError, TypeError):
        raise InputError(
            "Cannot read {name} as a picture. Give a file, a Pillow image, or an array of rows of gray or RGB pixels.",
            name=fspath(picture) if is_path else f"pictures[{row}]",
        ) from None


def _sparse_points(X: Any) -> tuple[Any, tuple[Feature, ...]]:
    points = sparse.csr_array(X, dtype=float, copy=True)
    points.sum_duplicates()
    check_size("X", points.shape[0], 1)
    if points.shape[1] > MOST_SPARSE_FEATURES:
        raise InputError(
            "{file} has more than {most} features. Keep fewer columns.", file="X", most=MOST_SPARSE_FEATURES
        )
    if not np.isfinite(points.data).all():
        raise InputError("X holds a value that is no finite number.")
    return points, tuple(Feature(str(c + 1)) for c in range(points.shape[1]))


def _points(X: Any) -> tuple[Floats, tuple[Feature, ...]]:
    """A column of words becomes a categorical feature."""
    if sparse.issparse(X):
        return _sparse_points(X) if X.shape[-1] > 2 else _points(X.toarray())
    cells = np.asarray(X, dtype=object if isinstance(X, list) else None)
    if cells.ndim != 2 or cells.size == 0:
        raise InputError(
            "X must have a row for each point and a column for each feature, not the shape {shape}.",
            shape=str(cells.shape),
        )
    check_size("X", len(cells), cells.shape[1], spare=0)
    width = cells.shape[1]
    names = list(map(str, getattr(X, "columns", "xy"[:width] if width <= 2 else range(1, width + 1))))
    points, features = np.empty(cells.shape), []
    for c, (name, column) in enumerate(zip(names, cells.T, strict=True)):
        missing = labels.unlabeled_rows(column, minus_one_is_class=True)
        categories = None
        try:
            points[:, c] = np.where(missing, np.nan, column) if missing.any() else column
        except (TypeError, ValueError):
            words, points[:, c] = np.unique(column.astype(str), return_inverse=True)
            categories = tuple(words.tolist())
        if (bad := missing | ~np.isfinite(points[:, c])).any():
            raise InputError(
                "Column '{name}' has no usable value in row {row:d}, counted from 0.", name=name, row=int(bad.argmax())
            )
        features.append(Feature(name, categories))
    return points, tuple(features)


def classes_of(columns: list[Any], n_points: int) -> tuple[list[Ints], list[Any]]:
    """Each column as indexes into the classes that they have between them."""
    columns = [np.full(n_points, -1) if column is None else labels.as_column(column) for column in columns]
    for name, column in zip(("y", "truth"), columns, strict=True):
        if len(column) != n_points:
            raise InputError("There are {n} points but {m} entries in {name}.", n=n_points, m=len(column), name=name)
    # A complete column of truth may have the class -1 only if y shows that -1 is a class.
    known = [~labels.unlabeled_rows(columns[0])]
    known.append(~labels.unlabeled_rows(columns[1], bool(labels.is_minus_one(columns[0][known[0]]).any())))
    values = [value for column, rows in zip(columns, known, strict=True) for value in column[rows].tolist()]
    if len({isinstance(value, str) for value in values}) > 1:
        raise InputError("y and truth must name the classes alike: all by number, or all by word.")
    classes = sorted(set(values))
    if fraction := next((name for name in classes if isinstance(name, float) and not name.is_integer()), None):
        raise InputError(
            "Classes must be whole numbers or names, not {value}. To predict numbers, use COREG.", value=fraction
        )
    if len(classes) > MOST_CLASSES:
        raise InputError("There are {n} classes, and at most {most} can be drawn.", n=len(classes), most=MOST_CLASSES)
    codes = np.full((2, n_points), -1)
    codes[np.array(known)] = np.searchsorted(classes, values)
    return list(codes), classes


def names_of(classes: Iterable[Any]) -> tuple[str, ...]:
    return tuple(f"{name:g}" if isinstance(name, float) else str(name) for name in classes)
