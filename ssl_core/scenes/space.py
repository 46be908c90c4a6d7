"""From a scene's columns to what the algorithm sees (the model space), and to the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import Feature, Projection, Scene
from ssl_core.scenes.sparse_points import Form, in_form, sketch
from ssl_core.scenes.target import Target
from ssl_core.text import InputError, Text

_CURVE_SHAPE = 1.8
"""About how many times as wide as high a curve is drawn, where the plot has no shape of its own."""
_LAYOUT_STRETCH = 2.5
"""Enough for a round layout to fill a 16:9 picture, while a chain still looks like a chain."""
_MOST_ENCODED_CELLS = 400_000_000
_SQUARABLE = 1e-140, 1e140
"""Outside this range, sums of squares underflow or overflow."""
_LEAST_EXTENT = 1e-160
"""Below this, every squared distance is 0, and an algorithm would see all points in one place."""


@dataclass(frozen=True, eq=False)
class Plane:
    """What the canvas shows of a scene."""

    positions: Floats
    axis_names: tuple[Text, Text]
    note: Text | None
    """Says so when the canvas shows only a projection."""
    aspect: float
    """Units of y that are drawn as long as one unit of x, so that the picture keeps the algorithm's distances."""
    categories: tuple[tuple[str, ...] | None, tuple[str, ...] | None] = (None, None)
    projection: Projection | None = None
    is_layout: bool = False
    """Only the points have places on it. A mean or a boundary has none."""
    stretch: float = 1.0
    """Where lengths are no distances, one axis may be drawn up to so many times longer, to fill the plot."""
    hidden_places: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """Where the truth is drawn, if that is not at the points. A fitted view has room for it."""


@dataclass(frozen=True, eq=False)
class Space:
    """The algorithm's input. Where `matrix` is known, `X @ matrix + offset` is the place on the canvas."""

    X: Floats
    categorical: Mask
    matrix: Floats | None = None
    offset: Floats = field(default_factory=lambda: np.zeros(2))

    @cached_property
    def is_canvas(self) -> bool:
        """Whether each canvas axis is one of the model's two features, so that a field can be drawn truly."""
        return self.matrix is not None and np.array_equal(self.matrix != 0, np.eye(2))

    def to_canvas(self, X: Floats) -> Floats:
        assert self.matrix is not None
        return X @ self.matrix + self.offset

    def from_canvas(self, values: Floats, axis: int) -> Floats:
        assert self.matrix is not None
        return (values - self.offset[axis]) / self.matrix[axis, axis]


def deviations(values: Floats) -> Floats:
    """Each column's standard deviation, or 1 where it is constant."""
    if len(values) == 0:
        return np.ones(values.shape[1])
    widths = np.ptp(values, axis=0)
    units = _units(widths)
    deviations = values.std(axis=0) if (units == 1).all() else (values / units).std(axis=0) * units
    return np.where((widths > 0) & (deviations > 0), deviations, 1.0)


def _units(sizes: Floats) -> Floats:
    """What to divide by before squaring: 1, unless a size is extreme."""
    return np.where((sizes > 0) & (sizes < _SQUARABLE[0]) | (sizes > _SQUARABLE[1]), sizes, 1.0)


class Prepared(NamedTuple):
    """Every row as the algorithm sees it: encoded, less `center`, divided by `scale`."""

    X: Floats
    categorical: Mask
    center: Floats
    scale: Floats
    sources: Ints
    """For each column, which of the features that the algorithm sees it came from."""


def prepare(scene: Scene, one_hot: bool, train: Ints | None = None, form: Form = Form.COUNTS) -> Prepared:
    """Only the rows in `train`, by default all, decide the categories, the scales and the principal components."""
    if scene.is_sparse:
        if scene.standardize:
            raise cannot_standardize()
        width = (X := in_form(scene, form, train)).shape[1]
        return Prepared(X, np.zeros(width, bool), np.zeros(width), np.ones(width), np.arange(width))
    columns = scene.view if scene.is_reduced else range(len(scene.features))
    if columns is None:
        return Prepared(_projection(scene, train)[1], np.zeros(2, bool), np.zeros(2), np.ones(2), np.arange(2))
    X, numeric, sources = _encoded(scene, columns, one_hot)
    if train is not None and one_hot and not numeric.all():
        seen = numeric | X[train].any(axis=0)
        X, numeric, sources = X[:, seen], numeric[seen], sources[seen]
    center, scale = _scaling(X if train is None else X[train], numeric, scene.standardize)
    return Prepared((X - center) / scale if scene.standardize else X, ~numeric & (not one_hot), center, scale, sources)


def cannot_standardize() -> InputError:
    return InputError("Texts and other sparse data cannot be standardized, since their zeros would not stay zero.")


def _encoded(scene: Scene, columns: Sequence[int], one_hot: bool) -> tuple[Floats, Mask, Ints]:
    """The model's columns, which of them are numeric, and the feature that each came from."""
    categories = [scene.features[column].categories for column in columns]
    widths = [len(names) if one_hot and names else 1 for names in categories]
    sources = np.repeat(range(len(columns)), widths)
    numeric = np.array([names is None for names in categories])[sources]
    points = scene.points if len(columns) == len(scene.features) else scene.points[:, columns]
    if numeric.all() or not one_hot:
        return points, numeric, sources
    if len(points) * len(sources) > _MOST_ENCODED_CELLS:
        widest = scene.features[columns[widths.index(max(widths))]].name
        raise InputError("The column '{name}' has too many categories to encode. Leave it out.", name=widest)
    blocks = [
        points[:, [c]] == np.arange(len(names)) if names else points[:, [c]] for c, names in enumerate(categories)
    ]
    return np.hstack(blocks, dtype=float), numeric, sources


def _scaling(X: Floats, numeric: Mask, standardize: bool) -> tuple[Floats, Floats]:
    if not standardize or len(X) == 0:
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    return np.where(numeric, X.mean(axis=0), 0), np.where(numeric, deviations(X), 1)


def _shown_columns(scene: Scene) -> tuple[int, ...] | None:
    return tuple(range(len(scene.features))) if len(scene.features) <= 2 else scene.view


def _fit_projection(encoded: Floats, numeric: Mask, standardize: bool) -> Projection:
    center, scale = _scaling(encoded, numeric, standardize)
    X = (encoded - center) / scale if standardize else encoded
    mean = X.mean(axis=0) if len(X) else np.zeros(X.shape[1])
    centered = X - mean
    centered /= _units(np.abs(centered).max(initial=0))
    if len(X) < 2:
        variances, axes = np.zeros(2), np.eye(X.shape[1], 2)
    elif len(X) < X.shape[1]:  # Far quicker than the covariance of thousands of features.
        _, lengths, rows = np.linalg.svd(centered, full_matrices=False)
        variances, axes = lengths[::-1] ** 2, rows[:2].T
    else:
        variances, axes = np.linalg.eigh(centered.T @ centered)
        axes = axes[:, :-3:-1]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # The same picture on every machine.
    kept = min(float(variances[-2:].sum() / (variances.sum() or 1)), 1.0)
    return Projection(center, scale, axes, -mean @ axes, kept, standardize)


def _projected(encoded: Floats, pca: Projection) -> Floats:
    return ((encoded - pca.center) / pca.scale if pca.standardized else encoded) @ pca.axes + pca.offset


def _projection(scene: Scene, train: Ints | None = None) -> tuple[Projection, Floats]:
    """The PCA, and every point's place in it."""
    encoded, numeric, _ = _encoded(scene, range(len(scene.features)), one_hot=True)
    held, rows = (scene.held_projection, encoded) if train is None else (None, encoded[train])
    pca = held or _fit_projection(rows, numeric, scene.standardize)
    return pca, _projected(encoded, pca)


def _axis_names(x: str, y: str) -> tuple[Text, Text]:
    """A user's column names are never translated; the book's watermelons' are."""
    if (x, y) == ("density", "sugar content"):
        return Text("density"), Text("sugar content")
    return Text("{name}", name=x), Text("{name}", name=y)


def _curve_plane(xs: Floats, name: str, target: Target) -> Plane:
    places, truth = np.column_stack([xs, target.heights]), np.column_stack([xs, target.truth])[~np.isnan(target.truth)]
    across, up = deviations(np.vstack([places, truth]))
    aspect = float(np.clip(_CURVE_SHAPE * up / across, 1e-100, 1e100))
    return Plane(places, _axis_names(name, target.name), None, aspect, stretch=np.inf, hidden_places=truth)


def _layout_plane(positions: Floats, note: Text) -> Plane:
    """Its coordinates mean nothing, so it has no axes."""
    return Plane(positions, (Text(""), Text("")), note, 1.0, is_layout=True, stretch=_LAYOUT_STRETCH)


def plane_of(scene: Scene) -> Plane:
    if (layout := scene.shown_layout) is not None:
        note = Text(
            "t-SNE of {n} features: neighbors stay together, but distances and sizes mean little", n=len(scene.features)
        )
        return _layout_plane(layout, note)
    if scene.edges is not None and scene.shows_graph:
        note = Text("Joined nodes are drawn near each other; the places mean nothing else")
        return _layout_plane(scene.edges.places, note)
    if scene.is_sparse and not scene.shows_graph:
        note = Text("A first sketch of {n} features, by their main directions", n=len(scene.features))
        return _layout_plane(sketch(in_form(scene, Form.WEIGHTS)), note)
    if scene.target is not None and scene.is_curve:
        return _curve_plane(scene.points[:, 0], scene.features[0].name, scene.target)
    columns, n_features = _shown_columns(scene), len(scene.features)
    seen = Text("the algorithm sees only these two") if scene.only_view else Text("the algorithm sees all")
    if columns is None:
        pca, positions = _projection(scene)
        facts = {"n": n_features, "kept": pca.kept, "seen": seen}
        if scene.held_projection:
            note = Text("PCA of {n} features before erasing, {kept:.0%} of the variance; {seen}", **facts)
        else:
            note = Text("PCA of {n} features, {kept:.0%} of the variance; {seen}", **facts)
        return Plane(positions, (Text("PC 1"), Text("PC 2")), note, 1.0, projection=pca)
    shown = [scene.features[column] for column in columns] + [Feature("")]
    positions = np.zeros((len(scene), 2))
    positions[:, : len(columns)] = scene.points[:, columns]
    distorted = scene.standardize or (n_features > 2 and not scene.only_view)
    across, up = deviations(positions) if distorted and n_features > 1 else (1, 1)
    return Plane(
        positions,
        _axis_names(shown[0].name, shown[1].name),
        Text("2 of {n} features; {seen}", n=n_features, seen=seen) if n_features > 2 else None,
        float(up / across),
        (shown[0].categories, shown[1].categories),
    )


def space_of(scene: Scene, one_hot: bool, standardize: bool = False, form: Form = Form.COUNTS) -> Space:
    """`standardize` does so for the algorithm alone, and leaves the canvas as the scene has it."""
    differs = standardize and not scene.standardize
    X, categorical, center, scale, sources = prepare(
        replace(scene, standardize=True) if differs else scene, one_hot, form=form
    )
    if scene.is_sparse:
        return Space(X, categorical)
    if len(scene) and 0 < np.ptp(X, axis=0).max() < _LEAST_EXTENT:
        raise InputError(
            "The points lie too close together for their distances to be squared. Standardize or rescale the features."
        )
    if scene.shows_graph:
        return Space(X, categorical)
    if (columns := _shown_columns(scene)) is not None:
        if one_hot and any(scene.features[column].categories for column in columns):
            return Space(X, categorical)  # A mean of two categories would be drawn at a third.
        matrix = np.zeros((X.shape[1], 2))
        matrix[:, : len(columns)] = sources[:, None] == ((0, 1) if scene.is_reduced else columns)
        return Space(X, categorical, matrix * scale[:, None], center @ matrix)
    if scene.only_view or categorical.any():
        return Space(X, categorical, np.eye(2) if scene.only_view and not differs else None)
    # The algorithm's features are standardized over the points that are left, and a held projection's are not.
    pca = _projection(scene)[0]
    return Space(X, categorical, pca.axes * (scale / pca.scale)[:, None], _projected(center, pca))
