"""What an algorithm can take from a scene beside points and labels. Its guide names the rows that it wants."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints, dense_rows
from ssl_core.params import is_auto
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import Space
from ssl_core.scenes.sparse_points import Form, word_columns
from ssl_core.text import Text


def as_y(codes: Ints) -> Floats:
    return np.where(codes >= 0, codes, np.nan)


def _new_points(scene: Scene, space: Space, model: Any) -> dict[str, Any]:
    if not (len(scene.new_points) and space.is_canvas) or scene.edges is not None:
        return {}
    return {"new_points": np.column_stack([space.from_canvas(scene.new_points[:, a], a) for a in (0, 1)])}


def _n_classes(scene: Scene) -> int:
    return int((np.union1d(scene.labels, scene.truth) >= 0).sum())


def _first_means(scene: Scene, space: Space, model: Any) -> dict[str, Any]:
    if scene.first_means:
        model.set_params(init=dense_rows(space.X, list(scene.first_means)))
    model._n_known_classes = _n_classes(scene)
    return {}


def _units(scene: Scene, space: Space, model: Any) -> dict[str, Any]:
    """The scene has standardized its points, or was told not to."""
    if is_auto(model.standardize):
        model.set_params(standardize=False)
    return {}


INPUTS: dict[str, Callable[[Scene, Space, Any], dict[str, Any]]] = {
    "links": lambda scene, *_: {"must_link": scene.must_link, "cannot_link": scene.cannot_link},
    "edges": lambda scene, *_: {} if scene.edges is None else {"edges": scene.edges},
    "oracle": lambda scene, *_: {"oracle": as_y(np.where(scene.answers >= 0, scene.answers, scene.truth))},
    "categorical": lambda scene, space, _: {"categorical": space.categorical},
    "new_points": _new_points,
    "n_classes": lambda scene, *_: {"n_classes": _n_classes(scene)},
    "first_means": _first_means,
    "units": _units,
}
"""A row gives keywords for `fit`, or sets the model's parameters."""


def form_for(scene: Scene, model: Any) -> Form:
    """How the model is to see the scene's points, if they are sparse. Two columns of texts become its two views."""
    if not scene.is_sparse:
        return Form.COUNTS
    if len(views := word_columns(scene)) == 2 and hasattr(model, "_take_views"):
        model._take_views(views, [texts.name for texts in scene.texts])
    if not model._takes_sparse():
        return Form.DENSE
    return Form.COUNTS if getattr(model, "_counts_words", False) else Form.WEIGHTS


def reduction_notes(scene: Scene, X: Any) -> tuple[Text, ...]:
    if not (scene.is_sparse and isinstance(X, np.ndarray)):
        return ()
    say = {"n": X.shape[1], "d": len(scene.features)}
    return (Text("It cannot take sparse data, so it saw the {n} main directions of the {d} features (SVD).", **say),)


def inputs_for(scene: Scene, space: Space, model: Any) -> dict[str, Any]:
    return {key: value for name in model.guide.inputs for key, value in INPUTS[name](scene, space, model).items()}
