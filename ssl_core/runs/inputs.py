"""What an algorithm can take from a scene beside points and labels. Its guide names the rows that it wants."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.params import is_auto
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import Space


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
        model.set_params(init=space.X[list(scene.first_means)])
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


def inputs_for(scene: Scene, space: Space, model: Any) -> dict[str, Any]:
    return {key: value for name in model.guide.inputs for key, value in INPUTS[name](scene, space, model).items()}
