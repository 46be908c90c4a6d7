"""A student's edits, made to the lesson's scene. A point's number is the one that it has at that edit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import plane_of
from ssl_core.text import Text

from .form import open_setup, with_algorithm, with_value
from .limits import MOST_POINTS, Refusal
from .wishes import Edit


def edited(scene: Scene, edits: Iterable[Edit]) -> Scene:
    changed = replace(scene, images={})  # Every new scene looks through its slide's pictures.
    for edit in edits:
        changed = _after(changed, edit, scene)
    return replace(changed, images=scene.images)


def _after(scene: Scene, edit: Edit, original: Scene) -> Scene:
    match edit:
        case ("move", point, x, y):
            rows = _rows(_planar(scene), point)
            places = plane_of(scene).positions if scene.is_curve else scene.points
            return scene.with_points_moved(rows, np.array([x, y], float) - places[point])
        case ("place", x, y, label):
            if len(scene) >= MOST_POINTS:
                raise Refusal(413, Text("A scene may have at most {n} points here.", n=MOST_POINTS))
            return _planar(scene).with_points_added(np.array([[x, y]], float), _label(scene, label))
        case ("erase", point):
            # The projection is held, so that the other points stay in their places.
            is_projected = not (scene.is_planar or scene.is_sparse or scene.held_projection)
            held = plane_of(scene).projection if is_projected else scene.projection
            return replace(scene.without_points(np.arange(len(scene)) == _rows(scene, point)), projection=held)
        case ("label", point, label):
            return scene.with_labels(_rows(scene, point), _label(scene, label))
        case ("algorithm", name):
            return with_algorithm(scene, name, open_setup(original))
    return with_value(scene, *edit[1:])


def _rows(scene: Scene, point: int) -> np.ndarray:
    check_point(scene, point)
    return np.array([point])


def check_point(scene: Scene, point: int) -> None:
    if point >= len(scene):
        raise Refusal(400, Text("This scene has no point {i:point}.", i=point))


def _label(scene: Scene, label: int) -> int:
    if label >= (len(scene.classes) if scene.target is None else 1):
        raise Refusal(400, Text("This scene has no class {n}.", n=label + 1))
    return label


def _planar(scene: Scene) -> Scene:
    if not scene.is_planar:
        raise Refusal(400, Text("The plot is only a view of these points, so they cannot be moved or placed."))
    return scene
